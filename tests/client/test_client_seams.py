"""Random options give one answer, or one refusal, from the engine, a client and a plain POST.

The engine and the client each send the device less than the whole image where they believe that
the options allow it. A plain POST sends everything, so it is the judge of both.
"""

import io
import json
import os
import urllib.error
import urllib.parse
import urllib.request

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from client_package import package
from daemon import npy

pytestmark = pytest.mark.filterwarnings("ignore::skerry.SkerryWarning")
FIRST = int(os.environ.get("SKERRY_SEAMS_SEED", 0))
CASES = int(os.environ.get("SKERRY_SEAMS_CASES", 12))
TYPES = ["?", "u1", "i1", "u2", ">i2", "i4", "u8", "f2", "f4", "f4", ">f4", "f8"]
SHAPES = [(9, 70), (12, 13), (1, 90), (40, 1), (0, 5), (3, 6, 40), (1, 7, 9), (5, 6, 1), (6, 7, 3)]
FOREGROUNDS = [{}, {}, {}, {"invert": True}, {"threshold": 1}, {"threshold": "otsu"},
               {"threshold": 0, "invert": True}, {"background": 2}, {"background": 0},
               {"background": "none"}]
MODES = [{"mode": "value"}, {"mode": "given"}, {"mode": "value", "delta": 1},
         {"mode": "value", "background": 2}, {"mode": "value", "background": "none"},
         {"mode": "value", "values": [1, 3], "min_size": 9},
         {"mode": "value", "sieve": True, "min_size": 9, "fields": "cleaned"},
         {"mode": "value", "per_value": True, "largest": 1}]
LABEL_OPTIONS = {
    "fill_holes": [True, 2], "split": [True, 0], "expand": [1, 2.5], "clear_border": [True],
    "min_size": [3], "max_size": [30], "largest": [2], "min_physical_size": [4], "periodic": [True],
    "label_dtype": ["smallest"], "measure": ["intensity", "median", "shape", "weighted_centroid"]}
LABEL_FIELDS = ["labels", "stats", "cleaned", "edt", "contacts"]
SEARCH_FIELDS = ["distances", "predecessors", "nearest", "levels", "visited"]


def pick(random, choices):
    return choices[random.integers(len(choices))]


def some(random, choices, chance):
    return [choice for choice in choices if random.random() < chance]


def random_image(random, shape, dtype):
    """Runs long enough to be packed by value, with specks, and what a mask of bits cannot say."""
    grain = pick(random, [1, 3, 30])
    classes = random.choice([0, 0, 1, 1, 2, 3], (*shape[:-1], shape[-1] // grain + 1))
    image = classes.repeat(grain, -1)[..., :shape[-1]].astype(dtype)
    for speck in some(random, [0, np.nan, -0.0, -1, np.inf] if "f" in dtype else [0], 0.6):
        image[random.random(shape) < 0.04] = speck
    image = pick(random, [image, image, np.asfortranarray(image), image.repeat(2, -1)[..., ::2]])
    return np.ma.array(image, mask=random.random(shape) < 0.1) if random.random() < 0.12 else image


def image_case(random):
    shape = pick(random, SHAPES)
    image, options = random_image(random, shape, pick(random, TYPES)), {"input": "image"}
    rank = len(shape)
    is_search = random.random() < 0.25
    if rank == 3 and not is_search and random.random() < 0.3:
        options["batch"], rank = True, 2
    options["connectivity"] = pick(random, {2: [4, 8], 3: [6, 18, 26]}[rank])
    if not is_search and random.random() < 0.2:
        options["spacing"] = ",".join(["2", "0.5", "3"][:rank])
    if is_search:
        open_places = np.ma.filled(image == 1, False)
        options.update(pick(random, FOREGROUNDS), fields=some(random, SEARCH_FIELDS, 0.5) or "none",
                       source=open_places & (random.random(shape) < 0.2))
        if random.random() < 0.5:
            options["avoid"] = ~options["source"] & (random.random(shape) < 0.2)
        options.update(some(random, [("max_depth", 3), ("skip_missing", True)], 0.2))
        return "bfs", image, options
    for name in some(random, LABEL_OPTIONS, 0.15):
        options[name] = pick(random, LABEL_OPTIONS[name])
    fields = some(random, LABEL_FIELDS, 0.35) + ["stats"] * ("measure" in options)
    if random.random() < 0.15:
        options["reference"] = random_image(random, shape, pick(random, ["u1", "i4", "?"]))
        fields.append("overlaps")
    if options.get("measure", "shape") != "shape" and random.random() < 0.5:
        options["intensity"] = random_image(random, shape, pick(random, TYPES))
    options["fields"] = sorted(set(fields)) or "labels"
    return "label", image, options | pick(random, pick(random, [FOREGROUNDS, FOREGROUNDS, MODES]))


def table_case(random):
    name = pick(random, [int, lambda n: 2**60 - 7 * int(n), lambda n: f"é {n}"])
    rows = pick(random, [1, 6, 50])

    def column():
        ids = [None if random.random() < 0.1 else name(n) for n in random.integers(0, 25, rows)]
        return pd.array([name(0), *ids], "string" if isinstance(name(0), str) else "Int64")

    table = pd.DataFrame({"source": column(), "target": column(),
                          "weight": random.choice([0.1, 0.7, 2, np.nan], rows + 1)})
    kind = pick(random, ["records", "label", "bfs"])
    if kind == "records":
        table["id"] = [name(n) for n in random.integers(0, rows + 1, rows + 1)]
        options = dict(some(random, [("id_column", "id"), ("max_shared", 2), ("min_size", 2)], 0.5))
        return "label", table, options | {
            "link_by": pick(random, ["source", "source,target", "source:target"]),
            "fields": ["labels", *some(random, ["stats", "representatives"], 0.5)]}
    options = dict(some(random, [("directed", True), ("min_weight", 0.7), ("ids", "string")],
                        0.3))
    if kind == "bfs":
        options.update(some(random, [("avoid", name(3)), ("skip_missing", True), ("max_depth", 2),
                                     ("direction", "in")], 0.3))
        return kind, table, options | {"source": name(0), "fields": ["distances", "levels"]}
    options.update(some(random, [("min_weight", [0.7, 0.1]), ("connection", "strong"),
                                 ("largest", 2), ("min_size", 2)], 0.2))
    return kind, table, options | {"fields": ["labels", *some(random, ["stats", "degrees"], 0.3)]}


def as_file(data):
    if isinstance(data, pd.DataFrame):
        return data.to_csv(index=False).encode()
    if not np.ma.isMaskedArray(data):
        return npy(data)
    file = io.BytesIO()
    np.savez(file, data=data.data, mask=np.ma.getmaskarray(data))
    return file.getvalue()


def posted(url, route, data, options):
    parts = {name: value for name, value in options.items() if isinstance(value, np.ndarray)}
    query = {name: value for name, value in options.items() if name not in parts}
    query = {name: "true" if value is True else value for name, value in query.items()}
    body = b"".join(b'--SEAM\r\nContent-Disposition: form-data; name="%s"\r\n\r\n%s\r\n' %
                    (name.encode(), as_file(part)) for name, part in {"f": data, **parts}.items())
    request = urllib.request.Request(
        f"{url}/{route}?output=npz&{urllib.parse.urlencode(query, doseq=True)}",
        body + b"--SEAM--\r\n", {"Content-Type": "multipart/form-data; boundary=SEAM"})
    try:
        with urllib.request.urlopen(request) as reply:
            return dict(np.load(io.BytesIO(reply.read())))
    except urllib.error.HTTPError as refusal:
        return json.load(refusal)["code"]


def array_named(result, name):
    """Under the name that it has in an npz file."""
    table, _, column = name.partition("_")
    if table in ("contacts", "overlaps"):
        return getattr(result, table)[column]
    if name == "representatives":  # ids in Python, and positions in the file
        positions = {id: position for position, id in enumerate(result.vertices.tolist())}
        return [positions.get(id, -1) for id in result.representatives.tolist()]
    stats = getattr(result, "stats", None) or {}
    return stats[name] if name in stats else getattr(result, name)


@pytest.mark.parametrize("seed", range(FIRST, FIRST + CASES))
@pytest.mark.parametrize("make_case", [image_case, table_case])
def test_three_ways_give_one_answer(remote, engine, make_case, seed):
    route, data, options = make_case(np.random.default_rng(seed))
    expected = posted(remote.url, route, data, options)
    for client in (remote, engine):
        case = f"{type(client).__name__}: {route} of {type(data).__name__} {data.shape} " \
               f"{getattr(data, 'dtype', '')} " \
               f"{ {name: getattr(value, 'dtype', value) for name, value in options.items()} }"
        try:
            result = getattr(client, route)(data, **options)
        except package.SkerryError as refusal:
            assert refusal.code == expected, f"{case}: {refusal}"
            continue
        assert isinstance(expected, dict), f"{case} should be {expected}"
        for name, array in expected.items():
            assert_array_equal(array_named(result, name), array, f"{name} of {case}")


def test_a_column_of_booleans_is_a_weight_and_never_an_end(client):
    rows = np.arange(11)
    table = pd.DataFrame({"p": rows, "kept": rows % 3 == 0, "q": rows + 1})
    result = client.label(table, columns=("p", "q", "kept"), min_weight=1)
    assert result.labels.tolist() == [0, 0, 1, 2, 2, 3, 4, 4, 5, 6, 6, 7]
    with pytest.raises(package.SkerryError, match="cannot hold ids"):
        client.label(table, link_by="kept")


@pytest.mark.parametrize("options", [{}, {"mode": "binary"}, {"threshold": "none"}], ids=str)
def test_a_jpeg_from_pillow_is_read_as_its_file_is(client, options):
    from PIL import Image

    file = io.BytesIO()
    Image.fromarray(np.pad(np.full((9, 9), 255, "u1"), 11)).save(file, "JPEG")
    counts = [client.label(data, **options).count for data in (file.getvalue(), Image.open(file))]
    assert counts[0] == counts[1] and (counts[0] == 1) == ("threshold" not in options)


def test_white_is_255_in_a_one_bit_picture_from_pillow(client):
    from PIL import Image

    picture = Image.fromarray(np.array([[True, False, True]]))
    assert client.label(picture, threshold=128).labels.tolist() == [[1, 0, 2]]
