"""What each option should give, worked out with scipy, scikit-image and exact Python numbers."""

import itertools
import math
import os

import networkx
import numpy as np
import skimage.measure
from scipy import ndimage, sparse
from scipy.sparse import csgraph

LARGE = os.environ.get("SKERRY_TEST_SCALE") == "large"

# Along how many axes a neighbour may differ.
REACH = {4: 1, 8: 2, 6: 1, 18: 2, 26: 3}


def seeds(usual, large):
    return range(large if LARGE else usual)


def pick(rng, choices):
    return choices[rng.integers(len(choices))]


def assert_same(got, expected, what):
    """Compares arrays exactly, and says where they first differ."""
    got, expected = np.asarray(got), np.asarray(expected)
    if got.size == expected.size == 0:
        return
    assert got.shape == expected.shape, f"{what}: shape {got.shape}, not {expected.shape}"
    wrong = np.argwhere(got != expected)
    if len(wrong):
        at = tuple(wrong[0].tolist())
        raise AssertionError(f"{what}: {len(wrong)} differ; at {at}, {got[at]} for {expected[at]}")


def is_foreground(value, dtype, options):
    """The rule for one value, as a Python number, so that nothing is rounded on the way."""
    def typed(number):
        return float(dtype.type(number)) if dtype.kind == "f" else number

    if isinstance(value, float) and math.isnan(value):
        return False
    if "threshold" in options:
        inside = value > typed(options["threshold"])
    else:
        background = options.get("background", 0)
        inside = background == "none" or value != typed(background)
    return inside != options.get("invert", False)


def are_close(a, b, delta, dtype):
    """Integers are subtracted exactly, and floats in their own type."""
    if dtype.kind == "f":
        a, b, delta = map(dtype.type, (a, b, delta))
    with np.errstate(all="ignore"):
        return a == b or abs(a - b) <= delta


def classify(image, options):
    """An image as indices into its distinct values, and which of those are foreground."""
    values, classes = np.unique(image, return_inverse=True)
    values = values.tolist()
    inside = np.array([is_foreground(value, image.dtype, options) for value in values], bool)
    return values, classes.reshape(image.shape), inside


def neighbour_pairs(shape, reach, wraps=()):
    """The row-major indices of every two neighbouring pixels."""
    index = np.arange(math.prod(shape)).reshape(shape)
    firsts, seconds = [], []
    for step in itertools.product((-1, 0, 1), repeat=len(shape)):
        if step <= (0,) * len(shape) or np.count_nonzero(step) > reach:
            continue
        valid = np.ones(shape, bool)
        for axis, along in enumerate(step):
            if along and axis not in wraps:
                np.moveaxis(valid, axis, 0)[-1 if along > 0 else 0] = False
        moved = np.roll(index, [-along for along in step], range(len(shape)))
        firsts.append(index[valid])
        seconds.append(moved[valid])
    return np.concatenate(firsts), np.concatenate(seconds)


def adjacency(count, tails, heads):
    return sparse.csr_matrix((np.ones(len(tails)), (tails, heads)), shape=(count, count))


def in_order_of_appearance(groups):
    """Renumbers from 0."""
    _, first, inverse = np.unique(groups, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(first))[inverse]


def wrapping_axes(rank, periodic):
    letters = "zyx"[-rank:]
    named = letters if periodic is True else periodic or ""
    return [axis for axis, letter in enumerate(letters) if letter in named]


def faces_touched(labels, axes):
    """The labels at either end of any of the axes. One of length 1 has no ends."""
    return np.unique([label for axis in axes if labels.shape[axis] > 1
                      for label in np.unique(labels.take([0, -1], axis))])


def holes_of(foreground, options):
    """Labels for the holes that are small enough to fill."""
    wraps = wrapping_axes(foreground.ndim, options.get("periodic"))
    if wraps or foreground.size == 1:
        holes = label_one(~foreground, {"periodic": options.get("periodic")}) * foreground.any()
        holes[np.isin(holes, faces_touched(holes, set(range(holes.ndim)) - set(wraps)))] = 0
    else:
        filled = ndimage.binary_fill_holes(foreground.squeeze()).reshape(foreground.shape)
        holes = ndimage.label(filled & ~foreground)[0]
    largest = holes.size if options["fill_holes"] is True else options["fill_holes"]
    return holes * (np.bincount(holes.ravel()) <= largest)[holes]


def walls_of(image, foreground, periodic):
    """Each pixel's region, and for each region the nearest one that encloses it alone. A region is
    a component of the background, or of one value with diagonals; 0 is beyond the border."""
    ranks = np.unique(image, return_inverse=True)[1].reshape(image.shape) + 1
    pieces = label_one(ranks * foreground, {"mode": "value", "periodic": periodic,
                                            "connectivity": 26 if image.ndim == 3 else 8})
    regions = np.where(foreground, pieces,
                       label_one(~foreground, {"periodic": periodic}) + pieces.max())
    wraps = wrapping_axes(image.ndim, periodic)
    long_axes = [axis for axis in range(image.ndim) if image.shape[axis] > 1]
    outermost = faces_touched(regions, set(long_axes) - set(wraps) or long_axes[-1:])
    pairs = np.unique(regions.flat[np.stack(neighbour_pairs(image.shape, 1, wraps), 1)], axis=0)
    graph = networkx.Graph(pairs.tolist() + [(0, region) for region in outermost.tolist()])
    return regions, networkx.immediate_dominators(graph.to_directed(as_view=True), 0)


def donors_of(image, foreground, options):
    """By value: for each pixel, the index of the pixel whose value it has once holes are filled."""
    holes = holes_of(foreground, options)
    pairs = neighbour_pairs(image.shape, 1, wrapping_axes(image.ndim, options.get("periodic")))
    rims = {}
    for own, beside in (pairs, pairs[::-1]):
        at = (holes.flat[own] > 0) & foreground.flat[beside]
        for hole, pixel in zip(holes.flat[own[at]], beside[at]):
            rims.setdefault(hole, []).append(pixel)
    donors, walls = np.full(holes.max() + 1, -1), None
    for hole, pixels in rims.items():
        rim = np.array(pixels)
        if len(set(image.flat[rim])) > 1:
            if walls is None:
                regions, walls = walls_of(image, foreground, options.get("periodic"))
                region_of = dict(zip(holes.flat, regions.flat))
            rim = rim[regions.flat[rim] == walls[region_of[hole]]]
        values = set(image.flat[rim])
        if len(values) == 1 and values <= set(options.get("values", values)):
            donors[hole] = rim.min()
    return np.where(donors[holes] >= 0, donors[holes], np.arange(image.size).reshape(image.shape))


def fill_holes(image, options):
    """The image with its holes filled, and the options that then label it."""
    _, classes, inside = classify(image, options)
    if options.get("mode", "binary") != "binary":
        return image.flat[donors_of(image, inside[classes], options)], options
    return inside[classes] | (holes_of(inside[classes], options) > 0), {
        name: value for name, value in options.items()
        if name not in ("threshold", "background", "invert")}


def fill_holes_left(image, found, kept, options):
    """The labels once the holes are filled that the filters have left, by value."""
    if "fill_holes" not in options or options.get("mode", "binary") == "binary" \
            or kept.max() == found.max():
        return kept
    return kept.flat[donors_of(image, kept > 0, options)]


def label_one(image, options):
    """One image's labels, before any are dropped."""
    values, classes, inside = classify(image, options)
    reach = REACH[options.get("connectivity", 4)]
    by_value, delta = options.get("mode") == "value", options.get("delta", 0)
    wraps = wrapping_axes(image.ndim, options.get("periodic"))
    foreground = inside[classes]
    labels = np.zeros(image.shape, np.int32)
    if wraps or delta:
        joins = np.array([[not by_value or are_close(a, b, delta, image.dtype) for b in values]
                          for a in values]) & inside & inside[:, None]
        firsts, seconds = neighbour_pairs(image.shape, reach, wraps)
        joined = joins[classes.flat[firsts], classes.flat[seconds]]
        graph = adjacency(image.size, firsts[joined], seconds[joined])
        groups = csgraph.connected_components(graph, directed=False)[1].reshape(image.shape)
    elif by_value:
        # scikit-image mistakes the neighbours when the last axis has length 1: hence the margin.
        padded = np.pad(np.where(foreground, classes + 1, 0), 1)
        groups = skimage.measure.label(padded, connectivity=reach)[(slice(1, -1),) * image.ndim]
    else:
        return ndimage.label(foreground, ndimage.generate_binary_structure(image.ndim, reach))[0]
    labels[foreground] = in_order_of_appearance(groups[foreground]) + 1
    return labels


def renumbering(sizes, options, allowed=True, groups=0):
    """Each component's number from 0 after the filters, or -1."""
    keep = allowed & (sizes >= options.get("min_size", 0))
    keep &= sizes <= options.get("max_size", np.inf)
    for group in np.unique(groups) if "largest" in options else []:
        rivals = np.flatnonzero(keep & (groups == group))
        keep[rivals[np.argsort(-sizes[rivals], kind="stable")[options["largest"]:]]] = False
    return np.where(keep, np.cumsum(keep) - 1, -1)


def filter_labels(image, labels, options):
    numbers, first = np.unique(labels, return_index=True)
    axes = set(wrapping_axes(image.ndim, options.get("clear_border")))
    axes -= set(wrapping_axes(image.ndim, options.get("periodic")))
    allowed = ~np.isin(numbers[numbers > 0], faces_touched(labels, axes))
    groups = image.flat[first[numbers > 0]] if options.get("per_value") else 0
    kept = renumbering(np.bincount(labels.ravel())[1:], options, allowed, groups)
    return np.concatenate([[0], kept + 1]).astype(np.int32)[labels]


def measure(image, labels):
    flat = labels.ravel()
    sizes = np.bincount(flat)[1:]
    boxes = ndimage.find_objects(labels)
    sums = [np.bincount(flat, along.ravel())[1:] for along in np.indices(labels.shape)]
    numbers, first = np.unique(flat, return_index=True)
    return {"size": sizes.tolist(),
            "bbox_start": [[side.start for side in box] for box in boxes],
            "bbox_stop": [[side.stop for side in box] for box in boxes],
            "centroid": (np.stack(sums, axis=1) / sizes[:, None]).tolist(),
            "value": image.ravel()[first[numbers > 0]].tolist()}


def label_image(array, options):
    """The labels, the count of each image, and the statistics."""
    batch = options.get("batch", False)
    all_labels, counts, stats = [], [], {}
    for number, image in enumerate(array if batch else [array]):
        image, rule = fill_holes(image, options) if options.get("fill_holes") else (image, options)
        found = label_one(image, rule)
        kept = filter_labels(image, found, options)
        labels = fill_holes_left(image, found, kept, options)
        all_labels.append(labels)
        counts.append(int(labels.max()))
        columns = {"image": [number] * counts[-1], **measure(image, labels)}
        if labels is not kept:
            columns["value"] = measure(image, kept)["value"]
        for name, column in columns.items():
            stats.setdefault(name, []).extend(column)
    if not batch:
        del stats["image"]
    if options.get("mode") != "value":
        del stats["value"]
    return np.reshape(all_labels, array.shape), counts, stats


def search(count, tails, heads, sources, target=None, max_depth=None):
    """A search's fields, by position, over arcs from `tails` to `heads`."""
    hops = csgraph.dijkstra(adjacency(count, tails, heads), indices=sorted(set(sources)),
                            unweighted=True, min_only=True)
    distances = np.where(np.isfinite(hops), hops, -1).astype(np.int64)
    if max_depth is not None:
        distances[distances > max_depth] = -1
    if target is not None and distances[target] >= 0:
        distances[distances > distances[target]] = -1
    nearer = (distances[tails] >= 0) & (distances[tails] + 1 == distances[heads])
    predecessors = np.full(count, count)
    np.minimum.at(predecessors, heads[nearer], tails[nearer])
    predecessors[predecessors == count] = -1
    path = [target] if target is not None and distances[target] >= 0 else []
    while path and distances[path[-1]] > 0:
        path.append(int(predecessors[path[-1]]))
    return {"distances": distances, "predecessors": predecessors, "path": path[::-1],
            "levels": np.bincount(distances[distances >= 0]).tolist(),
            "reached": int((distances >= 0).sum()), "depth": int(distances.max()),
            "distance": None if target is None else int(distances[target])}
