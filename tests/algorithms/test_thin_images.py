"""Shapes that would leave tiles nearly empty, which `runs` labels in flat bit planes."""

import numpy as np
import pytest

from algorithm_cases import check_mask, dispatches, large_only, noise
from image_cases import check_labels_and_stats, label_options, random_image
from option_oracles import LARGE, pick, seeds

# A shape, and whether it is a batch.
THIN = [((4000, 2), False), ((3001, 5), False), ((2, 50_000), False), ((9000, 1, 3), False),
        ((700, 3, 2), False), ((3, 1400, 3), False), ((2, 2, 9000), False), ((1400, 2, 33), False),
        ((300, 4, 4), True), ((300, 1, 7), True), ((300, 3, 2, 5), True), ((300, 1, 1), True)]


def is_thin(skerry, image, batch):
    reply = skerry.label(image, input="image", fields="none", profile=True, batch=batch,
                         connectivity=2 * (image.ndim - batch)).json()
    return "plant_runs" in dispatches(reply)


@pytest.mark.parametrize("seed", seeds(24, 480))
def test_with_any_options(skerry, seed):
    rng = np.random.default_rng([6, seed])
    shape, batch = THIN[seed % len(THIN)]
    dtype = np.dtype(pick(rng, ["uint8", "float32"] + ["bool", "int64"] * LARGE))
    image, values = random_image(rng, dtype, shape)
    assert is_thin(skerry, np.ones(shape, np.uint8), batch=batch)
    options = label_options(rng, values, len(shape) - batch == 3, batch)
    options["connectivity"] = options.get("connectivity") or 2 * (len(shape) - batch)  # not colour
    check_labels_and_stats(skerry, image, options)


@pytest.mark.parametrize("connectivity", [6, 18, 26])
def test_each_connectivity(skerry, connectivity):
    check_mask(skerry, "runs", noise(connectivity, (500, 5, 4), 0.2), connectivity)


@pytest.mark.parametrize("shape", [
    (200_000, 1, 1), (1, 200_000), (100_000, 2),
    *(pytest.param(shape, marks=large_only) for shape in [(30_000_000, 1, 1), (1, 17_000_000)])])
def test_one_long_component(skerry, shape):
    stats = skerry.label(np.ones(shape, np.uint8), fields="stats").json()["stats"]
    assert stats == {"size": [np.prod(shape)], "bbox_start": [[0] * len(shape)],
                     "bbox_stop": [list(shape)], "centroid": [[(side - 1) / 2 for side in shape]]}


@pytest.mark.parametrize("seed", seeds(5, 100))
def test_wide_shapes_that_a_software_driver_labels_flat(skerry, seed):
    """Rows of 32 pixels or more, whose words are checked against the edges all at once."""
    rng = np.random.default_rng([7, seed])
    shape, batch = [((350, 377), False), ((4100, 32), False), ((60, 70, 33), False),
                    ((41, 50, 64), True), ((3, 20, 35, 63), True)][seed % 5]
    image, values = random_image(rng, np.dtype(np.uint8), shape)
    options = label_options(rng, values, len(shape) - batch == 3, batch)
    check_labels_and_stats(skerry, image, options)
