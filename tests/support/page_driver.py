"""Works the page in a browser, as a user would. SKERRY_SCREENSHOTS names a folder for pictures."""

import base64
import io
import os
import subprocess
from pathlib import Path

import numpy as np
from PIL import Image
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.ui import WebDriverWait

from daemon import npy

SQUARES = np.zeros((30, 40), np.uint8)  # of 16, 144 and 36 pixels
SQUARES[2:6, 2:6] = SQUARES[9:21, 14:26] = SQUARES[22:28, 32:38] = 255
WHITE = [255] * 3
RED = (255, 45, 64, 255)  # of a path


def mask_of(path):
    return np.asarray(Image.open(path).convert("L")) > 0


class Page:
    def __init__(self, browser, url, folder):
        self.browser, self.folder = browser, folder
        if browser.current_url != url + "/":  # a new file resets the page, and sooner than a load
            browser.get(url)
        browser.execute_script("scrollTo(0, 0)")
        browser.execute_cdp_cmd("Browser.setDownloadBehavior",
                                {"behavior": "allow", "downloadPath": str(folder)})
        self.settle()

    def find(self, selector):
        return self.browser.find_element("css selector", selector)

    def text(self, selector):
        return self.find(selector).text

    def value(self, name):
        return self.find(f"[name={name}]").get_property("value")

    def texts(self, selector):
        return self.browser.execute_script(
            "return [...document.querySelectorAll(arguments[0])].map(e => e.textContent)", selector)

    def rows(self, selector="tbody tr"):
        return self.browser.execute_script(
            "return [...document.querySelectorAll(arguments[0])]"
            ".map(row => [...row.children].map(cell => cell.textContent))", selector)

    def selected_row(self):
        row, = self.rows("tr[aria-current=true]")
        return dict(zip(self.texts("th"), row))

    def marked(self):
        """The names of the controls that an error points to."""
        return self.browser.execute_script(
            "return [...document.querySelectorAll('.needed [name]')].map(e => e.name)")

    def in_sight(self, selector):
        return self.browser.execute_script("""
            const {top, bottom} = arguments[0].getBoundingClientRect();
            return top >= 0 && bottom <= innerHeight && top < bottom""", self.find(selector))

    def columns_in_sight(self):
        return self.browser.execute_script("""
            const cells = [...document.querySelectorAll("th")];
            const box = e => e.getBoundingClientRect();
            const left = box(cells[0]).right - 1, right = box(cells[0].closest("div")).right + 1;
            return cells.filter(cell => box(cell).left >= left && box(cell).right <= right)
                        .map(cell => cell.textContent)""")

    def wait(self, condition):
        WebDriverWait(self.browser, 60, 0.02).until(lambda _: condition())

    def settle(self):
        self.wait(lambda: self.find("#view").get_attribute("aria-busy") == "false")

    def click(self, selector):
        self.find(selector).click()
        self.settle()

    def button(self, start):
        return self.browser.find_element("xpath", f"//button[starts-with(., '{start}')]")

    def press(self, start):
        self.button(start).click()
        self.settle()

    def start_choosing(self, name, content):
        path = self.folder / name
        path.write_bytes(npy(content) if isinstance(content, np.ndarray) else content)
        self.find("#file").send_keys(str(path))

    def choose(self, name, content):
        self.start_choosing(name, content)
        self.settle()

    def type(self, name, keys):
        """Types over what a field holds."""
        self.find(f"[name={name}]").send_keys(Keys.CONTROL, "a", Keys.NULL, Keys.DELETE, keys)

    def enter(self, **fields):
        for name, value in fields.items():
            self.type(name, value + "\n")
        self.settle()

    def look_up(self, text):
        self.find("#wanted").clear()
        self.find("#wanted").send_keys(text + "\n")

    def download(self, control, name):
        path = self.folder / name
        path.unlink(missing_ok=True)
        control.click()
        self.wait(lambda: path.exists() and path.stat().st_size or self.text("#error"))
        assert not self.text("#error")
        return path

    def saved_sample(self):
        return self.download(self.find("#save"), self.find("#save").get_attribute("download"))

    def run_command(self):
        return subprocess.run(self.text("#curl"), shell=True, cwd=self.folder, check=True,
                              capture_output=True).stdout

    def stage(self):
        url = self.browser.execute_script("return arguments[0].toDataURL()", self.find("#stage"))
        return np.asarray(Image.open(io.BytesIO(base64.b64decode(url.split(",")[1]))))

    def picture(self, shape):
        """The colour at each pixel's middle, for an image that is shown whole."""
        stage = self.stage()
        scale = min(np.divide(stage.shape[:2], shape))
        rows, columns = (((np.arange(length) + 0.5 - length / 2) * scale + side / 2).astype(int)
                         for length, side in zip(shape, stage.shape))
        return stage[np.ix_(rows, columns)][..., :3]

    def click_pixel(self, point, shape):
        stage = self.find("#stage")
        self.browser.execute_script("arguments[0].scrollIntoView({block: 'center'})", stage)
        scale = min(stage.size["height"] / shape[0], stage.size["width"] / shape[1])
        y, x = (round((at + 0.5 - length / 2) * scale) for at, length in zip(point, shape))
        ActionChains(self.browser, 0).move_to_element_with_offset(stage, x, y).click().perform()
        self.settle()

    def race(self):
        """What is said of each algorithm, in the order of their places."""
        self.find("#race").click()
        self.wait(lambda: self.text("#race") != "Stop")
        return {lane[0]: lane[1] for lane in self.rows("#lanes li")}

    def keep(self, name):
        if folder := os.environ.get("SKERRY_SCREENSHOTS"):
            self.browser.save_screenshot(str(Path(folder) / f"{name}.png"))
