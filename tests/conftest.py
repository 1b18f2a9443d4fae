import io
import logging
import os
import shutil
import signal
import sys
import warnings
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import settings

from hypotaxis.cli.main import main

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@dataclass
class Finished:
    code: int
    out: str
    err: str


@pytest.fixture
def examples():
    return Path(__file__).parents[1] / "examples"


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Writes a file in a fresh working folder."""
    monkeypatch.chdir(tmp_path)

    def write(name, content, encoding="utf-8"):
        path = Path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return path

    return write


@pytest.fixture
def run(write, monkeypatch, capfd):
    """Runs the command line in this process."""

    for key, value in {"handlers": [], "propagate": True, "level": 0}.items():  # which `main` sets
        monkeypatch.setattr(logging.getLogger("hypotaxis"), key, value)

    def run(*arguments, stdin=""):
        monkeypatch.setattr(sys, "argv", ["hypotaxis", *map(str, arguments)])
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        monkeypatch.setattr("hypotaxis.cli.main.stop_workers", lambda: None)  # the next test uses them again
        monkeypatch.setattr(signal, "signal", lambda *_: None)
        with warnings.catch_warnings(action="default"), pytest.raises(SystemExit) as ended:
            main()
        return Finished(ended.value.code, *capfd.readouterr())

    return run


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import sync_playwright

    path = shutil.which("chromium") or shutil.which("google-chrome")
    if not path:
        pytest.skip("needs chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-background-networking"])


@pytest.fixture
def visit(browser):
    """Opens a page without a network. An error, a dialog or a request for anything else fails the test."""
    page = browser.new_page(offline=True, viewport={"width": 1280, "height": 800})
    troubles = []
    page.set_default_timeout(10_000)
    page.on("pageerror", lambda error: troubles.append(error))
    page.on("dialog", lambda dialog: troubles.append(dialog.message))
    page.on("console", lambda message: troubles.append(message.text))
    page.on("request", lambda request: request.is_navigation_request() or troubles.append(request.url))

    def visit(path):
        page.goto(Path(path).absolute().as_uri())
        page.wait_for_selector("[aria-busy]", state="detached")
        return page

    yield visit
    page.close()
    assert not troubles


def _find_program(*names):
    return next(filter(None, map(shutil.which, names)), None) or pytest.skip(f"needs {names[0]} on the PATH")


def _start_chromium(downloads):
    from selenium import webdriver

    options = webdriver.ChromeOptions()
    options.binary_location = _find_program("chromium", "google-chrome")
    options.add_argument("--headless")
    options.add_argument("--disable-background-networking")
    options.add_argument("--disable-component-update")
    options.add_argument("--disable-dev-shm-usage")
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.add_argument("--no-sandbox")  # without which it does not start as root
    preferences = {
        "download.default_directory": str(downloads),
        "profile.default_content_setting_values.automatic_downloads": 1,
    }
    options.add_experimental_option("prefs", preferences)
    return webdriver.Chrome(options, webdriver.ChromeService(_find_program("chromedriver")))


def _start_firefox(downloads):
    from selenium import webdriver

    options = webdriver.FirefoxOptions()
    options.binary_location = _find_program("firefox-esr", "firefox")
    options.add_argument("--headless")
    options.set_preference("browser.download.folderList", 2)  # the folder that is named below
    options.set_preference("browser.download.dir", str(downloads))
    options.set_preference("browser.download.alwaysOpenPanel", False)
    return webdriver.Firefox(options, webdriver.FirefoxService(_find_program("geckodriver")))


@pytest.fixture(scope="module", params=[_start_chromium, _start_firefox], ids=["chromium", "firefox"])
def driver(request, tmp_path_factory):
    """Selenium's driver of each browser in turn, since Playwright cannot drive a stock Firefox.

    It saves files in the folder `driver.downloads`.
    """
    downloads = tmp_path_factory.mktemp("downloads")
    with request.param(downloads) as driver:
        driver.downloads = downloads
        driver.set_window_size(1280, 900)
        yield driver
