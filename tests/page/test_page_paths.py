"""Paths on the page agree with the components that it shows."""

import json

import numpy as np
import pytest
from scipy import ndimage
from skimage.graph import MCP

pytest.importorskip("selenium.webdriver")
from page_driver import RED, SQUARES, mask_of  # noqa: E402


def steps_within(mask, source, target):
    costs, _ = MCP(np.where(mask, 1.0, -1.0), fully_connected=False).find_costs([source])
    return int(costs[target]) - 1


def test_a_path_crosses_filled_holes(page):
    page.press("Noise")
    filled = ndimage.binary_fill_holes(mask_of(page.saved_sample()))
    labels, _ = ndimage.label(filled)
    inside = np.argwhere(labels == np.bincount(labels[filled]).argmax())
    source, target = tuple(inside[0]), tuple(inside[-1])
    page.click("[name=fill_holes]")
    page.enter(source="%d, %d" % source, target="%d,%d" % target)
    steps = steps_within(filled, source, target)
    assert page.text("#headline") == f"A path of {steps:,} steps"
    assert page.saved_sample().name == "component.npy"
    assert json.loads(page.run_command())["distance"] == steps
    path = page.download(page.button("path"), "sample-noise-path.csv")
    points = np.loadtxt(path, int, delimiter=",", skiprows=1)[:, 1:]
    assert len(points) == steps + 1 and filled[tuple(points.T)].all()


def test_a_path_keeps_to_its_value(page):
    image = np.ones((9, 12), "u1")
    image[:7, 5], image[:, 9], image[:, 10:] = 2, 3, 1
    page.choose("values.npy", image)
    page.click("[name=mode] [value=value]")
    page.enter(source="0,0", target="0,8")
    steps = steps_within(image == 1, (0, 0), (0, 8))
    assert steps > 8 and page.text("#headline") == f"A path of {steps} steps"
    page.enter(target="0,11")
    assert page.text("#headline") == "No path" and "different components" in page.text("#hint")
    page.click("[value=given]")
    assert page.text("#headline") == "No path" and "do not touch" in page.text("#hint")


def test_a_wrong_end_is_marked(page):
    page.choose("squares.npy", SQUARES)
    page.click("#pick")
    page.click_pixel((27, 5), SQUARES.shape)
    assert "background" in page.text("#error") and page.marked() == ["source"]
    page.enter(source="9,14")
    for wrong in "20;25", "20,", "30,25":
        page.enter(target=wrong)
        assert "from 0,0 to 29,39" in page.text("#error") and page.marked() == ["target"]
    page.choose("pair.csv", b"source,target\n1,2\n")
    page.enter(source="1,7", target="2")
    assert page.text("#error-text") == 'The start "1,7" is not a vertex of this graph.'
    assert page.marked() == ["source"]


@pytest.mark.parametrize("name, file", [
    ("arcs.gr", b"p sp 3 2\na 1 2 5\na 2 3 7\n"),
    ("general.mtx", b"%%MatrixMarket matrix coordinate pattern general\n3 3 2\n1 2\n2 3\n")],
    ids=["dimacs", "mtx"])
def test_one_way_shows_the_files_direction(page, name, file):
    page.choose(name, file)
    assert page.find("[name=directed]").is_selected()
    page.enter(source="3", target="1")
    assert page.text("#headline") == "No path" and "one way" in page.text("#hint")
    page.click("[name=directed]")
    assert page.text("#headline") == "A path of 2 steps"
    page.choose("pair.csv", b"source,target\n1,2\n")
    assert not page.find("[name=directed]").is_selected()


def test_a_path_in_a_graph(page):
    page.choose("chain.txt", "".join(f"{i} {i + 1} 0.5\n" for i in range(20000)).encode())
    assert not (page.stage() == RED).all(axis=2).any()
    page.enter(source="3", target="12")
    page.keep("graph-path")
    assert page.texts("#steps li") == [str(i) for i in range(3, 13)]
    page.click("tbody tr")
    assert "weights are ignored" in page.text("#hint")
    assert (page.stage() == RED).all(axis=2).sum() > 1000
    page.enter(source="0", target="20000")
    assert page.text("#headline") == "A path of 20,000 steps"
    assert page.find("body").size["height"] < 1500
    page.keep("graph-long-path")
    path = page.download(page.button("path"), "chain-path.csv")
    assert np.loadtxt(path, int, delimiter=",", skiprows=1)[:, 1].tolist() == list(range(20001))
    page.click("#clear")
    assert not page.texts("#steps li") and not (page.stage() == RED).all(axis=2).any()
