"""The runs format, both ways, read with the decoder that its page gives."""

import io
import re
import struct

import numpy as np
import pytest
from scipy import ndimage

import option_oracles as oracle
from algorithm_cases import each, noise
from daemon import ROOT
from image_cases import DTYPES, cleaning_options, label_options, random_image, random_shape
from option_oracles import LARGE, assert_same, pick, seeds

HEADER = struct.Struct("<6sHBcBBI4III")
INDEX, MASK, BREAKS, OF_REQUEST = 1, 2, 4, 8

page = {}
exec(re.search(r"```python\n(.*?)```", (ROOT / "docs/runs-format.md").read_text(), re.S)[1], page)
decode = page["decode"]


def padded(data):
    return data + b"\xff" * (-len(data) % 8)


def plane(bits):
    whole_bytes = np.append(bits, np.ones(-len(bits) % 8, bool))
    return padded(np.packbits(whole_bytes, bitorder="little").tobytes())


def usual_row(shape):
    return next((length for length in reversed(shape) if length > 1), 1)


def encode(image, row=None, masked=True, plain=False):
    row = row or usual_row(image.shape)
    stored = image.ravel().view(f"u{image.itemsize}")
    mask = stored != 0 if masked else np.ones(image.size, bool)
    breaks = stored != np.roll(stored, 1)
    values = stored[mask & (breaks | (np.arange(image.size) % row == 0))]
    values = values.astype(np.min_scalar_type(values.max(initial=0)))
    header = HEADER.pack(b"SKRUNS", 1, MASK * masked | BREAKS * (not plain),
                         image.dtype.kind.encode(), image.itemsize, 0 if plain else values.itemsize,
                         image.ndim, *(image.shape + (0, 0))[:4], row, len(values))
    return header + plane(mask) * masked + (plane(breaks) + padded(values.tobytes())) * (not plain)


def other_arrays(body):
    _, _, flags, _, _, value_size, rank, *shape, _, runs = HEADER.unpack_from(body)
    pixels = int(np.prod(shape[:rank]))
    sizes = [-(-pixels // 32768) * 4, runs * value_size]
    sizes += [-(-pixels // 8)] * bin(flags & (MASK | BREAKS)).count("1")
    rest = body[HEADER.size + sum(size + -size % 8 for size in sizes):]
    return dict(np.load(io.BytesIO(rest))) if rest else {}


@pytest.mark.parametrize("options", [{"split": True}, {"expand": 2}])
@pytest.mark.parametrize("plain", [True, False])
def test_objects_of_a_mask_that_come_to_touch(skerry, options, plain):
    mask = ndimage.binary_dilation(noise(5, (40, 75), 0.01), iterations=4).astype(np.uint8)
    body = encode(mask, plain=plain)
    labels = skerry.label(mask, output="npy", **options).array()
    assert ((labels[:, 1:] != labels[:, :-1]) & (labels[:, 1:] * labels[:, :-1] > 0)).any()
    reply = skerry.label(body, output="runs", **options).ok()
    assert_same(decode(reply.body, body), labels, "runs")


@pytest.mark.parametrize("seed", seeds(48, 600))
def test_with_any_options(skerry, seed):
    rng = np.random.default_rng([7, seed])
    volume, batch = bool(rng.random() < 0.3), bool(rng.random() < 0.25)
    dtype = np.dtype(pick(rng, DTYPES if LARGE else ["uint8", "int16", "float64"]))
    image, values = random_image(rng, dtype, random_shape(rng, volume, batch))
    form = pick(rng, ["npy", "mask", "mask", "values", "values"])
    if form == "mask":
        image, values = (image != 0).astype(np.uint8), [0, 1]
    row = pick(rng, [None, None, None, 5]) or usual_row(image.shape[batch:])
    body = image if form == "npy" else encode(image, row, form == "mask" or rng.random() < 0.5,
                                              plain=form == "mask")
    options = label_options(rng, values, volume, batch)
    if rng.random() < 0.2:
        options |= cleaning_options(rng, options, volume)
    case = f"{form} of {image.dtype} {image.shape} of {np.unique(image)} with {options}"
    labels, counts, stats = oracle.label_image(image, options)

    fields = pick(rng, ["labels", "labels,stats"])
    reply = skerry.label(body, input="image", output="runs", fields=fields, **options).ok()
    assert_same(decode(reply.body, body), labels, case)
    assert reply.summary()["count"] == sum(counts), case
    others = {name: array.tolist() for name, array in other_arrays(reply.body).items()}
    assert others.get("counts") == (counts if batch else None), case
    assert others.get("size") == (stats["size"] if "stats" in fields else None), case


@each("/label", "image")
def test_a_mask_gets_back_an_index_and_narrow_labels_alone(skerry, algorithm):
    mask = noise(1, (300, 250), 0.3)
    expected, count = ndimage.label(mask)
    starts = (mask & ~np.pad(mask, [(0, 0), (1, 0)])[:, :-1]).ravel()
    request = encode(mask, plain=True)
    body = skerry.label(request, output="runs", algorithm=algorithm).ok().body
    assert 255 < count < 65536
    assert HEADER.unpack_from(body) == (b"SKRUNS", 1, INDEX | OF_REQUEST, b"i", 4, 2, 2,
                                        300, 250, 0, 0, 250, starts.sum())
    index = [starts[:first].sum() for first in range(0, mask.size, 32768)]
    values = expected.ravel()[starts].astype("<u2").tobytes()
    assert body[HEADER.size:] == struct.pack("<4I", *index, 0) + values + bytes(-len(values) % 8)


def test_a_column_has_as_few_runs_as_a_row(skerry):
    for shape in [(5000, 1), (1, 5000), (5000, 1, 1)]:
        body = skerry.label(np.ones(shape, bool), output="runs").ok().body
        assert HEADER.unpack_from(body)[-2:] == (5000, 1)


def test_a_reply_can_be_sent_back(skerry):
    image = np.random.default_rng(2).integers(0, 3, (40, 50), np.uint8)
    first = skerry.label(image, mode="value", output="runs", fields="labels,stats").ok().body
    again = skerry.label(first, mode="value", output="npy").array()
    assert_same(again, decode(first), "labels")


@pytest.mark.parametrize("shape", [(0, 5), (3, 0, 2)])
def test_no_pixels(skerry, shape):
    body = skerry.label(encode(np.zeros(shape, np.uint16)), output="runs").ok().body
    assert decode(body).shape == shape


def test_runs_are_counted_across_the_chunks_of_a_large_body(skerry):
    image = np.zeros((2900, 2901), np.uint8)
    image[2880:, 5:] = 7
    assert skerry.label(encode(image, 1001), fields="stats").json()["stats"]["size"] == [57_920]


def test_a_search_takes_runs(skerry):
    body = encode(np.array([[1, 1, 0], [0, 1, 1]], bool), plain=True)
    assert skerry.bfs(body, source=(0, 0)).json()["distances"] == [[0, 1, -1], [-1, 2, 3]]


GOOD = encode(np.arange(12, dtype=np.uint16).reshape(3, 4))


@pytest.mark.parametrize("offset, replacement, named", [
    (6, b"\2", "version 2"), (8, b"\x0e", "flags"), (9, b"c", "kind"), (11, b"\4", "value_size"),
    (11, b"\0", "value_size"), (12, b"\5", "rank"), (32, b"\0", "row"), (36, b"\x0c", "run_count"),
    (36, b"\x7f", "describes"), (16, b"\x70", "describes"), (0, b"x", "SKRUNS"),
])
def test_a_damaged_header_is_named(skerry, offset, replacement, named):
    body = GOOD[:offset] + replacement + GOOD[offset + 1:]
    assert named in skerry.label(body, format="runs").problem(400)


@pytest.mark.parametrize("size", [7, HEADER.size, len(GOOD) - 1])
def test_a_cut_body_is_refused(skerry, size):
    assert "runs" in skerry.label(GOOD[:size], format="runs").problem(400)
