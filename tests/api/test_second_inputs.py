"""The parts of a multipart body that come beside the main input."""

import gzip

import numpy as np
import pytest

from binary_files import MULTIPART
from daemon import npy

MASK, LIGHT = npy(np.array([[1, 0, 1]], "u1")), npy(np.array([[5, 6, 7]], "u1"))
MEASURE = {"headers": MULTIPART, "measure": "intensity", "fields": "stats"}


def form(*parts):
    """Each part is what follows `form-data; ` in its headers, and its content."""
    return b"".join(b"--cut\r\nContent-Disposition: form-data; %s\r\n\r\n%s\r\n"
                    % (head.encode(), content) for head, content in parts) + b"--cut--\r\n"


@pytest.mark.parametrize("head", [
    'name="intensity"', "name=intensity", 'filename="a"; name="intensity"',
    *(f'name="intensity"\r\nContent-Length: {size}' for size in [len(LIGHT), 3, 10**30, "x"])])
@pytest.mark.parametrize("order", [1, -1])
def test_a_part_goes_by_its_name(skerry, head, order):
    body = form(*[('name="file"; filename="intensity"', MASK), (head, LIGHT)][::order])
    assert skerry.label(body, **MEASURE).json()["stats"]["intensity_sum"] == [5, 7]


def test_a_part_may_be_compressed(skerry):
    body = form(('name="a"', MASK), ('name="intensity"', gzip.compress(LIGHT)))
    assert skerry.label(body, **MEASURE).json()["stats"]["intensity_sum"] == [5, 7]


def test_a_second_image_says_what_is_wanted(skerry):
    body = form(('name="a"', MASK), ('name="intensity"', LIGHT), ('name="reference"', LIGHT))
    reply = skerry.label(body, headers=MULTIPART).json()
    assert reply["stats"]["intensity_sum"] == reply["overlaps"]["b"] == [5, 7]
    assert "labels" not in reply


def test_a_lone_part_is_the_input_whatever_its_name(skerry):
    assert skerry.label(form(('name="source"', MASK)), headers=MULTIPART).json()["count"] == 2


@pytest.mark.parametrize("name", ["intensity", "reference", "vertices", "source", "target"])
def test_no_part_is_ignored(skerry, name):
    parts = [('name="file"', MASK), (f'name="{name}"', LIGHT)]
    reply = skerry.label(form(*parts), headers=MULTIPART, fields="stats", measure="shape")
    assert f"`{name}`" in reply.problem(422)
    assert "second part" in skerry.label(form(*parts, parts[1]), headers=MULTIPART).problem(400)
