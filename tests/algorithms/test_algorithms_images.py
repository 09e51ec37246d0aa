"""Every algorithm for images gives scipy's array."""

import numpy as np
import pytest
from scipy import ndimage

from algorithm_cases import (LARGE, STEPWISE, Graph, assert_same, check_mask, dispatches, each,
                             large_only, lattice, listing, noise, serving, spiral)

every = each("/label", "image")
LABELLERS = serving("/label", "image")
AROUND_TILES = [1, 2, 7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 64, 65, 127, 128, 129, 255, 256, 257]


def connectivities(algorithm, among=(4, 8)):
    return [one for one in among if one in listing()[algorithm]["connectivity"]]


def check_at_each_connectivity(skerry, algorithm, mask):
    for connectivity in connectivities(algorithm):
        check_mask(skerry, algorithm, mask, connectivity)


@every
def test_random_shapes_and_densities(skerry, algorithm):
    rng = np.random.default_rng(1)
    sides = AROUND_TILES[:14] if algorithm in STEPWISE and not LARGE else AROUND_TILES
    for seed in range(200 if LARGE else 20):
        height, width = rng.choice(sides, 2)
        grain = rng.choice([1, 1, 3])
        mask = noise(seed, (height, width), rng.choice([0.05, 0.3, 0.45, 0.6, 0.8, 0.97]))
        mask = mask.repeat(grain, 0).repeat(grain, 1)[:height, :width]
        check_at_each_connectivity(skerry, algorithm, mask)


@pytest.mark.parametrize("algorithm", [name for name in LABELLERS if name not in STEPWISE])
def test_wide_and_tall_images(skerry, algorithm):
    for seed, shape in enumerate([(3, 4099), (67, 1025), (33, 2049), (1031, 35)]):
        check_at_each_connectivity(skerry, algorithm, noise(seed, shape, 0.62))


@pytest.mark.parametrize("algorithm", [name for name in LABELLERS if connectivities(name, [6])])
def test_random_volumes(skerry, algorithm):
    rng = np.random.default_rng(2)
    for seed in range(60 if LARGE else 8):
        mask = noise(seed, rng.choice([1, 2, 5, 9, 17, 33, 66], 3), rng.choice([0.1, 0.3, 0.7]))
        for connectivity in connectivities(algorithm, (6, 18, 26)):
            check_mask(skerry, algorithm, mask, connectivity)


@pytest.mark.parametrize("connectivity", [18, 26])
def test_sparse_volumes_lose_no_diagonal_link(skerry, connectivity):
    """Below the density at which one component takes over, and would hide a missing link."""
    for seed, density in enumerate([0.06, 0.1, 0.14, 0.2]):
        check_mask(skerry, "runs", noise(seed, (24, 32, 127), density), connectivity)


@every
def test_small_awkward_images(skerry, algorithm):
    corner = np.zeros((5, 5), bool)
    corner[0, 0] = True
    alternating = (np.arange(7) % 2 == 0)[None]
    dots = np.zeros((512, 512), bool)
    dots[::2, ::2] = True
    identity = np.eye(130, dtype=bool)
    for mask, count in [(corner, 1), (alternating, 4), (alternating.T, 4), (dots, 65536),
                        (identity, 130), (identity[:, ::-1], 130), (np.zeros((9, 33), bool), 0),
                        (np.ones((9, 33), bool), 1), (np.ones((1, 1), bool), 1)]:
        assert check_mask(skerry, algorithm, mask)["count"] == count
    for connectivity in connectivities(algorithm, [8]):
        for mask in (identity, identity[:, ::-1]):
            assert check_mask(skerry, algorithm, mask, connectivity)["count"] == 1


@every
def test_combs_whose_teeth_join_late(skerry, algorithm):
    width = 41 if algorithm in STEPWISE else 2001
    comb = np.zeros((12, width), bool)
    comb[:, ::2] = comb[-1] = True
    rising = comb & (np.arange(12)[:, None] >= 10 - np.arange(width) * 10 // width)
    for mask in (comb, rising, rising[:, ::-1], rising.T, rising[::-1]):
        check_at_each_connectivity(skerry, algorithm, mask)


@every
def test_spiral(skerry, algorithm):
    side = 24 if algorithm in STEPWISE else 2048 if LARGE else 400
    check_at_each_connectivity(skerry, algorithm, spiral(side))


@every
def test_lines_longer_than_a_drivers_loops(skerry, algorithm):
    # On a straight line every hop doubles the reach, so only those with no hop need a short one.
    length = 300 if algorithm in ("propagate", "merge-no-hop") else 200_000
    if algorithm.startswith(("merge", "grandparent")) and not LARGE:
        length = min(length, 10_000)  # a tile for every eight pixels, and no loop over the line
    for shape in ((length, 1), (1, length)):
        check_mask(skerry, algorithm, np.ones(shape, bool))


@pytest.mark.parametrize("algorithm, shape", [
    (LABELLERS[0], (4096, 4097)),
    ("merge", (2, 8 * 65537)),
    *(pytest.param(name, (8192, 8200), marks=large_only) for name in LABELLERS),
])
def test_more_workgroups_than_fit_on_one_axis(skerry, algorithm, shape):
    mask = np.zeros(shape, bool)
    mask[:2, ::5] = mask[-2:, ::3] = mask[::7, -1] = True
    check_mask(skerry, algorithm, mask)


@every
def test_repeats_agree(skerry, algorithm):
    shape = (65, 67) if algorithm in STEPWISE else (257, 259)
    repeats = 200 if listing()[algorithm]["default"] else 3
    check_mask(skerry, algorithm, noise(3, shape, 0.6), repeats=repeats)


def labels_by_value(values, delta, background):
    """scipy's components of the graph in which near enough neighbours are joined."""
    side, flat = len(values), values.ravel().astype(int)
    edges = lattice(0, side, 1).edges
    is_set = flat != background
    joined = (abs(flat[edges[:, 0]] - flat[edges[:, 1]]) <= delta) & is_set[edges].all(axis=1)
    labels = Graph(side * side, edges[joined]).components()
    expected = np.zeros(side * side, np.int32)
    expected[is_set] = np.unique(labels[is_set], return_inverse=True)[1] + 1
    return expected.reshape(values.shape)


@pytest.mark.parametrize("algorithm",
                         [name for name in LABELLERS if "delta" in listing()[name]["options"]])
@pytest.mark.parametrize("background", [0, "none"])
def test_by_value(skerry, algorithm, background):
    for side, delta in [(1, 0), (31, 0), (33, 1), (130, 0), (130, 1), (257, 2)]:
        values = np.random.default_rng(side).integers(0, 3 + 3 * delta, (side, side), np.uint8)
        found = skerry.label(values, algorithm=algorithm, mode="value", background=background,
                             delta=delta or None, output="npy").array()
        assert_same(found, labels_by_value(values, delta, -1 if background == "none" else 0),
                    f"side {side}, delta {delta}")


@every
def test_shared_options_work_with_each(skerry, algorithm):
    grey = np.random.default_rng(4).integers(0, 256, (40, 50), np.uint8)
    labels = ndimage.label(grey <= 130)[0]
    large = (np.bincount(labels.ravel()) >= 4)[labels] & (labels > 0)
    expected = ndimage.label(large)[0]
    found = skerry.label(grey, algorithm=algorithm, threshold=130, invert=True, min_size=4,
                         fields="labels,stats").json()
    assert found["labels"] == expected.tolist()
    assert found["stats"]["size"] == np.bincount(expected.ravel())[1:].tolist()


@pytest.mark.parametrize("algorithm",
                         [name for name in LABELLERS if not listing()[name]["default"]])
def test_what_a_port_cannot_do_names_one_that_can(skerry, algorithm):
    flat, deep = np.ones((4, 4), np.uint8), np.ones((4, 4, 5), np.uint8)
    cases = [(flat, {"connectivity": 8}), (flat, {"periodic": True}), (deep, {}),
             (deep, {"batch": True})]
    if "delta" not in listing()[algorithm]["options"]:
        cases.append((flat, {"mode": "value"}))
    for image, options in cases:
        assert "runs" in skerry.label(image, algorithm=algorithm, **options).problem(422)


MAZE_ITERATIONS = {
    "propagate": {"maze1": (830, 915), "maze2": (485, 532)},
    "grandparent": {"maze1": (500, 531), "maze2": (255, 283)},
    "merge": {"maze1": (6, 14), "maze2": (6, 14)},
    "merge-serial": {"maze1": (6, 14), "maze2": (6, 14)},
    "merge-no-hop": {"maze1": (830, 915), "maze2": (485, 532)},
}


@every
@pytest.mark.parametrize("maze, regions", [("maze1", 2), ("maze2", 35)])
def test_published_mazes(skerry, corpus, algorithm, maze, regions):
    if algorithm in STEPWISE and maze == "maze1" and not LARGE:
        pytest.skip("slow; runs with SKERRY_TEST_SCALE=large")
    summary = check_mask(skerry, algorithm, np.load(corpus / "images" / f"{maze}.npy"))
    assert summary["count"] == regions
    if algorithm in MAZE_ITERATIONS:
        fewest, most = MAZE_ITERATIONS[algorithm][maze]
        assert fewest <= summary["iterations"] <= most


@pytest.mark.parametrize("length", range(1, 9))
def test_iterations_include_the_quiet_one(skerry, length):
    """Within one tile nothing depends on scheduling: the first label moves a pixel at a time."""
    assert check_mask(skerry, "propagate", np.ones((1, length), bool))["iterations"] == length
    assert check_mask(skerry, "propagate", np.ones((8, length), bool))["iterations"] == length + 7


def test_shortcuts_save_iterations(skerry):
    rounds = {name: check_mask(skerry, name, spiral(24))["iterations"]
              for name in ("propagate", "merge-no-hop", "grandparent", "merge", "merge-serial")}
    assert 4 * max(rounds["merge"], rounds["merge-serial"]) < rounds["grandparent"]
    assert rounds["grandparent"] < min(rounds["propagate"], rounds["merge-no-hop"])


@every
def test_profile_names_the_listed_kernels(skerry, algorithm):
    summary = check_mask(skerry, algorithm, noise(5, (70, 70), 0.5), profile=True)
    ran, listed = set(dispatches(summary)), set(listing()[algorithm]["kernels"])
    assert summary["algorithm"] == algorithm
    assert ran & listed if listing()[algorithm]["default"] else ran >= listed


def test_playne_makes_the_published_passes(skerry):
    ran = dispatches(check_mask(skerry, "playne", noise(5, (70, 70), 0.5), profile=True))
    assert (ran["init_labels"], ran["resolve_labels"], ran["label_reduction"]) == (1, 2, 1)
