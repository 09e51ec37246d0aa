"""Changing a resident graph from Python, and reading it back."""

import pickle

import networkx as nx
import pandas as pd
import pytest
from scipy import sparse

from client_package import package

pytestmark = pytest.mark.filterwarnings("error::skerry.SkerryWarning")


def edges_of(client, name):
    found = client.get_edges(name)
    return set(zip(*(column.tolist() for column in found.edges.values()))), found.vertices.tolist()


@pytest.mark.parametrize("name", [int, "{:03}".format, lambda n: ("crm", str(n))],
                         ids=["integers", "text", "keys"])
def test_removing_and_reading_back(client, name):
    a, b, c, d, e = map(name, range(5))
    client.put_graph("edited", edges=[(a, b, 0.5), (b, c, 1.0), (c, d, 0.25), (d, e, 2.0)])
    assert client.remove_edges("edited", nx.Graph([(b, a)])).removed_vertices == 0
    assert client.remove_edges("edited", vertices=[e]).removed_edges == 1
    with pytest.raises(ValueError):
        client.remove_edges("edited", edges=[(b, c), (a, d)])
    assert client.remove_edges("edited", edges=[(a, d)], skip_missing=True).removed_edges == 0
    assert edges_of(client, "edited") == ({(b, c, 1.0), (c, d, 0.25)}, [a])
    client.delete_graph("edited")


def test_a_graph_that_was_read_back_is_the_same_graph(client):
    table = pd.DataFrame({"source": ["a", "b"], "target": ["b", "c"], "weight": [0.5, 0.75]})
    first = client.put_graph("first", table, vertices=["z"], directed=True)
    kept = client.get_edges("first")
    second = client.put_graph("second", kept.to_pandas(), vertices=kept.vertices,
                              directed=kept.directed)
    assert second.version == first.version
    for name in ("first", "second"):
        client.delete_graph(name)


def test_a_matrix_removes_its_edges_alone(client):
    client.put_graph("matrix", sparse.eye(4, k=1))
    client.remove_edges("matrix", sparse.coo_matrix(([1], ([1], [2])), (4, 4)))
    assert client.label(graph="matrix", connection="weak").labels.tolist() == [0, 0, 1, 1]
    client.delete_graph("matrix")


def test_conditions(client):
    before = client.put_graph("guarded", edges=[(1, 2)], if_none_match="*").version
    after = client.append_edges("guarded", edges=[(2, 3)], if_match=before).version
    for write in (lambda: client.append_edges("guarded", edges=[(2, 3)], if_match=before),
                  lambda: client.put_graph("guarded", edges=[(1, 2)], if_none_match="*"),
                  lambda: client.delete_graph("guarded", if_match=before)):
        with pytest.raises(package.SkerryError) as caught:
            write()
        assert caught.value.status == 412
    assert client.label(graph="guarded").version == after != before
    client.delete_graph("guarded", if_match=after)


def test_a_daemon_that_missed_a_write_does_not_answer(skerry):
    writer, other = package.Client(skerry.url), package.Client(skerry.url)
    writer.put_graph("behind", edges=[(1, 2)])
    writer.append_edges("behind", edges=[(3, 4)])
    other.delete_graph("behind")
    other.put_graph("behind", edges=[(1, 2)])
    for client in (writer, pickle.loads(pickle.dumps(writer))):
        for query in (lambda: client.label(graph="behind"), lambda: client.get_edges("behind")):
            with pytest.raises(package.SkerryError) as caught:
                query()
            assert caught.value.code == "stale_graph"
    assert writer.label(graph="behind", version=None).count == 1
    writer.delete_graph("behind")
    other.put_graph("behind", edges=[(5, 6)])
    assert writer.label(graph="behind").count == 1
    other.delete_graph("behind")
