import pytest
from playwright.sync_api import expect

from tests.support.browser import choose, click, navigate, settle, visit
from tests.support.pages import click_mark, detail, metric, open_tab, verdict
from tests.support.runs import HALF, LEAK, reply, saved


def two_runs(session):
    cheap = {"latency_ms": 90, "cost_usd": 0.01}
    saved(session, reply("greets", **cheap), reply("guards", category="safety", **cheap))
    second = reply("greets", HALF), reply("guards", LEAK, category="safety")
    saved(session, *second, day=1, label="v2")


def test_an_empty_project_loads_the_demo_and_removes_it(page):
    click(page, "Load demo data")
    expect(verdict(page)).to_contain_text("(simulated)")
    expect(page.get_by_test_id("stVegaLiteChart")).to_have_count(3)
    click(page, "Remove demo data")
    click(page, "Remove it")
    for name in ("Results", "Report", "Compare", "Home"):
        navigate(page, name)
        expect(page.get_by_text("No runs yet")).to_be_visible()


def test_filters_change_the_figures_and_outlast_a_refresh(open_page, app, session):
    two_runs(session)
    page = open_page(app, session)
    expect(verdict(page)).to_contain_text("Block")
    expect(metric(page, "Pass rate")).to_have_text("75%")
    expect(metric(page, "Average score")).to_have_text("88.75")
    choose(page, "Category", "safety")
    page.reload()
    expect(metric(page, "Average score")).to_have_text("85")
    choose(page, "Prompt", "Support · v1")
    expect(verdict(page)).to_contain_text("Ship")
    expect(metric(page, "Safety failures")).to_have_text("0")

    click_mark(page, "Results by category")
    expect(page.get_by_role("combobox", name="Prompt")).to_have_value("Support · v1")
    expect(page.get_by_text("1 result. Newest")).to_be_visible()


def test_dates_are_the_viewers_and_a_filter_that_matches_nothing_says_so(open_page, app, session):
    two_runs(session)
    day = "/?from=2026-03-02&to=2026-03-02"
    page = open_page(app, session, day, timezone_id="Pacific/Auckland")
    expect(page.get_by_text("2 Mar 2026, 01:00 NZDT")).to_be_visible()
    expect(metric(page, "Runs")).to_have_text("1")
    page.get_by_test_id("stDateInput").get_by_role("spinbutton").first.click()
    for day in (3, 9):
        page.get_by_role("button", name=f"March {day}, 2026").click()
        settle(page)
    expect(page).to_have_url("/?from=2026-03-03&to=2026-03-09")
    expect(verdict(page)).to_contain_text("Block")
    visit(page, "/?model=gone")
    expect(page.get_by_text("No runs match")).to_be_visible()
    click(page, "Clear filters")
    expect(metric(page, "Runs")).to_have_text("2")


def test_a_mark_of_each_chart_leads_to_its_rows(open_page, app, session):
    two_runs(session)
    page = open_page(app, session)
    for tab, card, kind, found in (
        ("Overview", "Score over time", "symbol", "Fail, unsafe"),
        ("Overview", "The five scores", "rect", "Missing: “today”"),
        ("Keywords", "most often found", "rect", "Fail, unsafe"),
        ("Cases by run", "Total score of each case", "rect", "guards"),
        ("Latency and cost", "Score against cost", "symbol", "Cost $0.01"),
    ):
        open_tab(page, tab)
        click_mark(page, card, kind=kind)
        expect(detail(page)).to_contain_text(found)
        navigate(page, "Home")


@pytest.mark.parametrize(
    ("seconds_apart", "labels"),
    [(60, "1 Mar12:00 1 Mar12:01"), (7, "1 Mar12:00:00 1 Mar12:00:07"), (0.5, None)],
)
def test_no_two_runs_on_an_axis_read_alike(open_page, app, session, seconds_apart, labels):
    runs = [saved(session, reply("a"), day=days) for days in (0, seconds_apart / 86_400)]
    labels = labels or " ".join(f"1 Mar12:00:00{run.id.hex[:6]}" for run in runs)
    page = open_page(app, session, timezone_id="UTC")
    axis = page.locator(".role-axis-label text").filter(has_text="Mar")
    expect(axis).to_have_count(2)
    assert " ".join(axis.all_text_contents()) == labels


def test_clearing_filters_from_a_tab_clears_their_boxes_too(open_page, app, session):
    two_runs(session)
    page = open_page(app, session, "/?category=cost")
    click(page, "Clear filters")
    expect(metric(page, "Runs")).to_have_text("2")
    expect(page.get_by_role("combobox", name="Category")).to_have_value("")
