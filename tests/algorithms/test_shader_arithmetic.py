"""What shaders must work around on some devices: floats in integer arithmetic, and cut loops."""

import numpy as np
import pytest
from scipy import sparse
from scipy.sparse import csgraph


@pytest.mark.parametrize("dtype", ["float16", "float32", "float64"])
def test_delta_rounds_as_numpy_does(skerry, dtype):
    rng, info = np.random.default_rng(7), np.finfo(dtype)
    bits = np.dtype(f"int{info.bits}")
    deltas = [0.1, 1, 1 + float(info.eps), 3.7, float(info.tiny) / 8, float(info.tiny) * 3,
              float(info.max)]
    for delta in deltas:
        # Pairs whose difference is within a few roundings of delta, at every scale and sign.
        with np.errstate(all="ignore"):
            scale = delta * 2.0 ** rng.uniform(-info.nmant - 8, info.nmant + 2, 4000)
            first = (scale * rng.choice([-1, 1], scale.shape)).astype(dtype)
            second = first + np.array(delta, dtype)
            second = (second.view(bits) + rng.integers(-2, 3, scale.shape, bits)).view(dtype)
            usable = np.isfinite(first) & np.isfinite(second)
            first, second = first[usable], second[usable]
            joined = np.abs(first - second) <= np.array(delta, dtype)
        assert joined.any() and not joined.all()
        row = np.stack([first, second, np.full_like(first, np.nan)], axis=1).reshape(1, -1)
        labels = skerry.label(row, mode="value", background="none", delta=delta,
                              output="npy").array().reshape(-1, 3)
        assert np.array_equal(labels[:, 0] == labels[:, 1], joined), delta


def test_one_search_longer_than_a_driver_allows(skerry):
    """Descending paths leave chains as deep as they are long, which the last edge must climb."""
    length = 150_000
    ends = np.arange(2 * length - 1, 0, -1, dtype=np.int32)
    paths = np.stack([ends - 1, ends], axis=1)[ends != length]
    edges = np.concatenate([paths, [[length - 1, 2 * length - 1]]]).astype(np.int32)
    matrix = sparse.coo_matrix((np.ones(len(edges)), edges.T), (2 * length,) * 2)
    _, expected = csgraph.connected_components(matrix, directed=False)
    reply = skerry.label(edges, input="graph", num_vertices=2 * length, output="npy")
    assert np.array_equal(reply.array(), expected)
