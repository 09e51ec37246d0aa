"""Writes the fuzzers' starting inputs, a folder for each reader: seeds.py FOLDER."""

import gzip
import io
import json
import sys
from pathlib import Path

import numpy as np
import scipy.io
import scipy.sparse
import tifffile

RANDOM = np.random.default_rng(1)
PIXELS = RANDOM.integers(0, 4, (5, 9))
EDGES = np.array([[0, 1], [1, 2], [3, 3], [2, 0]])
SPARSE_EDGES = RANDOM.integers(0, 1 << 40, (70, 2))
MATRIX = scipy.sparse.coo_matrix(([0.5, 1.0, 0.0, 2.0], EDGES.T), shape=(4, 4))


def saved(write, *values, **options):
    out = io.BytesIO()
    write(out, *values, **options)
    return out.getvalue()


def json_seeds():
    nodes = [{"id": "a", "size": [1, {}]}, {"id": [0, 1]}, {"id": 7}]
    links = [{"source": "a", "target": [0, 1], "weight": 2.5}]
    bodies = [
        {"image": PIXELS.tolist(), "connectivity": 8},
        {"image": [[[1, -300], [2.5, None]], [[True, 70000], [1e20, 0]]]},
        {"edges": EDGES.tolist(), "num_vertices": 5, "source": [0, 1]},
        {"edges": SPARSE_EDGES.tolist(), "vertices": [-1]},
        {"min_weight": 1, "edges": [["é\n😀", None, 1], ["x", "y", {"weight": 0.5}]]},
        {"adjacency": [[1, 2], [], [0]]},
        {"adjacency": {"a": ["b"], "b": []}},
        {"indptr": [0, 2, 3], "indices": [0, 1, 0], "data": [1, 0.5, 2], "min_weight": 1},
        {"directed": False, "multigraph": False, "graph": {}, "nodes": nodes, "links": links},
        {"graph": "roads", "source": [[1, 2]], "fields": ["path"]},
    ]
    return [("", json.dumps(body).encode()) for body in bodies]


def table_seeds():
    names = "".join(f"customer-{a},customer-{b}\n" for a, b in SPARSE_EDGES)
    return [
        ("", b"# Directed graph\n# FromNodeId\tToNodeId\n30\t14\r\n30\t33 # note\r\n"),
        ("", names.encode()),
        ("", saved(np.savetxt, EDGES)),
        ("", saved(np.savetxt, SPARSE_EDGES, fmt="%d")),
        ("min_weight=0.5", b'Title;;\n;;\nSource;Target;Weight\n"a ""b""";c;0,5\n#d;;1\n'),
        ("min_weight=1", b"a b {'weight': 1.5}\nb c {}\n"),
        ("columns=b,a,w&min_weight=0", ",a,b,w\n0,é,x,1\n1,y,z,2\n".encode("utf-16")),
        ("", '"from" "to"\n"1" "é" "b"\n"2" "b" "c"\n'.encode("cp1252")),
        ("input=image", saved(np.savetxt, PIXELS, fmt="%d", delimiter=",")),
        ("input=image", b";0;1\n0;1,5;\n;;\n1;-2;TRUE\n"),
    ]


def mtx_seeds():
    dense = MATRIX.toarray()
    matrices = [MATRIX, MATRIX + MATRIX.T, MATRIX * 1j, dense, dense + dense.T, dense - dense.T]
    return [(query, saved(scipy.io.mmwrite, matrix))
            for matrix in matrices for query in ("", "min_weight=1")]


def npy_seeds():
    arrays = [PIXELS.astype(dtype) for dtype in ("?", "u1", ">i2", "f2", ">f8")]
    arrays += [np.asfortranarray(PIXELS.reshape(5, 3, 3))]
    graphs = [EDGES, EDGES.T.astype(">u4"), EDGES.astype("i1") - 1, SPARSE_EDGES]
    return ([("", saved(np.save, array)) for array in arrays]
            + [(query, saved(np.save, array))
               for array in graphs for query in ("input=graph", "input=graph&num_vertices=4")])


def npz_seeds():
    matrices = [MATRIX.asformat(kind) for kind in ("coo", "csr", "csc", "dia", "bsr")]
    return [("min_weight=1" * packed, saved(scipy.sparse.save_npz, matrix, compressed=packed))
            for matrix in matrices for packed in (False, True)] + [("", saved(np.savez, PIXELS))]


def tiff_seeds():
    grey = PIXELS.astype("u1")
    stack = np.stack([grey, grey])
    return [
        ("", saved(tifffile.imwrite, grey > 1)),
        ("", saved(tifffile.imwrite, grey.astype("u2"), byteorder=">", rowsperstrip=2)),
        ("", saved(tifffile.imwrite, grey, tile=(16, 16), compression="zlib", bigtiff=True)),
        ("", saved(tifffile.imwrite, stack.astype("f4"), metadata=None)),
        ("channel=1", saved(tifffile.imwrite, np.dstack([grey] * 4), photometric="rgb")),
        ("", saved(tifffile.imwrite, np.stack([grey] * 3), photometric="rgb",
                   planarconfig="separate")),
        ("", saved(tifffile.imwrite, grey, colormap=np.zeros((3, 256), "u2"))),
        ("channel=1", saved(tifffile.imwrite, stack, imagej=True, metadata={"axes": "CYX"})),
        ("frame=1", saved(tifffile.imwrite, stack, ome=True,
                          metadata={"axes": "TYX", "UUID": "urn:uuid:0"})),
    ]


def part(name, content):
    return b'--edge\r\nContent-Disposition: form-data; %s\r\n\r\n%s\r\n' % (name, content)


def all_seeds():
    upload = part(b'name="file"; filename="a.csv"', b"1,2\n")
    seeds = {
        "json": json_seeds(),
        "edges": table_seeds(),
        "mtx": mtx_seeds(),
        "dimacs": [("min_weight=2", b"c roads\np sp 3 2\nn 1 s\na 1 2 5\na 2 3 1\n"),
                   ("", b"p edge 3 4\ne 1 2\ne 2 3\n"), ("", b"p tw 2 1\n1 2\n")],
        "metis": [("", b"% mesh\n4 2\n2\n1 4\n\n2\n"),
                  ("min_weight=2", b"2 1 111 2\n1 1 1 2 3\n1 1 1 1 3\n")],
        "npy": npy_seeds(),
        "raw": [("dtype=uint16&shape=5,9", PIXELS.astype("u2").tobytes()),
                ("dtype=int64&input=graph", SPARSE_EDGES.tobytes()),
                ("dtype=uint32&input=graph&num_vertices=4", EDGES.astype("u4").tobytes())],
        "pnm": [("", b"P1\n# bits\n3 2\n101\n0 1 0\n"), ("", b"P2 2 1 300 0 299"),
                ("channel=1", b"P3 1 1 15 1 2 3\n"), ("", b"P4 9 1\n\xa0\x80"),
                ("", b"P5 2 1 65535\n\0\1\2\3"), ("", b"P6 1 1 255\n\1\2\3")],
        "npz": npz_seeds(),
        "tiff": tiff_seeds(),
        "multipart": [("", upload + b"--edge--\r\n"),
                      ("", part(b'name="note"', b"x") + upload + b"--edge--\r\n")],
    }
    detected = [seed for reader in seeds if reader != "multipart" for seed in seeds[reader][:4]]
    seeds["any"] = detected + [("", gzip.compress(b"1 2\n2 3\n", mtime=0))]
    return seeds


if __name__ == "__main__":
    for reader, inputs in all_seeds().items():
        folder = Path(sys.argv[1], reader)
        folder.mkdir(parents=True, exist_ok=True)
        for number, (query, body) in enumerate(inputs):
            (folder / str(number)).write_bytes(query.encode() + b"\n" + body)
