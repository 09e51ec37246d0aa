"""One graph gives one answer, in every form of file that can hold it."""

import gzip
import json

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.io
import scipy.sparse

from binary_files import written
from daemon import npy
from graph_files import NAMES, ascending, check_components, columns_body

COUNT = len(NAMES)
IDS = {
    "positions": list(range(COUNT)),
    "large": [2**60 + n for n in range(COUNT - 1)] + [-2**63],
    "unsigned": [2**64 - 1 - n for n in range(COUNT)],
    "text": NAMES,
}


def lines(rows, separator=" "):
    return "".join(separator.join(map(str, row)) + "\n" for row in rows)


def tables(rows, kind):
    """Forms that hold any ids. A row whose target is None is a vertex alone."""
    sources, targets, weights = map(list, zip(*rows))
    frame = pd.DataFrame({"source": sources, "target": targets, "weight": weights}, dtype=object)
    edges = [row for row in rows if row[1] is not None]
    yield "csv", frame.to_csv(index=False)
    yield "reordered tsv", gzip.compress(frame.iloc[:, ::-1].to_csv(sep="\t").encode("utf-16"))
    yield "json", json.dumps({"edges": rows})
    yield "node-link", json.dumps({
        "nodes": [{"id": id} for id in sources],
        "links": [{"source": u, "target": v, "weight": w} for u, v, w in edges]})
    if kind == "unsigned":
        sources, targets = ([id and np.uint64(id) for id in side] for side in (sources, targets))
    for dtype, chunk_rows in [(np.float32, None), (np.float64, 4)]:
        yield f"columns, {dtype}", columns_body(
            {"source": sources, "target": targets, "weight": np.array(weights, dtype)}, chunk_rows)


def matrices(edges):
    """Forms that hold positions. They would sum repeats, so each pair has its greatest weight."""
    dense = np.zeros((COUNT, COUNT))
    for u, v, w in edges:
        dense[u, v] = max(dense[u, v], w)
    csr = scipy.sparse.csr_matrix(dense)
    for layout in ["csr", "csc", "coo", "dia", "bsr"]:
        matrix = csr.tobsr((2, 7)) if layout == "bsr" else csr.asformat(layout)
        yield layout, written(scipy.sparse.save_npz, matrix.astype(np.float32))
    yield "json csr", json.dumps({name: getattr(csr, name).tolist()
                                  for name in ["indptr", "indices", "data"]})
    yield "mtx", written(scipy.io.mmwrite, csr)
    yield "dense mtx", written(scipy.io.mmwrite, dense)
    yield "dimacs", f"p sp {COUNT} {len(edges)}\n" + lines(
        ("a", u + 1, v + 1, w) for u, v, w in edges)
    yield "metis", f"{COUNT} {len(edges)} 1\n" + lines(
        [f"{v + 1} {w}" for u, v, w in edges if u == vertex] for vertex in range(COUNT))


def unweighted(edges, ids, kind):
    """Forms with no weights, in which a loop stands for a vertex alone."""
    pairs = [edge[:2] for edge in edges] + [(id, id) for id in ids]
    yield "adjacency", json.dumps({"adjacency": {u: [b for a, b in pairs if a == u] for u in ids}})
    if kind != "text":
        array = np.array(pairs, np.uint64 if kind == "unsigned" else np.int64)
        yield "snap", "# FromNodeId\tToNodeId\n" + lines(pairs, "\t")
        yield "npy", npy(array)
        yield "planar npy", npy(np.ascontiguousarray(array.T))


@pytest.mark.parametrize("kind", IDS)
@pytest.mark.parametrize("seed", range(2))
def test_every_form_gives_networkxs_answer(skerry, kind, seed):
    random, ids = np.random.default_rng(seed), IDS[kind]
    pairs = random.integers(COUNT, size=(14, 2)).tolist()
    edges = [(ids[u], ids[v], float(random.choice([0.1, 0.7, 0.9]))) for u, v in pairs + pairs[:4]]
    kept = [edge for edge in edges if edge[2] >= 0.7]
    graph = nx.DiGraph([edge[:2] for edge in kept])
    graph.add_nodes_from(ids)
    source = kept[0][0]
    distances = nx.single_source_shortest_path_length(graph, source)

    forms = [(*form, 0.7) for form in tables(edges + [(id, None, 0) for id in ids], kind)]
    forms += [(*form, None) for form in unweighted(kept, ids, kind)]
    forms += [(*form, 0.7) for form in (matrices(edges) if kind == "positions" else [])]
    for name, body, least in forms:
        first = name in ["mtx", "dense mtx", "dimacs", "metis"]
        options = {"min_weight": least, "directed": True, "input": "graph",
                   "format": "metis" if name == "metis" else None}
        check_components(skerry.label(body, **options).json(),
                         nx.relabel_nodes(graph, lambda id: id + 1) if first else graph)
        found = skerry.bfs(body, source=source + 1 if first else source, **options).json()
        assert found["distances"] == [distances.get(id, -1) for id in ascending(ids)], name
        assert not found.get("warnings"), name
