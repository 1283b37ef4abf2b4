"""A mouse, a keyboard and eyes, in Chromium through Playwright or in any browser by WebDriver."""

import shutil
from contextlib import contextmanager

import pytest

from support.browser import LAPTOP


class PlaywrightScreen:
    def __init__(self, page):
        self.run = page.evaluate
        self.move, self.down, self.up = page.mouse.move, page.mouse.down, page.mouse.up
        self.key_down, self.key_up = page.keyboard.down, page.keyboard.up


class WebDriverScreen:
    def __init__(self, driver):
        self.driver = driver

    def run(self, function, argument=None):
        return self.driver.execute_script(f"return ({function})(arguments[0])", argument)

    def move(self, x, y):
        self._point({"type": "pointerMove", "x": round(x), "y": round(y), "duration": 0})

    def down(self):
        self._point({"type": "pointerDown", "button": 0})

    def up(self):
        self._point({"type": "pointerUp", "button": 0})

    def key_down(self, key):
        self._act({"type": "key", "id": "keys"}, {"type": "keyDown", "value": _KEYS.get(key, key)})

    def key_up(self, key):
        self._act({"type": "key", "id": "keys"}, {"type": "keyUp", "value": _KEYS.get(key, key)})

    def _point(self, action):
        mouse = {"type": "pointer", "id": "mouse", "parameters": {"pointerType": "mouse"}}
        self._act(mouse, action)

    def _act(self, device, action):
        self.driver.execute("actions", {"actions": [device | {"actions": [action]}]})


_KEYS = {
    "Space": " ",
    "Enter": "\ue007",
    "ArrowLeft": "\ue012",
    "ArrowRight": "\ue014",
    "ArrowDown": "\ue015",
}


def _program(name):
    return shutil.which(name) or pytest.skip(f"{name} is not on PATH; see .ci/browsers.sh")


@contextmanager
def other_browser(name, url):
    """Firefox, or WebKitGTK, which needs a display."""
    webdriver = pytest.importorskip("selenium.webdriver")
    if name == "firefox":
        options = webdriver.FirefoxOptions()
        options.binary_location = _program("firefox-esr")
        options.add_argument("-headless")
        driver = webdriver.Firefox(options, webdriver.FirefoxService(_program("geckodriver")))
    else:
        service = webdriver.WebKitGTKService(_program("WebKitWebDriver"))
        driver = webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service)
    with driver:
        driver.set_window_size(LAPTOP["width"], LAPTOP["height"] + 100)
        driver.get(url)
        yield WebDriverScreen(driver)
