"""The page's fields, table and stage."""

import numpy as np
import pytest
import tifffile
from PIL import Image

from binary_files import tiff

Keys = pytest.importorskip("selenium.webdriver").Keys
from page_driver import SQUARES, WHITE  # noqa: E402


def test_the_caption_follows_the_selection(page):
    page.choose("squares.npy", SQUARES)
    hint = page.text("#hint")
    page.click_pixel((24, 34), SQUARES.shape)
    assert page.text("#caption") == "Component 3 has 36 pixels."
    page.click("tbody tr:last-child")
    assert (page.text("#caption"), page.text("#hint")) == ("Component 1 has 16 pixels.", hint)
    page.enter(min_size="17")
    assert page.text("#caption") == ""


def test_a_click_straight_after_typing(page):
    page.choose("ramp.npy", np.where(SQUARES, np.arange(40), 0))
    page.type("threshold", "10")  # takes the suggestion away, which moves the buttons
    table = page.download(page.button("table"), "ramp-table.csv").read_text()
    assert [line.split(",")[1] for line in table.splitlines()[1:]] == ["144", "36"]
    page.type("min_size", "99")
    labels = tifffile.imread(page.download(page.button("labels"), "ramp-labels.tif"))
    assert (labels > 0).sum() == 144


def test_numbers_are_read_or_refused(page):
    page.choose("levels.npy", np.array([[0.5, 0, 0.9, 0, 9, 0, 20000]]))
    for typed, read, count in ("0,8", "0.8", 3), ("14,145", "14145", 1), ("0,145", "0.145", 4):
        page.enter(threshold=typed)
        assert (page.value("threshold"), len(page.rows())) == (read, count)
    for typed in "0,8", "14.145", "ten":
        page.enter(min_size=typed)
        assert page.text("#error-text") == f'“Least size” takes a whole number, not "{typed}".'
        assert page.marked() == ["min_size"] and not page.rows()
    page.enter(min_size="1,000")
    assert page.text("#headline") == "0 components" and not page.marked()


def test_focus_and_slice_are_kept(page):
    stack = np.stack([np.stack([SQUARES, SQUARES[::-1]])] * 5)
    page.choose("stack.tif", tiff(stack, imagej=True, metadata={"axes": "ZCYX"}))
    page.press("channel=0")
    page.find("#stage").send_keys(Keys.PAGE_DOWN)
    page.enter(channel="1")
    assert page.text("#slice-name") == "z 3 of 0–4"
    np.testing.assert_array_equal(page.picture(SQUARES.shape).any(axis=2), SQUARES[::-1] > 0)
    page.button("size").send_keys(Keys.ENTER)
    assert [row[1] for row in page.rows()] == ["80", "180", "720"]
    page.browser.switch_to.active_element.send_keys(Keys.ENTER)
    assert [row[1] for row in page.rows()] == ["720", "180", "80"]


def test_specks_can_be_seen_and_clicked(page):
    image = np.zeros((2048, 2048), bool)
    spots = [(100 + 47 * i, 100 + 613 * i % 1850) for i in range(40)]
    for y, x in spots:
        image[y:y + 2, x:x + 2] = True
    page.choose("spots.npy", image)
    page.keep("specks")
    assert page.picture(image.shape)[image].any(axis=1).all()
    for label in 1, 17, 40:
        page.click_pixel(np.add(spots[label - 1], 12), image.shape)  # three screen pixels off
        assert page.selected_row()["label"] == str(label)
    assert page.picture(image.shape)[spots[-1]].tolist() == WHITE


def test_new_columns_are_in_sight_with_their_unit(page):
    page.choose("scaled.tif", tiff(SQUARES, imagej=True, resolution=(2, 2),
                                   metadata={"unit": "um"}))
    page.enter(largest="2")  # as many rows as the spacing has numbers
    page.click("[value=intensity]")
    page.click("[value=shape]")
    page.keep("shape")
    assert page.columns_in_sight()[-4:] == [
        "axis lengths (µm)", "eccentricity", "orientation (rad)", "perimeter (µm)"]
    page.click("tbody td")
    row = page.selected_row()
    assert (row["physical size (µm²)"], row["perimeter (µm)"]) == ("36", "22")
    assert "spacing" not in row


def test_splitting_and_outlines(page):
    y, x = np.indices((40, 60))
    discs = (np.hypot(y - 20, x - 19) < 12) | (np.hypot(y - 20, x - 40) < 12)
    image = (discs * 255).astype("u1")
    page.choose("discs.npy", image)
    assert page.text("#headline") == "1 component"
    page.click("[name=split]")
    assert page.text("#headline") == "2 components"
    page.press("Outlines")
    page.keep("outlines")
    assert page.picture(image.shape)[20, 19].tolist() == WHITE
    colours = np.unique(page.stage().reshape(-1, 4), axis=0)[:, :3]
    assert (np.ptp(colours, axis=1) > 0).sum() == 2
    saved = np.asarray(Image.open(page.download(page.button("picture"), "discs-picture.png")))
    assert saved[20, 19].tolist() == WHITE and np.ptp(saved[20, 8]) > 0
    page.enter(source="20,19", target="20,40")
    assert page.text("#headline") == "No path"
