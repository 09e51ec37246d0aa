"""Seeded combinations of cleaning and measuring with the other options for images."""

import numpy as np
import pytest
import skimage.segmentation
from scipy import ndimage

import measure_oracles as oracle
import option_oracles
from option_oracles import LARGE, assert_same, pick, seeds

DTYPES = ["uint8", "int16", "float32"] + ["uint16", "int32", "uint64", "float64"] * LARGE


def random_case(rng, dtype):
    volume, batch = rng.random() < 0.4, rng.random() < 0.35
    shape = [pick(rng, [1, 2, 4])] * batch + (
        [pick(rng, [1, 4, 7]), pick(rng, [5, 9]), pick(rng, [6, 33])] if volume else
        pick(rng, [[1, 300], [70, 1], [9, 33], [20, 40], [33, 257]]))
    classes = rng.choice(4, shape, p=rng.dirichlet([4, 6, 2, 1]))
    for axis in range(batch, len(shape)):
        stretch = 5 if shape[axis] > 100 else pick(rng, [1, 1, 2])
        classes = classes.take(np.arange(shape[axis]) // stretch, axis)
    image = np.array([0, 90, 100, 3 if dtype.kind == "u" else -3], dtype)[classes]

    mode = pick(rng, ["binary", "binary", "value", "given"])
    options = {"mode": mode}
    wraps = rng.random() < 0.2
    maybe = {"threshold": (0.6 * (mode == "binary"), ["otsu", "otsu", 50]),
             "invert": (0.2 * (mode == "binary"), [True]),
             "connectivity": (0.6 * (mode != "given"), [6, 18, 26] if volume else [4, 8]),
             "periodic": (wraps, [True, "x", "y"]),
             "batch": (batch, [True]),
             "fill_holes": (0.4 * (not wraps), [True, True, 1, 4]),
             "clear_border": (0.25 * (not wraps), [True, "x", "y,x"]),
             "label_dtype": (0.2, ["smallest", "uint16"]),
             "min_size": (0.3, [2, 5]),
             "max_size": (0.3, [6, 200]),
             "largest": (0.4, [1, 2, 30]),
             "spacing": (0.4, [(2, 1, 3), (2, 2, 2)] if volume else [(1, 3), (2, 2)])}
    for name, (chance, choices) in maybe.items():
        if rng.random() < chance:
            options[name] = pick(rng, choices)
    if mode == "value" and "largest" in options and rng.random() < 0.6:
        options["per_value"] = True
    return image, options


def with_holes_filled(classes, most):
    """`classes` is 0 on the background."""
    holes, _ = ndimage.label(ndimage.binary_fill_holes(classes) & (classes == 0))
    filled = classes.copy()
    for hole in range(1, holes.max(initial=0) + 1):
        inside = holes == hole
        around = np.unique(classes[ndimage.binary_dilation(inside) & ~inside])
        if len(around) == 1 and (most is True or inside.sum() <= most):
            filled[inside] = around[0]
    return filled


def kept_labels(labels, values, options):
    sizes = np.bincount(labels.ravel(), minlength=len(values) + 1)[1:]
    kept = (sizes >= options.get("min_size", 0)) & (sizes <= options.get("max_size", np.inf))
    if "clear_border" in options:
        inner = np.zeros(labels.shape, bool)
        axes = option_oracles.wrapping_axes(labels.ndim, options["clear_border"])
        inner[tuple(slice(1, -1) if axis in axes else slice(None)
                    for axis in range(labels.ndim))] = True
        # scikit-image clears the pieces that touch the border; a given object goes as a whole.
        cleared = skimage.segmentation.clear_border(labels, mask=inner)
        kept &= np.bincount(cleared.ravel(), minlength=len(sizes) + 1)[1:] == sizes
    groups = values if options.get("per_value") else np.zeros(len(sizes))
    for group in np.unique(groups):
        rivals = np.flatnonzero(kept & (groups == group))
        kept[rivals[np.argsort(-sizes[rivals], kind="stable")[options.get("largest", 10**9):]]] = 0
    return np.append(0, np.cumsum(kept) * kept)[labels], values[kept]


def expected_of(image, options):
    """One image's threshold, its foreground, its labels and each label's first value."""
    threshold = options.get("threshold")
    threshold = oracle.otsu(image) if threshold == "otsu" else threshold
    foreground = (image != 0 if threshold is None else image > threshold) != ("invert" in options)
    ranks = np.unique(image, return_inverse=True)[1].reshape(image.shape) + 1
    classes = foreground * (1 if options["mode"] == "binary" else ranks)
    if "fill_holes" in options:
        classes = with_holes_filled(classes, options["fill_holes"])
    if options["mode"] == "given":
        labels = np.searchsorted(np.unique(np.append(0, classes)), classes)
    else:
        labels = option_oracles.label_one(classes, {
            name: options[name] for name in options.keys() & {"mode", "connectivity", "periodic"}})
    numbers, firsts = np.unique(labels, return_index=True)
    return threshold, foreground, *kept_labels(labels, image.ravel()[firsts[numbers > 0]], options)


def check_cleaned(cleaned, image, threshold, foreground, labels, values, options):
    dropped, filled = foreground & (labels == 0), ~foreground & (labels > 0)
    assert_same(cleaned[~dropped & ~filled], image[~dropped & ~filled], "untouched pixels")
    assert_same(cleaned[filled], values[labels[filled] - 1], "filled pixels")
    blanks = cleaned[dropped]
    assert ((blanks != 0 if threshold is None else blanks > threshold)
            == ("invert" in options)).all()


@pytest.mark.parametrize("seed", seeds(45, 700))
def test_cleaning_and_measuring(skerry, seed):
    rng = np.random.default_rng([16, seed])
    array, options = random_case(rng, np.dtype(DTYPES[seed % len(DTYPES)]))
    print(array.dtype, array.shape, options)
    batch, sends_intensity = "batch" in options, rng.random() < 0.5
    light = rng.integers(-999, 999, array.shape, np.int16) if sends_intensity else array
    body, headers = oracle.multipart(file=array, intensity=light) if sends_intensity \
        else (array, None)
    reply = dict(skerry.label(body, headers=headers, input="image", measure="intensity,shape",
                              fields="labels,stats,cleaned,contacts", output="npz",
                              **options).array())
    assert reply["cleaned"].dtype == array.dtype

    for item in range(len(array)) if batch else [...]:
        image = array[item]
        threshold, foreground, labels, values = expected = expected_of(image, options)
        assert_same(reply["labels"][item], labels, "labels")
        check_cleaned(reply["cleaned"][item], image, *expected, options)
        if batch and options.get("threshold") == "otsu":
            assert reply["thresholds"][item] == threshold

        rows = reply["image"] == item if batch else ...
        stats = {name: column[rows] for name, column in reply.items()
                 if name not in ("labels", "cleaned", "counts", "threshold", "thresholds")
                 and not name.startswith("contacts_")}
        for name, column in option_oracles.measure(image, labels).items():
            if name != "value" or options["mode"] != "binary":
                assert_same(stats[name], column, name)
        oracle.check_intensities(stats, labels, light[item])
        oracle.check_shapes(stats, labels, options.get("spacing"))

        contacts = np.stack([reply["contacts_" + name] for name in ("a", "b", "faces")], axis=1)
        wraps = option_oracles.wrapping_axes(image.ndim, options.get("periodic"))
        assert_same(contacts[reply["contacts_image"] == item if batch else ...],
                    oracle.contacts_of(labels, wraps), "contacts")
