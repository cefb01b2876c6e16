"""Every page and filter in Chromium, on the demo and on a large project; then 20 users at once.

Filling the large project takes a few minutes and about 3 GB. `--runs 10` makes a smaller one.
"""

import argparse
import re
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from statistics import median
from urllib.parse import urlsplit

from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks import crowd, projects, workload
from benchmarks.steps import KEEP_THEIR_FILTERS, STEPS, Step
from benchmarks.timing import Timing, print_table, side_by_side
from evalgate_core.demo.story import load_demo
from evalgate_core.settings import Settings
from evalgate_core.store import accounts
from evalgate_core.store.session import Session
from tests.support.browser import WATCH_SOCKET, App, click, navigate, settle, sign_in, visit
from tests.support.store_fixtures import new_account

EMPTY_APP = """
import streamlit as st
def one(): st.title("One")
def two(): st.title("Two")
st.navigation([st.Page(one, title="One"), st.Page(two, title="Two")]).run()
"""

# An action lasts from the user's last press until the page last changed, charts included.
# A table adds its text for screen readers inside its canvas some 0.3 s after it is drawn, unseen.
STOPWATCH = """
for (const type of ["pointerup", "keydown"])
  addEventListener(type, event => { window.acted = event.timeStamp; }, true);
const sendUntimed = WebSocket.prototype.send;
WebSocket.prototype.send = function (data) {
  window.asked = performance.now();
  return sendUntimed.call(this, data);
};
new MutationObserver(changes => {
  if (changes.some(({target}) => !target.closest?.("canvas"))) window.changed = performance.now();
}).observe(document, {subtree: true, childList: true, attributeFilter: ["data-test-script-state"]});
"""
_AT_REST = "performance.now() - window.changed > 300"
_FAILURE = "[data-testid=stException], button:has-text('Try again')"


def open_page(browser: Browser, app: App, session: Session | None) -> Page:
    context = browser.new_context(base_url=app.url, viewport={"width": 1440, "height": 1000})
    context.set_default_timeout(90_000)
    context.add_init_script(WATCH_SOCKET + STOPWATCH)
    page = context.new_page()
    visit(page, "/")
    if session:
        sign_in(page, session.email)
    return page


def time_step(page: Page, step: Step) -> Timing:
    if step.start in KEEP_THEIR_FILTERS:
        visit(page, f"/{step.start.lower()}")
    else:
        if urlsplit(page.url).query:  # A link to the page that is open would keep its filters.
            navigate(page, "Prompts")
        navigate(page, step.start)
    page.wait_for_function(_AT_REST)
    step.act(page)
    page.wait_for_function("window.asked > window.acted")  # A step that does nothing fails here.
    settle(page)
    page.wait_for_function(_AT_REST)
    if page.locator(_FAILURE).count():
        raise RuntimeError(f"“{step.name}” failed: {page.get_by_test_id('stMain').inner_text()}")
    seconds = page.evaluate("(window.changed - window.acted) / 1000")
    page.keyboard.press("Escape")  # A multiselect stays open.
    return Timing(seconds)


def page_rows(
    empty: Page, demo: Page, large: Page, steps: list[Step], repeats: int
) -> Iterator[list[str]]:
    switch = Step("An empty page", "One", partial(navigate, name="Two"))
    floors, times = [], {}
    for step in steps:
        floors.append(time_step(empty, switch).seconds)
        jobs: dict[str, Callable[[], Timing]] = {
            "demo": partial(time_step, demo, step),
            "large": partial(time_step, large, step),
        }
        times[step.name] = [timing.seconds for timing in side_by_side(jobs, repeats).values()]
        print(step.name, times[step.name], file=sys.stderr)
    floor = median(floors)
    yield [switch.name, f"{floor:.2f} s", "", "", ""]
    for name, (small, big) in times.items():
        yield [name, f"{small:.2f} s", f"{big:.2f} s", f"{big / small:.1f}", f"{big / floor:.1f}"]


def make_a_run(page: Page) -> list[str]:
    """Simulates every case, then scores, saves and opens the report. Once, as it adds a run."""

    def evaluate(page: Page) -> None:
        if (review := page.get_by_role("button", name="Review")).count():
            review.click()
        click(page, "Evaluate")
        page.wait_for_url("**/report?run=*")
        settle(page)

    acts = (partial(click, name="Simulate all"), evaluate)
    return [f"{time_step(page, Step('A run', 'Run', act)).seconds:.2f} s" for act in acts]


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=int, default=10_000)
    parser.add_argument("--runs", type=int, default=100)
    parser.add_argument("--repeats", type=int, default=2)
    parser.add_argument("--users", type=int, default=20, help="0 leaves this part out")
    parser.add_argument(
        "--only", default="", help="time only the steps whose name matches this pattern"
    )
    return parser.parse_args()


def main() -> None:
    options = read_options()
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        settings = Settings(home=folder / "home")
        stack.callback(accounts.close_database)
        demo, large = new_account(settings), new_account(settings)
        load_demo(demo)
        projects.fill(large, options.cases, options.runs)

        (folder / "empty.py").write_text(EMPTY_APP)
        flags = ["--server.headless=true", "--server.address=127.0.0.1"]
        flags += ["--browser.gatherUsageStats=false", "--server.fileWatcherType=none"]
        bare = App(
            {},
            folder,
            [sys.executable, "-m", "streamlit", "run", "empty.py", *flags, "--server.port"],
        )
        stack.callback(bare.stop)
        app = App(
            {"EVALGATE_HOME": str(settings.home), "SUPABASE_URL": "", "SUPABASE_KEY": ""}, folder
        )
        stack.callback(app.stop)
        browser = stack.enter_context(sync_playwright()).chromium.launch(
            executable_path=shutil.which("chromium") or shutil.which("google-chrome"),
            args=["--disable-gpu", "--disable-quic", "--disable-background-networking"],
        )

        pages = (
            open_page(browser, bare, None),
            open_page(browser, app, demo),
            open_page(browser, app, large),
        )
        steps = [step for step in STEPS if re.search(options.only, step.name)]
        print_table(
            f"Pages: {options.cases:,} cases, {options.cases * options.runs:,} results "
            f"({workload.describe()})",
            ["Action", "Demo", "Large", "Large / demo", "Large / empty"],
            page_rows(*pages, steps, options.repeats),
        )
        print_table(
            "Making a run on the page",
            ["Project", "Simulate all", "Evaluate, save and open the report"],
            [["Demo", *make_a_run(pages[1])], ["Large", *make_a_run(pages[2])]],
        )
        if options.users:
            sessions = [large, *(new_account(settings) for _ in range(options.users - 1))]
            users = [crowd.enlist(open_page(browser, app, s), s, s is not large) for s in sessions]
            browser.close()
            crowd.measure(app.url, users)


if __name__ == "__main__":
    main()
