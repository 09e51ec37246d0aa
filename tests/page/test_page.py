"""The page in headless Chromium."""

import csv
import gzip
import json
import signal

import numpy as np
import pytest
import tifffile
from PIL import Image
from scipy import ndimage
from skimage.filters import threshold_otsu
from skimage.graph import MCP

from binary_files import nifti, pillow, read_nifti, tiff
from daemon import ROOT, Daemon

Keys = pytest.importorskip("selenium.webdriver").Keys
from page_driver import RED, SQUARES, WHITE, Page, mask_of  # noqa: E402


def algorithms(skerry, route, kind):
    return {algorithm["name"] for algorithm in skerry.get("/algorithms").json()["algorithms"]
            if route in algorithm["route"] and kind in algorithm["input"]}


def test_it_opens_on_a_labelled_sample(page, skerry):
    page.browser.refresh()
    page.settle()
    sample = page.saved_sample()
    labels, count = ndimage.label(mask_of(sample))
    sizes = np.bincount(labels.ravel())[1:]
    assert page.text("#headline") == f"{count} components"
    assert page.rows()[0][:2] == [str(sizes.argmax() + 1), f"{sizes.max():,}"]
    assert "compute" in page.text("#timing-legend")
    assert skerry.get("/info").json()["device"] in page.text("#device")
    assert len(np.unique(page.stage().reshape(-1, 4), axis=0)) > count // 2
    assert json.loads(page.run_command())["count"] == count
    assert not (ROOT / "docs" / "samples" / sample.name).exists()
    page.keep("cells")

    listed = page.rows()
    while page.find("#later").is_enabled():
        page.click("#later")
        listed += page.rows()
    assert sorted(int(row[0]) for row in listed) == list(range(1, count + 1))
    table = page.download(page.button("table"), "sample-cells-table.csv").read_text()
    assert [int(row["size"]) for row in csv.DictReader(table.splitlines())] == sizes.tolist()
    saved = tifffile.imread(page.download(page.button("labels"), "sample-cells-labels.tif"))
    np.testing.assert_array_equal(saved, labels)
    picture = Image.open(page.download(page.button("picture"), "sample-cells-picture.png"))
    np.testing.assert_array_equal(np.asarray(picture).any(axis=2), labels > 0)


def test_the_command_prints_and_writes_nothing(page):
    file = pillow(SQUARES, "PNG")
    for name in "labels.png", "-", "it's $HOME.png":
        page.choose(name, file)
        assert json.loads(page.run_command())["count"] == 3
        assert (page.folder / name).read_bytes() == file


def test_objects_and_rows_find_each_other(page):
    page.choose("squares.npy", SQUARES)
    np.testing.assert_array_equal(page.picture(SQUARES.shape).any(axis=2), SQUARES > 0)
    page.click_pixel((24, 34), SQUARES.shape)
    assert (page.selected_row()["label"], page.selected_row()["size"]) == ("3", "36")
    assert page.value("source") == ""
    page.click("tbody tr:first-child")
    assert page.picture(SQUARES.shape)[15, 20].tolist() == WHITE
    page.browser.switch_to.active_element.send_keys(Keys.DOWN, Keys.DOWN)
    assert page.selected_row()["size"] == "16"
    assert page.picture(SQUARES.shape)[3, 3].tolist() == WHITE
    page.find("#stage").send_keys(Keys.RIGHT, Keys.ENTER)
    assert page.selected_row()["size"] == "144"
    page.look_up("3")
    assert page.text("#selection") == "Component 3 has 36 pixels."


def test_a_grey_image(page):
    image = np.random.default_rng(0).integers(300, 900, SQUARES.shape, "u2")
    image[SQUARES > 0] += 2000
    page.choose("grey.tif", tiff(image))
    assert f"from {image.min()} to {image.max():,}" in page.text("#suggestion")
    assert np.corrcoef(page.picture(image.shape)[..., 0].ravel(), image.ravel())[0, 1] > 0.999
    assert f"{threshold_otsu(image)}" in page.text("#suggested .primary")
    page.keep("grey")
    page.click("#suggested .primary")
    assert page.text("#headline") == "3 components" and not page.find("#suggestion").is_displayed()

    colours = np.dstack([SQUARES, SQUARES // 2 + 9, 0 * SQUARES])
    page.choose("colours.png", pillow(colours, "PNG"))
    np.testing.assert_array_equal(page.picture(SQUARES.shape), colours)


def test_cleaning_and_measuring(page):
    image = SQUARES.copy()
    image[12:15, 17:20], image[0, 10:30] = 0, 255
    page.choose("holed.nii.gz", gzip.compress(nifti(image, affine=np.diag([2, 2, 1, 1]))))
    for control in "name=fill_holes", "name=clear_border", "value=intensity", "value=shape":
        page.click(f"[{control}]")
    page.enter(min_size="17")
    assert page.text("#headline") == "2 components"
    page.click("tbody tr:first-child")
    row = page.selected_row()
    assert (row["size"], row["intensity max"]) == ("144", "255")
    assert row["physical size (units²)"] == "576"
    assert row["eccentricity"] == "0"
    assert json.loads(page.run_command())["stats"]["physical_size"] == [576, 144]
    page.keep("measured")
    page.enter(spacing="1,3")
    for what in "table.csv", "labels.nii", "picture.png":
        page.download(page.button(what[:-4]), f"holed-{what}")
    cleaned = read_nifti(page.download(page.button("cleaned"), "holed-cleaned.nii").read_bytes())
    assert (cleaned.get_fdata() > 0).sum() == 144 + 36


def test_a_volume(page):
    volume = np.random.default_rng(0).random((6, 30, 40)) < 0.05
    labels, count = ndimage.label(volume, np.ones((3, 3, 3)))
    page.choose("volume.npy", volume)
    page.click("[value=corners]")
    assert page.text("#headline") == f"{count} components"
    for z in 3, 4:
        assert page.text("#slice-name") == f"z {z} of 0–5"
        np.testing.assert_array_equal(page.picture((30, 40)).any(axis=2), volume[z])
        page.find("#stage").send_keys(Keys.PAGE_DOWN)
    point = np.argwhere(volume[5])[9]
    page.click_pixel(point, (30, 40))
    assert page.selected_row()["label"] == str(labels[5][tuple(point)])
    page.look_up("1")
    assert page.text("#slice-name").startswith(f"z {round(np.argwhere(labels == 1)[:, 0].mean())} ")
    page.keep("volume")
    whole = page.stage()
    page.click("#zoom-in")
    assert page.stage()[..., 3].all() and not whole[..., 3].all()
    page.click("#zoom-fit")
    np.testing.assert_array_equal(page.stage(), whole)


def test_corners_suit_what_is_read(page):
    planes = np.stack([np.eye(9, dtype="u1"), np.eye(9, dtype="u1")[::-1]])
    page.choose("channels.tif", tiff(planes, imagej=True, metadata={"axes": "CYX"}))
    assert "channel=" in page.text("#error") and page.find(".needed [name=channel]").is_displayed()
    page.keep("channels")
    page.click("[value=corners]")
    page.enter(channel="1")
    assert page.text("#headline") == "1 component"
    page.choose("batch.npy", planes)
    page.click("[value=corners]")
    page.click("#planes summary")
    page.click("[name=batch]")
    assert page.text("#headline") == "2 components"
    assert "connectivity=8" in page.text("#curl")
    page.click_pixel((8, 0), (9, 9))
    assert (page.selected_row()["label"], page.selected_row()["image"]) == ("1", "1")


def test_a_very_long_image(page):
    image = np.zeros((70000, 40), bool)
    image[::20, 5:35] = image[-9:] = True
    page.choose("long.png", pillow(image, "PNG"))
    assert page.text("#headline") == "3,501 components"
    assert page.stage()[..., :3].any(axis=(0, 2)).sum() == 30
    page.click("tbody tr:first-child")
    assert (page.stage()[..., :3] == 255).all(axis=2).sum() >= 9 * 40
    page.choose("squares.npy", SQUARES)
    np.testing.assert_array_equal(page.picture(SQUARES.shape).any(axis=2), SQUARES > 0)


def test_two_clicks_solve_the_maze(page):
    page.press("Maze")
    maze = mask_of(page.saved_sample())
    assert "two points" in page.text("#hint")
    ends = [(10, 10), (maze.shape[0] - 11, maze.shape[1] - 11)]
    for end in ends:
        page.click_pixel(end, maze.shape)
    source, target = (tuple(map(int, page.value(name).split(","))) for name in ("source", "target"))
    assert np.abs(np.subtract([source, target], ends)).max() <= 1
    for corners in False, True:  # the ends outlast a change of option
        walls = MCP(np.where(maze, 1.0, -1.0), fully_connected=corners)
        steps = int(walls.find_costs([source])[0][target]) - 1
        assert page.text("#headline") == f"A path of {steps:,} steps"
        assert json.loads(page.run_command())["distance"] == steps
        assert (page.stage() == RED).all(axis=2).sum() > steps
        page.keep("maze")
        page.click("[value=corners]")
    page.click("#clear")
    assert page.text("#headline") == "1 component"


def test_the_race(page, skerry):
    page.choose("squares.npy", SQUARES)
    lanes = page.race()
    assert set(lanes) == algorithms(skerry, "label", "image")
    first, second, *_ = lanes
    assert lanes[first].endswith("fastest") and lanes[second].endswith("× as long")
    assert page.text("#race-note").startswith(f"{first} won")
    assert f"All {len(lanes)} gave the same labels" in page.text("#race-note")
    assert page.find("#lanes div").size["width"] > 300
    page.keep("race")
    page.enter(mode="equal values that")
    refusal = skerry.label(SQUARES, mode="value", algorithm="merge").problem(422)
    assert page.race()["merge"] == refusal
    page.choose("ring.csv", b"source,target\n1,2\n2,1\n2,3\n")
    page.click("[name=directed]")
    page.click("[value=strong]")
    assert page.text("#headline") == "2 components"
    assert page.race()["contract"].endswith("fastest")


def test_graphs(page, skerry):
    page.press("Network")
    page.keep("network")
    page.choose("pairs.csv", (ROOT / "docs" / "samples" / "pairs.csv").read_bytes())
    page.enter(min_weight="0.8")
    page.look_up("shop-42")
    assert page.texts("#members li") == ["crm-330", "shop-42", "web-90"]
    assert page.selected_row()["first vertex"] == "crm-330"
    page.keep("pairs")
    page.look_up("shop-4")
    assert page.text("#selection") == 'No vertex has the id "shop-4".'
    labels = page.download(page.button("labels"), "pairs-labels.csv").read_text()
    assert len(labels.splitlines()) == 11

    page.choose("it's <b>a.csv", b"source,target\n<i>a,b\nb,c\nd,e\n")
    assert "it's <b>a.csv" in page.text("#subject")
    assert page.rows() == [["0", "3", "<i>a"], ["1", "2", "d"]]
    assert json.loads(page.run_command())["count"] == 2
    page.enter(source="c", target="<i>a")
    assert page.texts("#steps li") == ["c", "b", "<i>a"]
    assert set(page.race()) == algorithms(skerry, "bfs", "graph")
    assert "same distances" in page.text("#race-note")


def test_a_dropped_file_keeps_its_64_bit_ids(page):
    page.browser.execute_script("""
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File(["9007199254740993 9007199254740995\\n"], "big.txt"));
        document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}));""")
    page.settle()
    page.look_up("9007199254740995")
    assert page.rows() == [["0", "2", "9007199254740993"]]
    assert page.texts("#members .wanted") == ["9007199254740995"]


def test_errors_are_words_for_the_page(page, skerry):
    page.choose("squares.npy", SQUARES)
    page.enter(others="<b>bold</b>=1")
    refusal = skerry.label(np.eye(2), **{"<b>bold</b>": 1}).problem(400)
    assert page.text("#error-text") == refusal
    for name, file, cause in ("cut.png", pillow(SQUARES, "PNG")[:-30], "ends"), ("0", b"", "empty"):
        page.choose(name, file)
        assert cause in page.text("#error") and "curl" not in page.text("main")
        assert not page.rows() and not page.stage().any()
    page.keep("error")
    page.choose("empty.npy", np.zeros((0, 4)))
    assert page.text("#headline") == "0 components" and "empty" in page.text("#hint")
    page.press("Spiral")
    assert page.text("#headline") == "3 components" and not page.find("#error").is_displayed()


def test_at_a_phones_width(phone):
    phone.choose("squares.npy", SQUARES)
    phone.keep("phone")
    assert phone.browser.execute_script("return document.documentElement.scrollWidth") == 375
    assert phone.find("#stage").rect["y"] < 500
    phone.click_pixel((15, 20), SQUARES.shape)
    assert phone.selected_row()["size"] == "144" and "144" in phone.text("#caption")
    phone.keep("phone-picked")

    for act, result in ((lambda: phone.enter(threshold="9"), "#stage"),
                        (lambda: phone.click("tbody tr:last-child"), "#stage"),
                        (lambda: phone.enter(source="9,14", target="0,0"), "#error"),
                        (lambda: phone.enter(target="20,25"), "#headline"),
                        (lambda: phone.click("#find"), "#stage")):
        phone.browser.execute_script("scrollTo(0, document.body.scrollHeight)")
        assert not phone.in_sight(result)
        act()
        assert phone.in_sight(result)
    phone.click("[value=shape]")
    assert phone.browser.execute_script("return document.documentElement.scrollWidth") == 375
    assert "axis lengths (px)" in phone.columns_in_sight()
    phone.browser.execute_script("arguments[0].scrollIntoView()", phone.find("#components"))
    phone.keep("phone-shape")


def test_a_daemon_that_stalls_and_restarts(browser, tmp_path):
    with Daemon() as daemon:
        page = Page(browser, daemon.url, tmp_path)
        daemon.process.send_signal(signal.SIGSTOP)
        try:
            page.start_choosing("squares.npy", SQUARES)
            page.wait(page.find("#progress").is_displayed)
            assert (page.text("#headline"), page.text("#subject")) == ("Reading…", "squares.npy")
            assert not page.rows() and not page.stage().any()
            page.keep("working")
            page.click("#cancel")
            assert page.text("#headline") == "No answer" and "cancelled" in page.text("#error")
            page.find("[name=source]").send_keys("9,14")
            page.find("[name=target]").send_keys("20,25\n")
        finally:
            daemon.process.send_signal(signal.SIGCONT)
        page.settle()
        assert (page.text("#headline"), len(page.rows())) == ("A path of 22 steps", 3)
    page.enter(min_size="17")
    assert "No reply" in page.text("#error")
    with Daemon("--listen", f"127.0.0.1:{daemon.port}"):
        page.click("#retry")
        assert (page.text("#headline"), len(page.rows())) == ("A path of 22 steps", 2)
        browser.get("about:blank")


def test_a_race_that_is_cut_short(browser, tmp_path):
    def start_and_hold():
        """Starts a race that the daemon does not answer."""
        daemon.process.send_signal(signal.SIGSTOP)
        page.find("#race").click()
        page.wait(lambda: page.text("#race") == "Stop")

    with Daemon() as daemon:
        page = Page(browser, daemon.url, tmp_path)
        page.choose("pair.csv", b"source,target\n1,2\n")
        page.enter(source="1", target="2")
        lanes = page.race()
        assert f"All {len(lanes)} gave the same" in page.text("#race-note")
        try:
            start_and_hold()
            page.race()  # the button now says Stop
        finally:
            daemon.process.send_signal(signal.SIGCONT)
        assert page.text("#race-note") == "Stopped before any had finished."

        # The list of algorithms arrives, and then one lane finds no daemon.
        browser.execute_cdp_cmd("Network.enable", {})
        browser.execute_cdp_cmd("Network.setBlockedURLs", {"urls": [f"*={sorted(lanes)[0]}&*"]})
        try:
            assert page.race()[sorted(lanes)[0]] == "stopped"
        finally:
            browser.execute_cdp_cmd("Network.setBlockedURLs", {"urls": []})
            browser.execute_cdp_cmd("Network.disable", {})
        assert page.text("#race-note").startswith("Stopped")
        assert "No reply" in page.text("#error")
        assert page.find("#retry").is_displayed()
    with Daemon("--listen", f"127.0.0.1:{daemon.port}", "--token", "open-sesame"):
        page.race()
        assert page.text("#race-note").startswith("Stopped")
        page.find("#token").send_keys("open-sesame\n")
        page.wait(lambda: f"All {len(lanes)} gave the same" in page.text("#race-note"))
        assert not page.text("#error")
        browser.get("about:blank")


def test_it_asks_for_the_token(browser, tmp_path):
    with Daemon("--token", "open-sesame") as daemon:
        page = Page(browser, daemon.url, tmp_path)
        assert "Enter the token" in page.text("#error") and "Bearer" not in page.text("main")
        page.find("#token").send_keys("guess\n")
        page.wait(lambda: "did not accept" in page.text("#error"))
        page.keep("token")
        page.find("#token").clear()
        page.find("#token").send_keys("open-sesame\n")
        page.wait(lambda: "components" in page.text("#headline"))
        assert not page.find("#token-form").is_displayed()
        assert "$SKERRY_TOKEN" in page.text("#curl") and "open-sesame" not in page.text("#curl")
        browser.get("about:blank")
