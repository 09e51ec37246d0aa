"""What the page makes of files as people have them, and of the daemon's refusals."""

import io
import zipfile

import numpy as np
import pytest
import tifffile
from PIL import Image

from binary_files import pillow, tiff

pytest.importorskip("selenium.webdriver")
from page_driver import SQUARES  # noqa: E402


def test_grey_that_was_saved_in_colour(page):
    page.press("Cells")
    page.click("[value=intensity]")
    page.click("tbody tr")
    assert page.selected_row()["intensity mean"] == "255"
    grey = np.where(SQUARES, np.arange(40, dtype="u1") + 100, 0).astype("u1")
    page.choose("grey.png", pillow(np.dstack([grey] * 3), "PNG"))
    page.click("[value=intensity]")
    page.enter(min_size="100")
    page.click("tbody tr")
    assert page.selected_row()["intensity mean"] == str(grey[9:21, 14:26].mean())
    kept = np.zeros_like(grey)
    kept[9:21, 14:26] = grey[9:21, 14:26]
    cleaned = page.download(page.button("cleaned"), "grey-cleaned.tif")
    np.testing.assert_array_equal(tifffile.imread(cleaned), kept)


def test_a_label_map_is_not_thresholded(page):
    organs = np.zeros((60, 80), "u1")
    organs[5:55, 5:40], organs[5:30, 40:70], organs[30:55, 40:60] = 1, 7, 9
    palette = Image.fromarray(organs, "P")
    palette.putpalette(np.random.default_rng(0).integers(0, 256, 30).tolist())
    palette.save(saved := io.BytesIO(), "PNG")
    for name, file in ("organs.npy", organs), ("palette.png", saved.getvalue()):
        page.choose(name, file)
        assert "Otsu" not in page.text("#suggestion")
        page.keep("label-map")
        page.click("#suggested .primary")
        assert [row[1] for row in page.rows()] == ["1,750", "750", "500"]


def test_a_colour_picture_offers_its_channels(page):
    picture = np.random.default_rng(0).integers(1, 40, (*SQUARES.shape, 3), "u1")
    picture[2:6, 2:6, 0] = picture[9:21, 14:26, 2] = picture[22:28, 32:38, 2] = 250
    page.choose("stains.png", pillow(picture, "PNG"))
    assert page.find("[name=channel]").is_displayed()
    page.keep("colour")
    page.press("Blue")
    assert page.value("channel") == "2" and [row[1] for row in page.rows()] == ["144", "36"]

    page.enter(channel="", threshold="", largest="1")
    page.button("cleaned").click()
    page.wait(lambda: "in colour" in page.text("#error"))
    page.download(page.button("table"), "stains-table.csv")  # which takes the error away
    page.click("[value=intensity]")
    page.click("#choices button:last-child")
    page.click("tbody tr")
    assert page.selected_row()["intensity sum"] == f"{picture[..., 2].sum():,}"

    page.choose("photo.jpg", pillow(SQUARES, "JPEG"))  # has a threshold already
    assert page.text("#headline") == "3 components" and not page.text("#suggestion")


def test_two_readings_are_buttons(page):
    page.choose("stack.npy", np.dstack([np.eye(6, dtype="u1")] * 3))
    assert page.texts("#choices button") == [
        "connectivity=4", "connectivity=6", "channel=0", "channel=1", "channel=2"]
    page.keep("ambiguous")
    page.press("connectivity=4")
    assert page.text("#headline") == "6 components" and "6 × 6 ·" in page.text("#subject")
    page.click("[value=corners]")
    assert page.text("#headline") == "1 component"

    page.choose("names.csv", b"x=1,bo\nann,cy\ned,di\n")  # the file's own text makes no button
    assert page.texts("#choices button") == ["header=true", "header=false"]
    page.press("header=false")
    assert "6 vertices" in page.text("#subject")

    page.choose("gaps.csv", b"source,target\nann,N/A\nbo,N/A\n")
    page.press("missing=N/A")
    assert page.text("#headline") == "2 components"

    page.choose("splink.csv", b"source_dataset_l,unique_id_l,source_dataset_r,unique_id_r\n"
                              b"crm,1,web,1\ncrm,2,web,3\n")
    page.press("source_columns=")
    assert "4 vertices" in page.text("#subject")

    page.choose("mixed.gr", b"p sp 3 2\na 1 2 5\ne 2 3\n")
    page.press("directed=true")
    assert page.find("[name=directed]").is_selected()
    page.click("[name=directed]")
    page.enter(source="3", target="1")
    assert page.text("#headline") == "A path of 2 steps"


def test_a_table_of_records(page):
    page.choose("people.csv", b"id,email,phone\nann,a@x,555\nbo,a@x,\ncy,c@x,555\ndi,d@x,555\n"
                              b"ed,e@x,7\n")
    if not page.find(".for-table").get_property("open"):  # as a refusal may have it
        page.click(".for-table summary")
    page.enter(link_by="email, phone", id_column="id")
    assert page.rows() == [["0", "4", "ann"], ["1", "1", "ed"]]
    assert not page.find("#route").is_displayed()
    page.keep("records")
    page.enter(max_shared="2")
    assert page.text("#headline") == "4 components" and "1 value ignored" in page.text("#subject")
    page.enter(link_by="fax")
    assert "no column" in page.text("#error") and page.find("[name=link_by]").is_displayed()


def test_files_that_cannot_be_read(page):
    with zipfile.ZipFile(sheet := io.BytesIO(), "w") as archive:
        archive.writestr("xl/workbook.xml", "<workbook/>")
    for name, file, words in (("pairs.xlsx", sheet.getvalue(), "Save the sheet as CSV"),
                              ("cut.png", pillow(SQUARES, "PNG")[40:], "cut short"),
                              ("cut.tif", tiff(SQUARES)[:700], "cut short"),
                              ("a.gif", pillow(SQUARES, "GIF"), "The file is a GIF")):
        page.choose(name, file)
        error = page.text("#error")
        assert words in error and "body" not in error and "=" not in error and not page.marked()

    (page.folder / "slices").mkdir()
    dragged = {"items": [], "files": [str(page.folder / "slices")], "dragOperationsMask": 1}
    for step in "dragEnter", "dragOver", "drop":
        page.browser.execute_cdp_cmd("Input.dispatchDragEvent",
                                     {"type": step, "x": 600, "y": 300, "data": dragged})
    page.wait(lambda: '"slices" is a folder' in page.text("#error"))

    page.choose("gone.npy", SQUARES)
    (page.folder / "gone.npy").unlink()
    page.enter(min_size="17")
    assert "choose it again" in page.text("#error")
