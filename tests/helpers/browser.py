"""A served database, and its page in a headless browser."""

import json
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager
from http.client import HTTPConnection
from urllib.parse import parse_qs, urlencode, urlsplit

import pytest
from selenium import webdriver
from selenium.common.exceptions import TimeoutException
from selenium.webdriver import ActionChains
from selenium.webdriver.support.ui import Select, WebDriverWait

MARKUP = "<img src=x onerror=document.title=1><b>bold</b>"

# From then on, each request to a route in `held` waits for `release()`, and one to a route in `failing` fails.
_NETWORK = """
if (!window.held) {
    const [usualFetch, waiting] = [fetch, []];
    Object.assign(window, { waiting, release: () => { held = []; waiting.splice(0).forEach((go) => go()); } });
    window.fetch = async (url, options) => {
        const route = url.match(/api\\/(\\w+)/)[1];
        if (failing.includes(route)) throw new TypeError("no network");
        const reply = await usualFetch(url, { ...options, signal: null });
        if (held.includes(route)) await new Promise((resolve) => waiting.push(resolve));
        return reply;
    };
}
[window.held, window.failing] = arguments;
"""


@contextmanager
def serving(folder, *options):
    command = [sys.executable, "-m", "pgnlake", "serve", folder, "--port", "0", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server.stdout.readline().split()[-3]
        finally:
            server.send_signal(signal.SIGINT)
    assert server.returncode == 130


def get(address, path, method="GET", headers=None, body=None, **query):
    connection = HTTPConnection(urlsplit(address).netloc, timeout=30)
    connection.request(method, f"{path}?{urlencode(query)}", body and body.encode(), headers or {})
    reply = connection.getresponse()
    text = reply.read().decode()
    connection.close()
    return reply.status, json.loads(text) if "json" in reply.headers["content-type"] else text


def start_chromium():
    program, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not (program and driver):
        pytest.skip("needs Chromium: apt install chromium chromium-driver")
    options = webdriver.ChromeOptions()
    options.binary_location = program
    for flag in ("headless", "no-sandbox", "disable-dev-shm-usage", "disable-background-networking"):
        options.add_argument(f"--{flag}")
    options.add_argument("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")  # the page must work offline
    return webdriver.Chrome(options, webdriver.ChromeService(driver))


def start_firefox():
    program, driver = shutil.which("firefox-esr") or shutil.which("firefox"), shutil.which("geckodriver")
    if not (program and driver):
        pytest.skip("needs Firefox and geckodriver")
    options = webdriver.FirefoxOptions()
    options.binary_location = program
    options.add_argument("--headless")
    options.set_preference("network.dns.disabled", True)  # the page must work offline
    return webdriver.Firefox(options, webdriver.FirefoxService(driver))


@contextmanager
def page_in(chromium, address):
    """The page may write no error to the console."""
    page = Page(chromium, address)
    page.resize(1280, 900)
    yield page
    chromium.get("about:blank")
    assert [entry["message"] for entry in chromium.get_log("browser") if entry["source"] != "network"] == []


class Page:
    def __init__(self, driver, address):
        self.driver = driver
        self.address = address

    def open(self, **state):
        self.driver.get(f"{self.address}?{urlencode(state)}")
        self.settle()

    def settle(self):
        self.wait(lambda: self.texts("#database") != [""] and not self.values('[aria-busy="true"]', "id"))

    def resize(self, width, height):
        metrics = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)

    def run(self, script, *arguments):
        return self.driver.execute_script(script, *arguments)

    def find(self, selector):
        return self.driver.find_element("css selector", selector)

    def texts(self, selector):
        """Of the elements that are shown."""
        script = """return [...document.querySelectorAll(arguments[0])]
            .filter((node) => node.checkVisibility()).map((node) => node.textContent.replace(/\\s+/g, " ").trim())"""
        return self.run(script, selector)

    def values(self, selector, attribute):
        script = "return [...document.querySelectorAll(arguments[0])].map((node) => node.getAttribute(arguments[1]))"
        return self.run(script, selector, attribute)

    def place(self, name):
        return self.find(f'[data-place="{name}"]')

    def move(self, *moves):
        for move in moves:
            self.place(move[:2]).click()
            self.place(move[2:]).click()

    def press(self, *keys):
        ActionChains(self.driver).send_keys(*keys).perform()

    def paste(self, text):
        self.run("arguments[0].value = arguments[1]", self.find("#pasted"), text)
        self.find("#paste button").click()

    def field(self, name):
        self.run("document.getElementById('filters').open = true")
        return self.find(f'[name="{name}"]')

    def choose(self, name, text):
        Select(self.field(name)).select_by_visible_text(text)

    def network(self, *, held=(), failing=()):
        self.run(_NETWORK, list(held), list(failing))

    def wait(self, condition):
        WebDriverWait(self.driver, 20, 0.02).until(lambda driver: condition())

    def comes_to(self, read, expected):
        try:
            self.wait(lambda: read() == expected)
        except TimeoutException:
            assert read() == expected

    def shows(self, selector, *texts):
        self.comes_to(lambda: self.texts(selector), list(texts))

    def has_state(self, **state):
        self.comes_to(lambda: self.state, state)

    @property
    def fen(self):
        return self.find("#board").get_attribute("data-fen")

    @property
    def state(self):
        return {name: values[0] for name, values in parse_qs(urlsplit(self.driver.current_url).query).items()}
