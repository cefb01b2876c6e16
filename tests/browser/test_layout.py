"""What must stay in sight on a laptop's screen."""

import pytest
from playwright.sync_api import expect

from evalgate_core.demo.story import load_demo
from tests.support.browser import LAPTOP, choose, navigate
from tests.support.pages import open_tab

# Whether any box between the element and its widget hides some of what it holds.
_IS_CUT_OFF = """element => {
  for (; !element.matches(".stElementContainer"); element = element.parentElement) {
    const hides = getComputedStyle(element).overflowX !== "visible";
    if (hides && element.scrollWidth > element.clientWidth + 1) return true;
  }
  return false;
}"""


@pytest.fixture
def page(open_page, app, session):
    load_demo(session)
    return open_page(app, session, viewport=LAPTOP)


def assert_whole(locator):
    expect(locator).to_be_visible()
    locator.page.evaluate("document.fonts.ready")
    assert not locator.evaluate(_IS_CUT_OFF)


def test_no_filter_is_cut_off(page):
    for label, option in (("Prompt", "Support assistant · v2"), ("Priority", "medium")):
        choose(page, label, option)
        assert_whole(page.get_by_role("combobox", name=label))
    boxes = page.locator(".st-key-filters > div").all()
    assert len({round(box.bounding_box()["y"]) for box in boxes}) == 1
    for name in ("Results", "Audit"):
        navigate(page, name)
        assert_whole(page.get_by_test_id("stDateInput").get_by_role("spinbutton").last)
    navigate(page, "Registry")
    for option in ("Archived", "Active"):
        choose(page, "Status", option)
    assert_whole(page.get_by_test_id("stMultiSelect").get_by_text("Archived"))


def test_opening_a_tab_keeps_the_page_where_it_was(page):
    main = page.get_by_test_id("stMain")
    main.evaluate("main => main.scrollTo(0, 300)")
    open_tab(page, "Keywords")
    expect(page.get_by_text("most often missed")).to_be_visible()
    assert main.evaluate("main => main.scrollTop") == 300
