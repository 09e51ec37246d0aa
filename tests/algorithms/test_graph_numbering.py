"""Ids become positions in ascending order, by each of the device's ways to number them."""

import numpy as np
import pytest
from scipy.sparse import coo_matrix, csgraph

from daemon import Daemon
from option_oracles import LARGE

# Either side of what one workgroup sorts, of a sort's tile, and of what is fetched unasked.
EDGE_COUNTS = [1, 7, 1024, 1025, 2049, 8193] + [700_000] * LARGE

INTEGERS = {
    "from 0": lambda rng, count: np.arange(count),
    "from 2^40": lambda rng, count: np.arange(count) + 2**40,
    "across 0": lambda rng, count: np.arange(count, dtype=np.int32) - count // 2,
    "negative": lambda rng, count: -1 - 3 * np.arange(count),
    "int16": lambda rng, count: rng.integers(-2**15, 2**15, count, np.int16),
    "uint8": lambda rng, count: rng.integers(256, size=count, dtype=np.uint8),
    "uint32": lambda rng, count: rng.integers(2**32, size=count, dtype=np.uint32),
    "int64": lambda rng, count: rng.integers(-2**63, 2**63, count),
    "uint64": lambda rng, count: rng.integers(2**64, size=count, dtype=np.uint64),
    "highest": lambda rng, count: np.uint64(2**64 - 1) - np.arange(count, dtype=np.uint64),
    "equal low words": lambda rng, count: np.arange(count) << 32 | rng.integers(2, size=count),
}

TEXTS = {
    "hex": lambda rng, i: "x" + rng.bytes(16).hex(),
    "long prefix": lambda rng, i: f"https://example.org/customers/{i:09}",
    "nested prefixes": lambda rng, i: "".join(rng.choice(["a", "b"], 1 + i % 23, p=[.9, .1])),
    "several levels": lambda rng, i: f"site-{i % 3}/section-{i % 7}/page-of-the-section-{i % 101}",
    "any bytes": lambda rng, i: "".join(rng.choice(list("\x01 z\x7fé李😀"), 1 + i % 9)),
    "all equal": lambda rng, i: "the same",
}


def check_numbering(reply, ends):
    ids = sorted(set(ends), key=lambda id: id.encode() if isinstance(id, str) else id)
    assert reply.get("vertices", list(range(reply["num_vertices"]))) == ids
    position = {id: i for i, id in enumerate(ids)}
    sources, targets = np.array([position[id] for id in ends]).reshape(-1, 2).T
    matrix = coo_matrix((np.ones(len(sources)), (sources, targets)), (len(ids), len(ids)))
    assert reply["labels"] == csgraph.connected_components(matrix, directed=False)[1].tolist()


def label_texts(daemon, ends):
    return daemon.label({"edges": list(zip(ends[::2], ends[1::2]))}).json()


@pytest.mark.parametrize("style", INTEGERS)
def test_integers(skerry, style):
    rng = np.random.default_rng(1)
    for edge_count in EDGE_COUNTS:
        ids = INTEGERS[style](rng, 3 * edge_count // 2 + 1)
        ends = rng.permutation(np.resize(ids, 2 * edge_count)).reshape(-1, 2)
        body = np.asfortranarray(ends) if edge_count % 2 else ends
        check_numbering(skerry.label(body, input="graph").json(), ends.ravel().tolist())


@pytest.mark.parametrize("style", TEXTS)
def test_texts(skerry, style):
    rng = np.random.default_rng(2)
    for edge_count in [1, 7, 1024, 1025] + [8193] * (style == "hex") + [200_000] * LARGE:
        ids = [TEXTS[style](rng, i) for i in range(2 * edge_count)]
        ends = [ids[i] for i in rng.integers(len(ids), size=len(ids))]
        check_numbering(label_texts(skerry, ends), ends)


@pytest.mark.parametrize("size", [255, 256, 4095, 4096, 9000])
def test_long_texts_that_differ_at_their_ends(skerry, size):
    stem = "k" * size
    ends = [stem + "b", stem, stem + "a", "z", stem + "b", stem + "ab", stem[1:], stem + "a"]
    check_numbering(label_texts(skerry, ends), ends)


def test_the_limit_counts_distinct_ids():
    with Daemon("--max-vertices", 5) as daemon:
        for repeats in (1, 20_000):
            for step in (1, 2**40):
                five = np.resize(np.arange(5) * step, (3 * repeats, 2))
                assert daemon.label(five, input="graph").json()["num_vertices"] == 5
                five[-1, -1] = 9
                detail = daemon.label(five, input="graph").problem(413)
                assert "6 vertices" in detail and "--max-vertices" in detail
