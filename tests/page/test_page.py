"""The page in headless Chromium. SKERRY_SCREENSHOTS names a folder to keep pictures of it in."""

import base64
import io
import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from scipy import ndimage
from skimage.graph import MCP

from daemon import Daemon

webdriver = pytest.importorskip("selenium.webdriver")
Service = pytest.importorskip("selenium.webdriver.chrome.service").Service
WebDriverWait = pytest.importorskip("selenium.webdriver.support.ui").WebDriverWait


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    chromium, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not chromium or not driver:
        pytest.skip("chromium and chromedriver are not on PATH")
    options = webdriver.ChromeOptions()
    options.binary_location = chromium
    for flag in ("headless", "disable-gpu", "disable-quic", "no-first-run", "disable-sync",
                 "disable-background-networking", "disable-component-update",
                 "disable-dev-shm-usage", "window-size=1360,960",
                 f"user-data-dir={tmp_path_factory.mktemp('profile')}"):
        options.add_argument("--" + flag)
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with webdriver.Chrome(service=Service(driver), options=options) as browser:
        yield browser


class Page:
    def __init__(self, browser, url):
        self.browser = browser
        browser.get(url)
        self.settle()

    def find(self, selector):
        return self.browser.find_element("css selector", selector)

    def text(self, selector):
        return self.find(selector).text

    def wait(self, condition):
        WebDriverWait(self.browser, 120, 0.05).until(lambda _: condition())

    def settle(self):
        self.wait(lambda: self.find("#view").get_attribute("aria-busy") == "false")

    def rows(self, table):
        return self.browser.execute_script(
            "return [...arguments[0].rows].slice(1).map(r => [...r.cells].map(c => c.textContent))",
            self.find(table))

    def sample(self, name):
        self.browser.find_element("xpath", f"//button[.='{name}']").click()
        self.settle()

    def choose(self, path):
        self.find("#file").send_keys(str(path))
        self.settle()

    def enter(self, **fields):
        for name, value in fields.items():
            self.find(f"[name={name}]").send_keys(value + "\n")
        self.settle()

    def saved_sample(self, folder):
        self.browser.execute_cdp_cmd("Browser.setDownloadBehavior",
                                     {"behavior": "allow", "downloadPath": str(folder)})
        path = folder / self.find("#save").get_attribute("download")
        self.find("#save").click()
        self.wait(lambda: path.exists() and path.stat().st_size)
        return path

    def picture(self):
        url = self.browser.execute_script("return arguments[0].toDataURL()", self.find("#picture"))
        return np.asarray(Image.open(io.BytesIO(base64.b64decode(url.split(",")[1]))))[..., :3]

    def click_pixel(self, point, shape):
        stage = self.find("#stage")
        scale = min(stage.size["height"] / shape[0], stage.size["width"] / shape[1])
        y, x = (round((at + 0.5 - length / 2) * scale) for at, length in zip(point, shape))
        actions = webdriver.ActionChains(self.browser, duration=0)
        actions.move_to_element_with_offset(stage, x, y).click().perform()
        self.settle()

    def race(self):
        self.find("#race").click()
        self.wait(lambda: self.text("#race") != "Stop")
        return self.rows("#race-table")

    def keep(self, name):
        if folder := os.environ.get("SKERRY_SCREENSHOTS"):
            self.browser.save_screenshot(str(Path(folder) / f"{name}.png"))


@pytest.fixture
def page(browser, skerry):
    yield Page(browser, skerry.url)
    # Script errors and breaches of the content security policy. Refusals are logged as "network".
    assert [entry for entry in browser.get_log("browser")
            if entry["level"] == "SEVERE" and entry["source"] != "network"] == []


def mask_of(path):
    return np.asarray(Image.open(path).convert("L")) > 0


def algorithms(skerry, route, kind):
    return {algorithm["name"] for algorithm in skerry.get("/algorithms").json()["algorithms"]
            if route in algorithm["route"] and kind in algorithm["input"]}


def test_it_opens_on_a_labelled_sample(page, skerry, tmp_path):
    labels, count = ndimage.label(mask_of(page.saved_sample(tmp_path)))
    sizes = np.bincount(labels.ravel())[1:]
    assert page.text("#headline") == f"{count} components"
    assert page.rows("#stats")[0][:2] == [str(sizes.argmax() + 1), f"{sizes.max():,}"]
    assert "compute" in page.text("#timing-legend")
    assert skerry.get("/info").json()["device"] in page.text("#device")
    colours = page.picture()[labels > 0].astype(np.int64) @ [1 << 16, 1 << 8, 1]
    assert len(np.unique(colours)) > count // 2

    subprocess.run(page.text("#curl"), shell=True, cwd=tmp_path, check=True, capture_output=True)
    assert np.array_equal(Image.open(tmp_path / "labels.png").convert("RGB"), page.picture())

    page.keep("cells")


def test_the_race(page, skerry, tmp_path):
    mask = np.random.default_rng(0).random((30, 40)) < 0.5
    np.save(tmp_path / "mask.npy", mask)
    page.choose(tmp_path / "mask.npy")
    lanes = page.race()
    assert {lane[0] for lane in lanes} == algorithms(skerry, "label", "image")
    assert {lane[1] for lane in lanes} == {str(ndimage.label(mask)[1])}
    assert int(next(lane[2] for lane in lanes if lane[0] == "propagate")) > 1


def test_two_clicks_solve_the_maze(page, tmp_path):
    page.sample("Maze")
    maze = mask_of(page.saved_sample(tmp_path))
    page.click_pixel((2, 200), maze.shape)  # a wall
    page.click_pixel((10, 10), maze.shape)
    assert "background" in page.text("#error")

    ends = [(10, 10), (maze.shape[0] - 11, maze.shape[1] - 11)]
    for end in ends:
        page.click_pixel(end, maze.shape)
    source, target = (tuple(map(int, page.find(f"[name={name}]").get_property("value").split(",")))
                      for name in ("source", "target"))
    assert np.abs(np.subtract([source, target], ends)).max() <= 1
    costs, _ = MCP(np.where(maze, 1.0, -1.0), fully_connected=False).find_costs([source])
    assert page.text("#headline") == f"A path of {int(costs[target]) - 1:,} steps"
    assert len(page.find("polyline").get_attribute("points").split()) == costs[target]
    page.keep("maze")
    page.find("#clear").click()
    page.settle()
    assert page.text("#headline") == "1 component"


def test_options_apply(page, tmp_path):
    page.sample("Noise")
    mask = mask_of(page.saved_sample(tmp_path))
    page.keep("noise")
    page.find("[name=connectivity] option[value=corners]").click()
    page.enter(min_size="9")
    sizes = np.bincount(ndimage.label(mask, np.ones((3, 3)))[0].ravel())[1:]
    assert page.text("#headline") == f"{(sizes >= 9).sum():,} components"
    assert "connectivity=8&min_size=9" in page.text("#curl")
    page.sample("Spiral")
    assert page.text("#headline") == "3 components"
    page.keep("spiral")


def test_graphs(page, skerry, tmp_path):
    page.sample("Network")
    assert page.picture().any()
    lanes = page.race()
    assert {lane[0] for lane in lanes} == algorithms(skerry, "label", "graph")
    page.keep("network")

    path = tmp_path / "it's <b>a.csv"
    path.write_text("source,target\n<i>a,b\nb,c\nd,e\n")
    page.choose(path)
    assert path.name in page.text("#subject")
    assert page.rows("#stats") == [["0", "3", "<i>a"], ["1", "2", "d"]]
    printed = subprocess.run(page.text("#curl"), shell=True, cwd=tmp_path, capture_output=True)
    assert b'"count":2' in printed.stdout
    page.enter(source="c", target="<i>a")
    assert page.text("#hint") == "c → b → <i>a"
    assert {tuple(lane[:2]) for lane in page.race()} == \
        {(name, "2") for name in algorithms(skerry, "bfs", "graph")}


def test_a_dropped_file_keeps_its_64_bit_ids(page):
    page.browser.execute_script("""
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File(["9007199254740993 9007199254740995\\n"], "big.txt"));
        document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}));""")
    page.settle()
    assert page.rows("#stats") == [["0", "2", "9007199254740993"]]


def test_a_volume(page, tmp_path):
    volume = np.random.default_rng(0).random((6, 30, 40)) < 0.1
    np.save(tmp_path / "volume.npy", volume)
    page.choose(tmp_path / "volume.npy")
    page.find("[name=connectivity] option[value=corners]").click()
    page.settle()
    assert page.text("#headline") == f"{ndimage.label(volume, np.ones((3, 3, 3)))[1]} components"
    assert ["playne", "cannot take this request"] in page.race()
    page.keep("volume")


def test_errors_are_shown_as_text(page, skerry):
    page.enter(others="<b>bold</b>=1")
    assert page.text("#error") == skerry.label(np.eye(2), **{"<b>bold</b>": 1}).problem(400)
    page.keep("error")
    page.sample("Maze")
    assert not page.find("#error").is_displayed()


def test_it_asks_for_the_token(browser):
    with Daemon("--token", "open-sesame") as daemon:
        page = Page(browser, daemon.url)
        page.find("#token").send_keys("guess\n")
        page.wait(lambda: "did not accept" in page.text("#token-note"))
        page.keep("token")
        page.find("#token").clear()
        page.find("#token").send_keys("open-sesame\n")
        page.wait(lambda: "components" in page.text("#headline"))
        assert not page.find("#token-form").is_displayed()
        assert "$SKERRY_TOKEN" in page.text("#curl") and "open-sesame" not in page.text("#curl")
        browser.get("about:blank")
