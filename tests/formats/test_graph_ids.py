"""The caller's own ids: which are vertices, their order, and the limits on their number."""

import numpy as np
import pytest

from daemon import Daemon
from graph_files import check_components, check_read, random_graph, vertices_of

RANDOM = np.random.default_rng(2)
WIDE = RANDOM.integers(-2**63, 2**63, 3000).tolist()
ID_SETS = {
    "gaps": list(range(5, 9000, 3)),
    "top of 32 bits": list(range(2**32 - 2000, 2**32)),
    "across 32 bits": list(range(2**32 - 1000, 2**32 + 1000)),
    "sparse 32 bits": RANDOM.integers(0, 2**32, 3000).tolist(),
    "signed": WIDE,
    "unsigned": [id + 2**63 for id in WIDE],
    "alike in the low bits": [id << 40 for id in range(3000)],
    "strings": [f"{id:x}"[:1 + id % 16] + "z" for id in WIDE],
    "strings with two prefixes": [f"{'ab'[id % 2]}/a/long/path/{id}" for id in range(3000)],
}


@pytest.mark.parametrize("name", ID_SETS)
def test_ids_come_back_in_order(skerry, name):
    graph = random_graph(ID_SETS[name], 2500)
    text = "source,target\n" + "".join(f"{u},{v}\n" for u, v in graph.edges)
    check_read(skerry, text, graph, directed=True)
    check_components(skerry.label({"edges": list(graph.edges)}).json(), graph)


@pytest.mark.parametrize("planar", [False, True])
@pytest.mark.parametrize("dtype", ["i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8"])
def test_arrays_of_every_integer_type(skerry, dtype, planar):
    def array(graph):
        pairs = np.array(list(graph.edges), dtype)
        return np.ascontiguousarray(pairs.T) if planar else pairs

    limits = np.iinfo(dtype)
    graph = random_graph([*range(20), int(limits.min), int(limits.max)], 60)
    check_read(skerry, array(graph), graph, input="graph", directed=True)
    graph = random_graph(range(40), 30)
    graph.add_nodes_from(range(50))
    check_read(skerry, array(graph), graph, input="graph", directed=True, num_vertices=50)
    skerry.label(array(graph), input="graph", num_vertices=10).problem(422)


@pytest.mark.parametrize("edges, vertices", [
    ("[[7, 7.0], [NaN, 8.0]]", [7, 8]),
    ('[[7, "7"], [7.0, "8.0"]]', ["7", "8.0"]),
    ('[[7, "007"]]', ["007", "7"]),
    ('[[1.0, 1], [2, "x"]]', ["1", "2", "x"]),
    ('[[1000, 1e3], ["+1", "-0"]]', ["+1", "-0", "1000", "1e3"]),
    ("[[-1, 0], [1, 2]]", [-1, 0, 1, 2]),
    ("[[-9223372036854775808, 9223372036854775807]]", [-2**63, 2**63 - 1]),
    ("[[18446744073709551615, 0]]", [0, 2**64 - 1]),
    ("[[18446744073709551616, 0]]", ["0", str(2**64)]),
    ("[[18446744073709551615, -1]]", ["-1", str(2**64 - 1)]),
    ('[[4, null], ["", 9], [null, null]]', [4, 9]),
])
def test_ids_are_integers_only_if_all_are(skerry, edges, vertices):
    for padding in "", " " * 64:  # the last edges of a body are read more slowly than the rest
        assert vertices_of(skerry.label('{"edges": %s}%s' % (edges, padding)).json()) == vertices


@pytest.mark.parametrize("source", ["0", "5", "-1", "03", "x", str(2**64 - 1)])
def test_a_source_must_be_one_of_the_ids(skerry, source):
    assert source in skerry.bfs("3 4\n4 6\n", source=source).problem(422)


def test_limits_name_their_flags():
    path = [[n, n + 1] for n in range(100)]
    with Daemon("--max-vertices", 50, "--max-edges", 200, "--max-pixels", 100) as daemon:
        for flag, body in [
            ("--max-vertices", {"edges": path}),
            ("--max-vertices", {"edges": [[f"v{u}", f"v{v}"] for u, v in path]}),
            ("--max-vertices", {"edges": [], "num_vertices": 51}),
            ("--max-vertices", "p sp 4000000000 0\n"),
            ("--max-edges", {"edges": [[1, 2]] * 201}),
            ("--max-edges", "10 20\n" * 201),
            ("--max-edges", "%%MatrixMarket matrix coordinate real general\n5 5 4000000000\n"),
            ("--max-pixels", {"image": [[1] * 101]}),
        ]:
            assert flag in daemon.label(body).problem(413)
        assert daemon.label({"edges": path[:49] + [[1, 2]] * 151}).json()["count"] == 1
