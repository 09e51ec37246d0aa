"""Seeded images and options for them, and a check of the reply against the oracles."""

import numpy as np

import option_oracles as oracle
from option_oracles import LARGE, assert_same, pick

DTYPES = ["bool", "uint8", "uint16", "uint32", "uint64", "int8", "int16", "int32", "int64",
          "float16", "float32", "float64"]

# Either side of a 32-pixel word, and of a tile of 256 by 32.
WIDTHS = [1, 2, 3, 31, 32, 33, 64, 65, 100, 255, 256, 257, 290, 513] + [1024, 1301] * LARGE
HEIGHTS = [1, 2, 3, 7, 31, 32, 33, 65] + [128, 300] * LARGE
DEPTHS = [1, 2, 3, 5] + [9, 34] * LARGE
MOST_PIXELS = 600_000 if LARGE else 40_000


def awkward_values(dtype):
    """Values that a narrowed, rounded or wrongly signed comparison would confuse."""
    if dtype.kind == "b":
        return [False, True]
    if dtype.kind == "f":
        info = np.finfo(dtype)
        return [-0.0, 1, 1 + float(info.eps), 1.5, 2, -1, -2.5, 0.1, 100, np.nan, np.inf, -np.inf,
                float(info.tiny) / 4, float(info.max)]
    info = np.iinfo(dtype)
    middle = 1 << (info.bits // 2)
    values = [1, 2, 3, 5, middle - 1, middle, middle + 1, info.max // 2, info.max // 2 + 1,
              info.max - 1, info.max]
    return values + ([-1, -2, -middle, info.min, info.min + 1] if info.min else [])


def random_shape(rng, volume, batch):
    while True:
        shape = ([pick(rng, [1, 2, 3, 5])] * batch + [pick(rng, DEPTHS)] * volume
                 + [pick(rng, HEIGHTS), pick(rng, WIDTHS)])
        if np.prod(shape) <= MOST_PIXELS:
            return shape


def random_image(rng, dtype, shape):
    """Noise or blocks of zero and a few other values, and those values."""
    candidates = awkward_values(dtype)
    palette = np.array([0] + [pick(rng, candidates) for _ in range(rng.integers(1, 5))], dtype)
    classes = rng.choice(len(palette), shape, p=rng.dirichlet(np.full(len(palette), 2)))
    for axis, length in enumerate(shape):
        classes = classes.take(np.arange(length) // pick(rng, [1, 1, 1, 2, 5, 40]), axis)
    return palette[classes], [value + 0 for value in palette.tolist() if np.isfinite(value)]


def foreground_options(rng, values, by_value):
    options = {}
    rule = pick(rng, ["default", "background"] + ["threshold"] * (not by_value))
    if rule == "background":
        options["background"] = pick(rng, values + ["none", 7])
    if rule == "threshold":
        options["threshold"] = pick(rng, values + [0.1, 1.5, -0.5, 300])
    if not by_value and rng.random() < 0.3:
        options["invert"] = True
    return options


def label_options(rng, values, volume, batch):
    by_value = rng.random() < 0.5
    options = foreground_options(rng, values, by_value)
    maybe = {"connectivity": (0.8, [6, 18, 26] if volume else [4, 8]),
             "mode": (by_value, ["value"]),
             "delta": (0.4 * by_value, [1, 2, 0.5, 1.5, 200]),
             "periodic": (0.35, [True, "x", "y", "y,x"] + ["z", "z,x", "z,y"] * volume),
             "batch": (batch, [True]),
             "min_size": (0.3, [1, 2, 3, 10, 200]),
             "largest": (0.3, [1, 2, 5, 100, 3000])}
    for name, (chance, choices) in maybe.items():
        if rng.random() < chance:
            options[name] = pick(rng, choices)
    return options


def cleaning_options(rng, options, volume):
    """Options that clean, of those that suit the ones given."""
    periodic = options.get("periodic", "")
    bordered = [] if periodic is True else sorted(set("zyx"[not volume:]) - set(periodic))
    exact_values = options.get("mode") == "value" and "delta" not in options
    maybe = {"fill_holes": (0.7, [1, 4, 60] + [True] * 3 * bool(bordered)),
             "clear_border": (0.4 * bool(bordered), [True, *bordered]),
             "max_size": (0.3, [1, 4, 50, 3000]),
             "largest": (0.6 * exact_values, [1, 2, 7]),
             "per_value": (exact_values, [True])}
    added = {name: pick(rng, choices) for name, (chance, choices) in maybe.items()
             if rng.random() < chance}
    if "largest" not in added:
        added.pop("per_value", None)
    return added


def as_volume(image, options):
    """The options, and for a volume that could be a colour picture, one that says it is not."""
    could_be_colour = image.ndim == 3 and image.shape[-1] in (3, 4) and not options.get("batch")
    return {"connectivity": 6, **options} if could_be_colour else options


def check_labels_and_stats(skerry, image, options):
    """Returns the count."""
    options = as_volume(image, options)
    case = f"{image.dtype} {image.shape} of {np.unique(image)} with {options}"
    labels, counts, stats = oracle.label_image(image, options)
    reply = skerry.label(image, input="image", fields="labels,stats", **options).json()
    assert_same(reply["labels"], labels, f"labels of {case}")
    assert reply.get("counts", [reply["count"]]) == counts, case
    for name, column in stats.items():
        assert_same(np.array(reply["stats"][name], object), np.array(column, object),
                    f"{name} of {case}")
    return reply["count"]
