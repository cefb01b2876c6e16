"""A real app process, and the steps that browser tests share."""

import os
import socket
import subprocess
import sys
import time
from urllib.error import URLError
from urllib.request import ProxyHandler, build_opener

from tests.support.tools import ROOT

TIMEOUT_SECONDS = 90
LAPTOP = {"width": 1280, "height": 800}
# Everything that Streamlit's Markdown acts on. The fixtures refuse a request for these images.
HOSTILE = (
    "![a](http://127.0.0.1:9/a.png) <img src=//127.0.0.1:9/b> *b* `c` $x$ :red[d] :smile: "
    ":material/home: :streamlit: www.a.test me@a.test a -> b &amp; \\ [e](f)"
)

# Notes whether the page awaits an answer to a rerun (field 11 of Streamlit's BackMsg).
WATCH_SOCKET = """
const send = WebSocket.prototype.send;
WebSocket.prototype.send = function (data) {
  if (data[0] === 0x5a) window.awaitsServer = true;
  this.onheard ??= () => { window.awaitsServer = false; };
  this.addEventListener("message", this.onheard);
  return send.call(this, data);
};
"""
_IDLE = """() => {
  const idle = !window.awaitsServer
    && document.querySelector(
      "[data-test-script-state=notRunning][data-test-connection-state=CONNECTED]")
    && !document.querySelector("[data-stale=true], [data-testid=stSkeleton]");
  window.idleSince = idle ? window.idleSince ?? performance.now() : null;
  return idle && performance.now() - window.idleSince > 250;
}"""


class App:
    """`evalgate app` in its own process. It keeps its port across a restart."""

    def __init__(self, env, folder, command=None):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        self.env = {**os.environ, "PYTHONPATH": str(ROOT), **env}
        self.log = folder / "app.log"
        self.command = command or [
            sys.executable,
            "-m",
            "evalgate_core",
            "app",
            "--no-browser",
            "--port",
        ]
        self.start()

    def start(self):
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(
                [*self.command, str(self.port)],
                env=self.env,
                cwd=self.log.parent,
                stdout=log,
                stderr=log,
            )
        base = f"{self.url}/{self.env.get('STREAMLIT_SERVER_BASE_URL_PATH', '')}".rstrip("/")
        deadline = time.monotonic() + TIMEOUT_SECONDS
        while self.process.poll() is None and time.monotonic() < deadline:
            try:
                build_opener(ProxyHandler({})).open(f"{base}/_stcore/health", timeout=5).close()
                return
            except (URLError, OSError):
                time.sleep(0.1)
        self.kill()
        raise AssertionError(f"The app did not start:\n{self.log.read_text()}")

    def stop(self):
        self.process.terminate()
        try:
            self.process.wait(30)
        finally:
            self.kill()

    def kill(self):
        self.process.kill()
        self.process.wait()

    def restart(self):
        """As after a crash. Sign-ins do not outlive the process, so sign in again."""
        self.kill()
        self.start()


def settle(page):
    """Waits until Streamlit has answered and drawn."""
    page.evaluate("window.idleSince = null")
    page.wait_for_function(_IDLE, polling=25)


def visit(page, path):
    """Loads a path such as `/report?run=ID` afresh, as a deep link does."""
    page.goto(path)
    settle(page)


def navigate(page, name):
    """Switches page through the sidebar."""
    page.get_by_test_id("stSidebarNav").get_by_role("link", name=name).click()
    settle(page)


def click(page, name):
    """Clicks the button whose label, after any icon, is `name`."""
    page.get_by_role("button").filter(
        has=page.get_by_text(name, exact=True), visible=True
    ).last.click()
    settle(page)


def field(page, label):
    return page.get_by_label(label, exact=True).filter(visible=True)


def fill(page, label, text):
    field(page, label).fill(text)
    field(page, label).blur()
    settle(page)


def choose(page, label, option):
    """Picks an option of a select box or a multiselect."""
    box = page.get_by_role("combobox", name=label)
    box.scroll_into_view_if_needed()
    settle(page)  # A scroll that is still under way would close the list.
    box.click()
    page.get_by_role("option", name=option, exact=True).click()
    page.keyboard.press("Tab")
    settle(page)


def sign_in(page, email, password=None):
    """Fills in the landing page, and waits until a refresh would stay signed in."""
    from tests.support.store_fixtures import PASSWORD  # Pytest must be the first to import it.

    field(page, "Email").fill(email)
    field(page, "Password").fill(password or PASSWORD)
    with page.expect_response("**/api/sign-in"):
        page.get_by_role("button", name="Sign in", exact=True).click()
    settle(page)


def select_row(page, row, table=0):
    """Ticks a row of a dataframe, which is drawn on a canvas. Rows count from 0."""
    grid = page.get_by_test_id("stDataFrame").nth(table)
    grid.scroll_into_view_if_needed()
    box = grid.bounding_box()
    page.mouse.click(box["x"] + 16, box["y"] + 33 * (row + 1.5), delay=50)
    page.wait_for_timeout(300)  # The grid holds a selection back briefly before it sends it.
    settle(page)


def alert(page, text):
    """The message, in the page or in a toast, that holds the text."""
    return page.locator("[data-testid=stAlert], [data-testid=stToast]").filter(has_text=text).first
