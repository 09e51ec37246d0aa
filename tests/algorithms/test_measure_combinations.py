"""Seeded combinations of cleaning and measuring with the other options for images."""

import numpy as np
import pytest

import measure_oracles as oracle
import object_oracles
import option_oracles
from option_oracles import LARGE, assert_same, pick, seeds

DTYPES = ["uint8", "int16", "float32"] + ["uint16", "int32", "uint64", "float64"] * LARGE
AFTER_SPLIT = {"clear_border", "min_size", "max_size", "min_physical_size", "max_physical_size",
               "largest", "per_value", "expand"}
NO_STATS = {"labels", "cleaned", "edt", "counts", "threshold", "thresholds", "spacing"}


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
             "split": (0.35 * (not wraps and mode != "given"), [True, 0.25]),
             "expand": (0.3 * (not wraps), [1, 2.5]),
             "spacing": (0.4, [(2, 1, 3), (2, 2, 2)] if volume else [(1, 3), (2, 2)])}
    for name, (chance, choices) in maybe.items():
        if rng.random() < chance:
            options[name] = pick(rng, choices)
    if mode == "value" and "largest" in options and rng.random() < 0.6:
        options["per_value"] = True
    if "spacing" in options and rng.random() < 0.5:
        options[pick(rng, ["min_physical_size", "max_physical_size"])] = pick(rng, [12, 24, 50.5])
    if mode != "binary" and options.keys() & {"fill_holes", "min_size", "largest"} \
            and rng.random() < 0.4:
        options["values"] = pick(rng, [(90,), (100, -3, 3), (90, 7.5, 100)])
    return image, options


def kept_labels(labels, values, options):
    sizes = np.bincount(labels.ravel(), minlength=len(values) + 1)[1:]
    physical = sizes * np.prod(options.get("spacing", 1))
    listed = np.isin(values, options.get("values", values))
    kept = listed & (sizes >= options.get("min_size", 0)) \
        & (sizes <= options.get("max_size", np.inf)) \
        & (physical >= options.get("min_physical_size", 0)) \
        & (physical <= options.get("max_physical_size", np.inf))
    axes = option_oracles.wrapping_axes(labels.ndim, options.get("clear_border"))
    kept &= ~np.isin(np.arange(1, len(sizes) + 1), option_oracles.faces_touched(labels, axes))
    groups = values if options.get("per_value") else np.zeros(len(sizes))
    for group in np.unique(groups):
        rivals = np.flatnonzero(kept & (groups == group))
        kept[rivals[np.argsort(-sizes[rivals], kind="stable")[options.get("largest", 10**9):]]] = 0
    kept |= ~listed
    return np.append(0, np.cumsum(kept) * kept)[labels], values[kept]


def first_values(image, labels, own):
    """Each label's value at its first pixel in `own`, or else the first value in `own` of all."""
    values = np.full(labels.max(), image[own][0] if own.any() else 0, image.dtype)
    numbers, firsts = np.unique(labels[own], return_index=True)
    values[numbers - 1] = image[own][firsts]
    return values


class Expected:
    """One image's steps. Ties may go either way in `split` and `expand`, so the labels that Skerry
    gave for those are checked and then followed."""

    def __init__(self, image, options, pieces, final):
        mode, spacing = options["mode"], options.get("spacing")
        threshold = options.get("threshold")
        self.threshold = oracle.otsu(image) if threshold == "otsu" else threshold
        self.image, self.inverted = image, "invert" in options
        self.foreground = self.is_foreground(image)
        filled = self.foreground if mode == "binary" else image
        rule = {name: options[name] for name in options.keys() & {
            "mode", "connectivity", "periodic", "fill_holes", "values"}}
        if "fill_holes" in options:
            filled = option_oracles.fill_holes(filled, rule)[0]
        if mode == "given":
            found = (np.searchsorted(np.unique(filled[filled != 0]), filled) + 1) * (filled != 0)
        else:
            found = option_oracles.label_one(filled, rule)
        if "split" in options:
            object_oracles.check_split(pieces, found, float(options["split"]), spacing)
            found = pieces
        values = first_values(image, found, self.foreground) if mode == "binary" \
            else first_values(filled, found, found > 0)
        self.kept, self.values = kept_labels(found, values, options)
        self.labels = option_oracles.fill_holes_left(filled, found, self.kept, rule)
        if "expand" in options:
            object_oracles.check_expansion(final, self.labels, options["expand"], spacing)
            self.labels = final

    def is_foreground(self, values):
        return (values != 0 if self.threshold is None else values > self.threshold) != self.inverted

    def check_cleaned(self, cleaned):
        labels = self.labels
        dropped = self.foreground & (labels == 0)
        gained = (labels > 0) & ~(self.foreground & (self.kept == labels))
        assert_same(cleaned[~dropped & ~gained], self.image[~dropped & ~gained], "untouched pixels")
        assert_same(cleaned[gained], self.values[labels[gained] - 1], "gained pixels")
        assert not self.is_foreground(cleaned[dropped]).any()


def table_of(reply, name, columns, item):
    rows = np.stack([reply[f"{name}_{column}"] for column in columns], axis=1)
    return rows if item is ... else rows[reply[f"{name}_image"] == item]


@pytest.mark.parametrize("seed", seeds(45, 700))
def test_cleaning_and_measuring(skerry, seed):
    rng = np.random.default_rng([16, seed])
    array, options = random_case(rng, np.dtype(DTYPES[seed % len(DTYPES)]))
    print(array.dtype, array.shape, options)
    batch, sends_intensity = "batch" in options, rng.random() < 0.5
    light = rng.integers(-999, 999, array.shape, np.int16) if sends_intensity else array
    reference = rng.integers(-1, 4, array.shape, np.int16)
    body, headers = oracle.multipart(file=array, reference=reference,
                                     **{"intensity": light} if sends_intensity else {})
    bounded = "periodic" not in options
    fields = "labels,stats,cleaned,contacts,overlaps" + ",edt" * bounded
    reply = dict(skerry.label(body, headers=headers, input="image", fields=fields, output="npz",
                              measure="intensity,median" + ",shape,weighted_centroid" * bounded,
                              **options).array())
    assert reply["cleaned"].dtype == array.dtype
    pieces = reply["labels"]
    if "split" in options:
        unfiltered = {name: value for name, value in options.items() if name not in AFTER_SPLIT}
        if "fill_holes" not in options:
            unfiltered.pop("values", None)
        pieces = skerry.label(array, input="image", output="npy", **unfiltered).array()

    for item in range(len(array)) if batch else [...]:
        expected = Expected(array[item], options, pieces[item], reply["labels"][item])
        labels = expected.labels
        assert_same(reply["labels"][item], labels, "labels")
        expected.check_cleaned(reply["cleaned"][item])
        if batch and options.get("threshold") == "otsu":
            assert reply["thresholds"][item] == expected.threshold

        rows = reply["image"] == item if batch else ...
        stats = {name: column[rows] for name, column in reply.items()
                 if name not in NO_STATS and not name.startswith(("contacts_", "overlaps_"))}
        for name, column in option_oracles.measure(array[item], labels).items():
            if name != "value" or options["mode"] != "binary":
                assert_same(stats[name], expected.values if name == "value" else column, name)
        oracle.check_intensities(stats, labels, light[item])
        oracle.check_medians(stats, labels, light[item])
        if bounded:
            oracle.check_weighted_centroids(stats, labels, light[item])
            oracle.check_shapes(stats, labels, options.get("spacing"))
            object_oracles.check_distances(reply["edt"][item], labels > 0, options.get("spacing"))

        wraps = option_oracles.wrapping_axes(labels.ndim, options.get("periodic"))
        assert_same(table_of(reply, "contacts", ["a", "b", "faces"], item),
                    oracle.contacts_of(labels, wraps), "contacts")
        assert_same(table_of(reply, "overlaps", ["a", "b", "size", "iou", "dice"], item),
                    object_oracles.overlaps(labels, reference[item]), "overlaps")


@pytest.mark.parametrize("shape, batch", [((0, 5), False), ((4, 5), False), ((0, 4, 5), True),
                                          ((2, 0, 5), True)])
def test_every_step_with_no_component(skerry, shape, batch):
    empty = np.zeros(shape, np.uint8)
    body, headers = oracle.multipart(file=empty, reference=empty)
    reply = skerry.label(body, headers=headers, input="image", batch=batch, mode="value", values=1,
                         fill_holes=True, split=True, min_size=2, sieve=True, expand=2,
                         measure="intensity,median,weighted_centroid", output="npz",
                         fields="stats,cleaned,edt,overlaps").array()
    assert reply["edt"].shape == reply["cleaned"].shape == shape
    assert not reply["edt"].any() and not reply["cleaned"].any()
    assert len(reply["intensity_median"]) == len(reply["overlaps_iou"]) == 0
