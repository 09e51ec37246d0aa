"""Deep searches along straight passages, and separate searches that share little."""

import numpy as np
import pytest
from scipy import ndimage

import option_oracles as oracle
from algorithm_cases import LARGE, assert_same, dispatches, noise, spiral


def distances_from(mask, connectivity, source):
    pairs = np.column_stack(oracle.neighbour_pairs(mask.shape, connectivity // 4))
    pairs = pairs[mask.ravel()[pairs].all(axis=1)]
    tails, heads = np.concatenate([pairs, pairs[:, ::-1]]).T
    found = oracle.search(mask.size, tails, heads, [source], None, None)["distances"]
    return found.reshape(mask.shape)


def streets(seed, width):
    """A passage that doubles back, with short cuts, side rooms and obstacles here and there."""
    rng, length = np.random.default_rng(seed), 700 + seed
    mask = np.zeros((7 * (width + 9), length), bool)
    for turn, top in enumerate(range(0, len(mask), width + 9)):
        mask[top:top + width] = True
        mask[top:top + width + 9, slice(width) if turn % 2 else slice(-width, None)] = True
    for y, x in rng.integers((len(mask) // 2, 0), mask.shape, size=(6, 2)):
        mask[y:y + 12, x:x + rng.integers(1, 12)] = True
    mask[width:] &= ~noise(seed, mask[width:].shape, 0.0003)
    return mask


@pytest.mark.parametrize("connectivity", [4, 8])
def test_leaps_along_passages(skerry, connectivity):
    widths = range(2, 40) if LARGE else [2, 3, 7, 32]
    for seed, width in enumerate(widths, connectivity):
        mask = streets(seed, width)
        mask = mask.T if seed % 2 else mask
        expected = distances_from(mask, connectivity, 0)
        max_depth = int(expected.max()) - 300 if seed % 3 == 0 else None
        if max_depth:
            expected[expected > max_depth] = -1
        reply = skerry.bfs(mask, source=(0, 0), connectivity=connectivity, max_depth=max_depth,
                           output="npy", profile=True)
        assert "relax_tiles" in dispatches(reply.summary())
        assert_same(reply.array(), expected, f"width {width}")


def test_a_wide_spiral_takes_fewer_steps_than_going_tile_by_tile(skerry):
    mask = np.kron(spiral(24), np.ones((3, 3), bool))
    mask = np.insert(mask, [37] * 4000, mask[:, 37:38], axis=1)
    reply = skerry.bfs(mask, source=(0, 0), output="npy", profile=True)
    assert_same(reply.array(), distances_from(mask, 4, 0), "a stretched spiral")
    # A step crosses at most 48 tiles one by one. They come in batches of 16.
    assert reply.summary()["depth"] / 64 / 48 > 15
    assert dispatches(reply.summary())["relax_tiles"] <= 16


def test_separate_searches_whose_levels_take_several_submissions(skerry):
    """On a software driver a level of these is expanded and settled in slices."""
    shape, depth = (33, 33, 33), 11
    sources = np.random.default_rng(1).integers(33, size=(1024 if LARGE else 400, 3))
    found = skerry.bfs({"image": np.ones(shape, int).tolist(), "source": sources.tolist()},
                       separately=True, max_depth=depth, output="npz").array()
    ball = ndimage.iterate_structure(ndimage.generate_binary_structure(3, 1), depth)
    offsets = np.argwhere(ball) - depth
    expected = [((source + offsets) // 33 == 0).all(axis=1).sum() for source in sources]
    assert found["searches_reached"].tolist() == expected
    assert (found["searches_depth"] == depth).all()
