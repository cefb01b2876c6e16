import re

from playwright.sync_api import expect

from evalgate_core.store.runs import save_run
from tests.support.browser import click, fill, navigate, visit
from tests.support.pages import cells, click_row, detail, follow, open_tab, show
from tests.support.runs import HALF, LEAK, MARKUP, reply, run_full_of, saved


def test_the_worst_result_opens_first_and_one_click_shows_another(open_page, app, session):
    saved(session, reply("fine"), reply("half", HALF), reply("blank", ""), reply("leak", LEAK))
    page = open_page(app, session, "/results")
    expect(cells(page, 2)).to_have_text(["leak", "blank", "half", "fine"])
    expect(detail(page).locator("mark.forbidden")).to_have_text("secret")
    expect(detail(page).locator("mark.expected")).to_have_text(["refund", "today"])
    click_row(page, 2)
    expect(detail(page)).to_contain_text("Missing: “today”")
    show(page, "Errors")
    expect(detail(page)).to_contain_text("The response is absent or blank.")
    fill(page, "Search results", "secret")
    expect(page.get_by_text("No results match")).to_be_visible()
    show(page, "All")
    page.reload()
    expect(cells(page, 2)).to_have_text(["leak"])


def test_paging_and_a_cases_history(open_page, app, session):
    for day in (0, 1):
        saved(session, *(reply(f"case {number}") for number in range(30)), day=day)
    page = open_page(app, session, "/results")
    click(page, "Next")
    expect(detail(page)).to_contain_text("case 20")
    expect(
        page.get_by_text(re.compile(r"From Support · v1, \d Mar 2026, .*: Ship"))
    ).to_be_visible()
    follow(page, "This case’s history")
    expect(page.get_by_text("History of case 20")).to_be_visible()
    expect(cells(page, 2)).to_have_text(["case 20", "case 20"])


def test_markup_in_every_field_stays_text_on_every_page(open_page, app, session):
    save_run(session, run_full_of(MARKUP, leak=False))
    save_run(session, run_full_of(MARKUP, day=1))
    page = open_page(app, session)
    requested = []
    page.on("request", lambda request: requested.append(request.url.split("?")[0]))
    insights = ("Cases by run", "Latency and cost", "Keywords")
    tabs = {"Home": insights, "Report": (), "Compare": ("Prompts",), "Results": (*insights, "Rows")}
    main = page.get_by_test_id("stMain")
    visit(page, "/")
    for name, titles in tabs.items():
        navigate(page, name)
        expect(main).to_contain_text(MARKUP)
        for title in titles:
            open_tab(page, title)
            expect(main).to_contain_text("![x](/fetched.png)")
    follow(page, "This case’s history")
    expect(main).to_contain_text(f"History of {MARKUP}")
    assert not [url for url in requested if "fetched" in url]
