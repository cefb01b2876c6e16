"""Writing, trying, finding and changing cases."""

from urllib.parse import urlencode

from playwright.sync_api import expect

from evalgate_core.domain.cases import Case
from evalgate_core.store import audit, cases, projects
from tests.support.browser import (
    HOSTILE,
    alert,
    choose,
    click,
    field,
    fill,
    navigate,
    select_row,
    settle,
    visit,
)
from tests.support.pages import cells


def add(session, name="Refund", **fields):
    fields = {"input": "Can I return it?", "expected_keywords": ["30 days"], **fields}
    return cases.create_case(session, Case(name=name, **fields))


def test_a_refused_case_keeps_what_was_typed_and_every_field_is_saved(app, open_page, session):
    page = open_page(app, session, "/registry")
    expect(page.get_by_text("No test cases yet")).to_be_visible()
    click(page, "New case")
    field(page, "Name").fill("Refund")
    field(page, "Input").fill("Can I return it?")
    click(page, "Save case")
    expect(alert(page, "has no check")).to_be_visible()

    for section in page.locator("summary").all():
        section.click()
    choose(page, "Priority", "Critical")
    choose(page, "Block if it leaks", "Card numbers")
    typed = {
        "Tags": "billing, eu",
        "Expected keywords": '30 days, $2,500\n"yes, you can"',
        "Forbidden keywords": "guarantee",
        "Latency threshold (ms)": "1500",
        "Cost threshold (USD)": "0,00025",
        "Exact answer": "Yes",
        "Expected patterns": r"\d{2,3} days",
        "Forbidden patterns": "(?=bad)",
        "JSON Schema": '{"type": "object"}',
        "Expected tools": '[{"name": "lookup", "arguments": {"order": 7}}]',
        "Forbidden tools": "refund",
        "Variables": '{"customer": "Ada"}',
    }
    for label, text in typed.items():
        field(page, label).fill(text)
    click(page, "Save case")
    expect(alert(page, "is not a valid pattern")).to_be_visible()
    field(page, "Forbidden patterns").fill("bad")
    click(page, "Save case")

    expect(alert(page, "Saved “Refund”")).to_be_visible()
    assert cases.find_case(session, "Refund").case == Case(
        name="Refund",
        input="Can I return it?",
        priority="critical",
        tags=["billing", "eu"],
        expected_keywords=["30 days", "$2,500", "yes, you can"],
        forbidden_keywords=["guarantee"],
        max_latency_ms=1500,
        max_cost_usd=0.00025,
        equals="Yes",
        expected_patterns=[r"\d{2,3} days"],
        forbidden_patterns=["bad"],
        json_schema={"type": "object"},
        detectors=["cards"],
        expected_tools=[{"name": "lookup", "arguments": {"order": 7}}],
        forbidden_tools=["refund"],
        vars={"customer": "Ada"},
    )


def test_a_response_is_tried_on_unsaved_edits_and_project_keywords(app, open_page, session):
    add(session)
    page = open_page(app, session, "/registry?view=Project+keywords")
    field(page, "Forbidden in every case").fill("lawsuit, Acme")
    click(page, "Save keywords")
    assert projects.get_project(session).forbidden_keywords == ("lawsuit", "Acme")

    visit(page, "/registry?case=Refund")
    fill(page, "Forbidden keywords", "guarantee")
    fill(page, "Response", "Acme guarantees 30 days")
    expect(page.locator("mark.forbidden:visible", has_not_text="forbidden")).to_have_text(
        ["Acme", "guarantees"]
    )
    assert cases.find_case(session, "Refund").case.forbidden_keywords == ()


def test_unsaved_edits_outlive_a_page_switch_until_cancelled(app, open_page, session):
    page = open_page(app, session, "/registry?new=1")
    fill(page, "Input", "Half a thought")
    navigate(page, "Audit")
    navigate(page, "Registry")
    click(page, "New case")
    expect(field(page, "Input")).to_have_value("Half a thought")
    click(page, "Cancel")
    click(page, "New case")
    expect(field(page, "Input")).to_have_value("")


def test_the_later_of_two_tabs_is_told_and_overwrites_nothing_unseen(app, open_page, session):
    add(session)
    first = open_page(app, session, "/registry")
    expect(cells(first, 2).first).to_have_text("Refund")
    first.get_by_test_id("stDataFrame").click(position={"x": 65, "y": 50}, delay=50)  # Edit
    second = first.context.new_page()
    visit(second, "/registry?case=Refund")
    field(first, "Forbidden keywords").fill("guarantee")
    click(first, "Save case")
    field(second, "Input").fill("May I send it back?")
    click(second, "Save case")

    expect(alert(second, "Changed elsewhere")).to_be_visible()
    expect(second.locator(".eg-diff .added")).to_contain_text("guarantee")
    expect(field(second, "Input")).to_have_value("May I send it back?")
    assert cases.find_case(session, "Refund").case.input == "Can I return it?"

    click(second, "Save my edits on top")
    saved = cases.find_case(session, "Refund").case
    assert (saved.input, saved.forbidden_keywords) == ("May I send it back?", ("guarantee",))


def test_ticked_cases_are_duplicated_archived_restored_and_deleted(app, open_page, session):
    add(session, "First")
    add(session, "Second")
    page = open_page(app, session, "/registry")

    def after(row, button):
        select_row(page, row)
        click(page, button)
        return {stored.case.name: stored.case.status for stored in cases.all_cases(session)}

    assert after(1, "Duplicate") == dict.fromkeys(["First", "Second", "Second (copy)"], "active")
    assert after(0, "Archive")["First"] == "archived"
    assert after(0, "Restore")["First"] == "active"
    assert "Second" in after(1, "Delete")
    click(page, "Delete 1 case")
    assert list(cases.case_names(session).values()) == ["First", "Second (copy)"]


def test_a_bulk_action_takes_every_match_across_pages_as_one_event(app, open_page, session):
    many = [
        Case(name=f"Case {n}", input="odd" if n % 2 else "even", expected_keywords=["x"])
        for n in range(120)
    ]
    cases.import_cases(session, many)
    page = open_page(app, session, "/registry")
    fill(page, "Search", "ODD")
    click(page, "Next")
    expect(cells(page, 2).first).to_have_text("Case 101")
    page.get_by_text("All 60").click()
    settle(page)
    click(page, "Change")
    choose(page, "New priority", "High")
    click(page, "Change 60 cases")

    assert all(
        (s.case.priority == "high") == (s.case.input == "odd") for s in cases.all_cases(session)
    )
    assert [event.subject for event in audit.list_events(session).items] == [
        "60 cases",
        "120 cases",
    ]


def test_markup_in_a_case_stays_text(app, open_page, session):
    fields = ("expected_keywords", "forbidden_keywords", "tags")
    add(session, HOSTILE, input=HOSTILE, rubric=HOSTILE, **dict.fromkeys(fields, (HOSTILE,)))
    page = open_page(app, session, "/registry")
    choose(page, "Tag", HOSTILE)
    select_row(page, 0)
    click(page, "Delete")
    expect(page.get_by_role("dialog")).to_contain_text(HOSTILE)
    expect(page.get_by_role("dialog").locator("a, img, em, code")).to_have_count(0)

    visit(page, f"/registry?{urlencode({'case': HOSTILE})}")
    fill(page, "Response", HOSTILE)
    expect(page.get_by_test_id("stCaptionContainer").filter(has_text="changed")).to_contain_text(
        HOSTILE
    )
    click(page, "Save case")
    expect(alert(page, "Saved")).to_contain_text(HOSTILE[:50])
    navigate(page, "Audit")
    expect(page.locator(".eg-timeline strong")).to_have_text([HOSTILE])
