"""A reply says what its lengths are measured in."""

import io

import numpy as np
import pytest
import tifffile

BAR = np.pad(np.ones((1, 3), np.uint8), 1)


def imagej(pixels, size, **metadata):
    file = io.BytesIO()
    tifffile.imwrite(file, pixels, imagej=True, resolution=(1 / size, 1 / size), metadata=metadata)
    return file.getvalue()


@pytest.mark.parametrize("size, unit", [(0.5, "um"), (500, "nm")])
def test_the_file_s_unit(skerry, size, unit):
    file = imagej(BAR, size, unit=unit)
    reply = skerry.label(file, fields="stats,edt").json()
    assert (reply["spacing"], reply["unit"]) == ([size, size], unit)
    assert reply["stats"]["physical_size"] == [3 * size**2] and np.max(reply["edt"]) == size
    headings, row = skerry.label(file, fields="stats", measure="shape",
                                 output="csv").ok().body.decode().split()
    assert headings.endswith(",perimeter,unit") and row.endswith("," + unit)
    for least, count in [(3, 1), (3.1, 0)]:
        assert skerry.label(file, min_physical_size=least * size**2).json()["count"] == count


def test_a_spacing_that_is_given_has_no_unit(skerry):
    reply = skerry.label(imagej(BAR, 0.5, unit="um"), fields="stats", spacing=(2, 3)).json()
    assert reply["spacing"] == [2, 3] and "unit" not in reply
    assert not skerry.label(BAR, fields="stats").json().keys() & {"spacing", "unit"}


@pytest.mark.parametrize("options", [{"fields": "stats", "measure": "shape"}, {"fields": "edt"},
                                     {"expand": 1}, {"min_physical_size": 1}])
def test_lengths_need_the_distance_between_planes(skerry, options):
    file = io.BytesIO()
    tifffile.imwrite(file, np.stack([BAR, BAR]), ome=True,
                     metadata={"axes": "ZYX", "PhysicalSizeX": 0.5, "PhysicalSizeY": 0.5})
    stack = file.getvalue()
    assert "spacing" in skerry.label(stack, **options).problem(422)
    assert skerry.label(stack, spacing=(2, 0.5, 0.5), **options).json()["count"] == 1
    assert skerry.label(stack, fields="stats").json()["stats"]["size"] == [6]
