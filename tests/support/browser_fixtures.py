"""Chromium on a real app. A test fails if a page asks another origin for anything, or crashes."""

import re
import shutil
from urllib.parse import urlsplit

import pytest

from tests.support.browser import TIMEOUT_SECONDS, WATCH_SOCKET, App, sign_in, visit
from tests.support.tools import missing

# Keeps Chromium from calling its maker.
_FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import expect, sync_playwright

    names = ("chromium", "chromium-browser", "google-chrome")
    program = next(filter(None, map(shutil.which, names)), None) or missing("Chromium")
    expect.set_options(timeout=TIMEOUT_SECONDS * 1000 / 3)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=_FLAGS)


@pytest.fixture(scope="session")
def app(embedded_settings, tmp_path_factory):
    """The app that tests share, on the database of the `session` fixture."""
    running = App({"EVALGATE_HOME": str(embedded_settings.home)}, tmp_path_factory.mktemp("app"))
    yield running
    running.stop()


@pytest.fixture
def start_app(embedded_settings, tmp_path_factory):
    """`start_app(EVALGATE_MODEL_URL=...)` is an app of the test's own, on that same database."""
    started = []

    def start(command=None, **env):
        env = {"EVALGATE_HOME": str(embedded_settings.home), **env}
        started.append(App(env, tmp_path_factory.mktemp("app"), command))
        return started[-1]

    yield start
    for running in started:
        running.stop()


@pytest.fixture
def open_page(browser):
    """`open_page(app, session, "/run")` is a new browser, signed in unless `session` is None.

    Further arguments are Playwright's, such as `color_scheme` and `timezone_id`.
    """
    contexts, logs, foreign = [], {}, []

    def open_(app, session=None, path="/", **options):
        def refuse(route):
            foreign.append(route.request.url)
            route.abort()

        # The app's content policy is its second defence. Without it, a test sees the first fail.
        options = {"viewport": {"width": 1440, "height": 1000}, "bypass_csp": True, **options}
        context = browser.new_context(base_url=app.url, **options)
        contexts.append(context)
        logs.setdefault(app.log, app.log.stat().st_size)
        context.set_default_timeout(TIMEOUT_SECONDS * 1000)
        context.add_init_script(WATCH_SOCKET)
        context.route(re.compile(rf"^https?://(?!{re.escape(urlsplit(app.url).netloc)}/)"), refuse)
        page = context.new_page()
        visit(page, path)
        if session:
            sign_in(page, session.email)
        return page

    yield open_
    for context in contexts:
        context.close()
    assert not foreign, "A page asked another origin for something"
    for log, start in logs.items():
        written = log.read_bytes()[start:].decode(errors="replace")
        assert "Uncaught app execution" not in written, written


@pytest.fixture
def page(open_page, app, session):
    """Home, signed in to the account of the `session` fixture."""
    return open_page(app, session)
