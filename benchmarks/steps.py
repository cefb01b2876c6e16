"""What the pages benchmark times. Each step must make sense on the demo and the large project."""

from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import NamedTuple, get_args

from playwright.sync_api import Page

from evalgate_ui.evidence.insights import VIEWS
from evalgate_ui.links import PageName
from tests.support.browser import navigate, settle
from tests.support.pages import click_row, follow, open_tab, show

KEEP_THEIR_FILTERS = ("Registry", "Audit")  # Across page switches, so they are loaded afresh.


class Step(NamedTuple):
    """`act` is timed from its last press, on the page `start` with no filter set."""

    name: str
    start: str
    act: Callable[[Page], object]


def pick(page: Page, label: str, nth: int = 0) -> None:
    page.get_by_role("combobox", name=label).click()
    page.get_by_role("option").filter(has_not_text="Select all").nth(nth).click()
    settle(page)


def search(page: Page, words: str) -> None:
    box = page.get_by_test_id("stMain").get_by_test_id("stTextInput").locator("input").first
    box.fill(words)
    box.press("Enter")
    settle(page)


def last_fortnight(page: Page) -> None:
    page.get_by_test_id("stDateInput").get_by_role("spinbutton").first.click()
    page.keyboard.type(f"{datetime.now(UTC) - timedelta(days=14):%Y%m%d}")
    page.get_by_role("heading", level=1).click()  # Leaving the box sends it.
    settle(page)


def another_row(page: Page) -> None:
    click_row(page, 2)
    page.wait_for_timeout(300)  # The grid holds a selection back briefly before it sends it.
    settle(page)


def _steps(start: str, acts: dict[str, Callable[[Page], object]]) -> list[Step]:
    return [Step(f"{start}: {name}", start, act) for name, act in acts.items()]


def _picks(*labels: str) -> dict[str, Callable[[Page], object]]:
    return {f"filter by {label.lower()}": partial(pick, label=label) for label in labels}


_FILTERS = _picks("Prompt", "Model", "Category", "Priority", "Tag") | {
    "filter by date": last_fortnight
}
_TABS = {title.lower(): partial(open_tab, title=title) for title in VIEWS}
_SEARCHES = {
    "search, found": partial(search, words="the"),
    "search, not found": partial(search, words="zqxj"),
}

STEPS = [
    *(
        Step(
            f"Open {name}",
            "Spec Agent" if name == "Prompts" else "Prompts",
            partial(navigate, name=name),
        )
        for name in get_args(PageName)
    ),
    *_steps("Home", _FILTERS | _TABS),
    *_steps("Results", _FILTERS | _SEARCHES),
    *_steps(
        "Results",
        {
            "one run": partial(pick, label="Run"),
            "failures": partial(show, outcome="Failures"),
            "errors": partial(show, outcome="Errors"),
            "another row": another_row,
            "a case's history": partial(follow, label="This case’s history"),
        },
    ),
    *_steps("Report", {"another run": partial(pick, label="Run", nth=1)}),
    *_steps(
        "Compare",
        {
            # Compare keeps its last comparison, so this is the step that computes one.
            "another candidate": partial(pick, label="Candidate", nth=1),
            "by dimension": partial(open_tab, title="By dimension"),
        },
    ),
    *_steps("Registry", _picks("Category", "Priority", "Tag") | _SEARCHES),
    *_steps("Audit", _picks("Kind", "Action") | _SEARCHES),
]
