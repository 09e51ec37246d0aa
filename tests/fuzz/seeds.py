"""Writes the fuzzers' starting inputs, a folder for each reader: seeds.py FOLDER."""

import json
import struct
import sys
from pathlib import Path

import numpy as np
import scipy.io
import scipy.sparse

from binary_files import seed_files, written
from graph_files import columns_body

RANDOM = np.random.default_rng(1)
PIXELS = RANDOM.integers(0, 4, (5, 9))
EDGES = np.array([[0, 1], [1, 2], [3, 3], [2, 0]])
SPARSE_EDGES = RANDOM.integers(0, 1 << 40, (70, 2))
MATRIX = scipy.sparse.coo_matrix(([0.5, 1.0, 0.0, 2.0], EDGES.T), shape=(4, 4))


def json_seeds():
    nodes = [{"id": "a", "size": [1, {}]}, {"id": [0, 1]}, {"id": 7}]
    links = [{"source": "a", "target": [0, 1], "weight": 2.5}]
    bodies = [
        {"image": PIXELS.tolist(), "connectivity": 8},
        {"image": [[[1, -300], [2.5, None]], [[True, 70000], [1e20, 0]]]},
        {"edges": EDGES.tolist(), "num_vertices": 5, "source": [0, 1]},
        {"edges": SPARSE_EDGES.tolist(), "vertices": [-1]},
        {"min_weight": 1, "edges": [["é\n😀", None, 1], ["x", "y", {"weight": 0.5}]]},
        {"edges": [[["a", 1], None], [["b", 2], ["a", 1]]]},
        {"adjacency": [[1, 2], [], [0]]},
        {"adjacency": {"a": ["b"], "b": []}},
        {"indptr": [0, 2, 3], "indices": [0, 1, 0], "data": [1, 0.5, 2], "min_weight": 1},
        {"directed": False, "multigraph": False, "graph": {}, "nodes": nodes, "links": links},
        {"graph": "roads", "source": [[1, 2]], "fields": ["path"]},
    ]
    records = [{"source": "é", "target": 1, "score": 0.5, "tags": [{}]}, {"target": None}]
    lines = "".join(json.dumps(record) + "\n" for record in records)
    return [*(("", json.dumps(body).encode()) for body in [*bodies, records]),
            ("min_weight=0", lines.encode()), ("link_by=source,target:score", lines.encode())]


def table_seeds():
    names = "".join(f"customer-{a},customer-{b}\n" for a, b in SPARSE_EDGES)
    return [
        ("", b"# Directed graph\n# FromNodeId\tToNodeId\n30\t14\r\n30\t33 # note\r\n"),
        ("", names.encode()),
        ("", written(np.savetxt, EDGES)),
        ("", written(np.savetxt, SPARSE_EDGES, fmt="%d")),
        ("min_weight=0.5", b'Title;;\n;;\nSource;Target;Weight\n"a ""b""";c;0,5\n#d;;1\n'),
        ("min_weight=1", b"a b {'weight': 1.5}\nb c {}\n"),
        ("columns=b,a,w&min_weight=0", ",a,b,w\n0,é,x,1\n1,y,z,2\n".encode("utf-16")),
        ("", '"from" "to"\n"1" "é" "b"\n"2" "b" "c"\n'.encode("cp1252")),
        ("id_column=id&link_by=a,b:c&missing=?", b"id,a,b,c\n#1,x,1,2.0\n2,?,,3\nTotal,,,5\n"),
        ("min_weight=1", b'#ml,#ai,"1,200"\n#ai,NA,"1 200.5"\n'),
        ("ids=string", b"subject,Type,object\n a,Directed,b \n"),
        ("input=image", written(np.savetxt, PIXELS, fmt="%d", delimiter=",")),
        ("input=image", b";0;1\n0;1,5;\n;;\n1;-2;TRUE\n"),
    ]


def mtx_seeds():
    dense = MATRIX.toarray()
    matrices = [MATRIX, MATRIX + MATRIX.T, MATRIX * 1j, dense, dense + dense.T, dense - dense.T]
    return [(query, written(scipy.io.mmwrite, matrix))
            for matrix in matrices for query in ("", "min_weight=1")]


def runs_seeds():
    def body(flags, kind, size, value_size, runs, *sections):
        header = struct.pack("<6sHBcBBI4III", b"SKRUNS", 1, flags, kind, size, value_size,
                             2, 2, 8, 0, 0, 8, runs)
        return "", header + b"".join(section.ljust(8, b"\0") for section in sections)

    return [body(2, b"b", 1, 0, 0, b"\x33\xf0"), body(4, b"i", 4, 2, 3, b"\x10", b"\1\0\2\0\3"),
            body(7, b"u", 1, 1, 4, b"", b"\x33\xf0", b"\0\x40", b"\1\2\3\4")]


def columns_seeds():
    scored = {"a": ["x", None, "é"], "b": ["y", "z", "x"], "note": None, "weight": [1, None, 0.5]}
    return [("", columns_body({"source": [1, 2], "target": ["a", None]})),
            ("num_vertices=4", columns_body({0: EDGES[:, 0], 1: EDGES[:, 1].astype("u2")}, 2)),
            ("min_weight=1", columns_body(scored, 2)),
            ("link_by=a,b:a&max_shared=1", columns_body(scored)),
            ("bipartite=true", columns_body(scored)),
            ("source_columns=0,1&target_columns=1,0", columns_body(scored))]


def part_seeds():
    def form(name, ids):
        return b"".join(b'--cut\r\nContent-Disposition: form-data; name="%s"\r\n\r\n%s\r\n' % part
                        for part in [(b"file", b"0 1\n1 2\n"), (name, ids)]) + b"--cut--\r\n"

    lists = [b"email\na@x\n", b'[{"id": 1, "a": 2}]', b"city,id\nx,1\n",
             b"0\n4\n", b'[1, "2"]', columns_body({"id": [3, 1]}), written(np.save, ["1", "3"]),
             written(np.save, EDGES[0]), written(np.save, PIXELS[:, 0] > 1)]
    return [("", form(name, ids)) for name in (b"vertices", b"source") for ids in lists]


def all_seeds():
    seeds = {
        "json": json_seeds(),
        "edges": table_seeds(),
        "runs": runs_seeds(),
        "columns": columns_seeds(),
        "multipart": part_seeds(),
        "mtx": mtx_seeds(),
        "dimacs": [("min_weight=2", b"c roads\np sp 3 2\nn 1 s\na 1 2 5\na 2 3 1\n"),
                   ("", b"p edge 3 4\ne 1 2\ne 2 3\n"), ("", b"p tw 2 1\n1 2\n")],
        "metis": [("", b"% mesh\n4 2\n2\n1 4\n\n2\n"),
                  ("min_weight=2", b"2 1 111 2\n1 1 1 2 3\n1 1 1 1 3\n")],
        "npy": [("input=graph", written(np.save, SPARSE_EDGES)),
                ("input=graph&num_vertices=4", written(np.save, EDGES.T))],
    }
    compressed = []
    for reader, query, body in seed_files():
        group = compressed if reader in ("gzip", "zstd") else seeds.setdefault(reader, [])
        group.append((query, body))
    seeds["any"] = compressed + [seed for group in seeds.values() for seed in group[:3]]
    return seeds


if __name__ == "__main__":
    for reader, inputs in all_seeds().items():
        folder = Path(sys.argv[1], reader)
        folder.mkdir(parents=True, exist_ok=True)
        for number, (query, body) in enumerate(inputs):
            (folder / str(number)).write_bytes(query.encode() + b"\n" + body)
