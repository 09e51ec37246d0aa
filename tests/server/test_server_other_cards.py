"""What other vendors' drivers do, imitated by faults/other_cards.c."""

import numpy as np
import pytest
from scipy import ndimage, sparse
from scipy.sparse import csgraph

from daemon import Daemon


@pytest.fixture
def card(faults, skerry):
    if not skerry.get("/info").json()["software"]:
        pytest.skip("only a software driver can imitate another card")

    def start(*traits):
        for trait in traits:
            (faults.folder / trait).touch()
        return Daemon("--poison-pools", "--warm-up", "off", env=faults.env)
    return start


def check_image(daemon, *shape, dtype=bool):
    image = (np.random.default_rng(0).random(shape) < 0.55).astype(dtype)
    labels = ndimage.label(image)[0]
    assert np.array_equal(daemon.label(image, output="npy").array(), labels)
    assert daemon.label(image, fields="stats").json()["stats"]["size"] == \
        np.bincount(labels.ravel())[1:].tolist()


def random_graph(vertices, seed=0):
    edges = np.random.default_rng(seed).integers(0, vertices, (vertices, 2))
    matrix = sparse.coo_matrix((np.ones(vertices), edges.T), (vertices, vertices))
    return edges, csgraph.connected_components(matrix, directed=False)[1]


def test_bodies_and_replies_too_large_for_the_hosts_heap_go_through_it_in_pieces(card):
    image = np.zeros((2100, 2100), "i4")  # 17 MiB each way, where the heap has 24
    image[::7] = image[:, 5] = image[3::7, 9::2] = 1
    with card("discrete", "small-host-heap") as daemon:
        assert np.array_equal(daemon.label(image, output="npy").array(), ndimage.label(image)[0])
        check_image(daemon, 300, 300)


@pytest.mark.parametrize("queues", [[], ["discrete", "more-queues"]])
def test_memory_that_is_cached_but_not_coherent_is_used_and_flushed(card, queues):
    with card("incoherent", *queues) as daemon:
        check_image(daemon, 9, 33)
        check_image(daemon, 1100, 1001)


def test_sums_are_right_whatever_the_order_of_the_subgroups(card):
    edges, labels = random_graph(5000)
    with card("shuffled") as daemon:
        check_image(daemon, 300, 700)
        assert np.array_equal(
            daemon.label(edges, input="graph", num_vertices=5000, output="npy").array(), labels)


def test_resident_graphs_leave_some_of_the_drivers_allocations_for_requests(card):
    edges, labels = random_graph(20_000)
    with card("few-allocations") as daemon:
        replies = [daemon.request("PUT", f"/graphs/{name}", edges, input="graph",
                                  num_vertices=len(labels)) for name in range(24)]
        assert replies[5].status == 201 and "device" in replies[-1].problem(507)
        assert np.array_equal(daemon.label(graph="0", output="npy").array(), labels)
        for side in range(200, 900, 50):  # each size leaves idle blocks of its own
            image = np.ones((side, side), bool)
            assert daemon.label(image, output="npy").array().sum() == side * side
