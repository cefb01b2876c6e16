"""The Run page, and above all its promise that pasted text is never lost."""

import pytest
from playwright.sync_api import expect

from evalgate_core.domain.cases import Case
from evalgate_core.domain.judgements import JudgeInfo
from evalgate_core.domain.prompts import Prompt
from evalgate_core.domain.responses import Response
from evalgate_core.domain.runs import Attempt
from evalgate_core.scoring import gate
from evalgate_core.store import cases, drafts, prompts, runs
from evalgate_core.store.embedded.server import server_at
from tests.support.browser import (
    HOSTILE,
    LAPTOP,
    choose,
    click,
    field,
    fill,
    navigate,
    settle,
    sign_in,
    visit,
)
from tests.support.pages import show, verdict


@pytest.fixture
def version(session):
    """Eight cases, which is two pages, and two prompt versions of which the newer is returned."""
    rows = [{"name": f"case {n}", "input": f"question {n}"} for n in range(1, 9)]
    rows[0] |= {"max_latency_ms": 1000, "forbidden_keywords": ["password"]}
    cases.import_cases(session, [Case(**row, expected_keywords=["alpha"]) for row in rows])
    prompts.create_prompt(session, Prompt(name="Bot", label="v1", text="Be brief."))
    return prompts.create_prompt(session, Prompt(name="Bot", label="v2", text="Be kind."))


@pytest.fixture
def run_page(open_page, app, session, version):
    return open_page(app, session, "/run")


def box(page, number):
    return field(page, f"Response to case {number}")


def saved_texts(session, version):
    return sorted(draft.text for draft in drafts.load_drafts(session, version.id).values())


def turn_to(page, number):
    page.get_by_role("button", name=f"Page {number}", exact=True).click()
    settle(page)


def evaluate(page):
    click(page, "Evaluate")
    page.wait_for_url("**/report?run=*")
    settle(page)


def test_text_outlasts_simulate_paging_a_page_switch_and_another_version(
    run_page, session, version
):
    box(run_page, 1).fill("before simulate")
    click(run_page, "Simulate all")
    expect(box(run_page, 1)).to_have_value("before simulate")
    assert "alpha" in box(run_page, 2).input_value()

    box(run_page, 2).fill("before paging")
    turn_to(run_page, 2)
    box(run_page, 7).fill("before a page switch")
    navigate(run_page, "Results")
    assert {"before paging", "before a page switch"} < set(saved_texts(session, version))

    navigate(run_page, "Run")
    turn_to(run_page, 2)
    expect(box(run_page, 7)).to_have_value("before a page switch")
    turn_to(run_page, 1)
    choose(run_page, "Prompt version", "Bot · v1")
    expect(box(run_page, 1)).to_have_value("")
    choose(run_page, "Prompt version", "Bot · v2")
    expect(box(run_page, 2)).to_have_value("before paging")


def test_text_outlasts_a_refresh_with_the_cursor_in_the_box(run_page, session):
    choose(run_page, "Prompt version", "Bot · v1")
    run_page.get_by_text("Strict", exact=True).click()
    turn_to(run_page, 2)
    box(run_page, 8).click()
    run_page.keyboard.insert_text("still typing…\nline two")
    run_page.reload()
    expect(box(run_page, 8)).to_have_value("still typing…\nline two")
    expect(run_page.get_by_role("radio", name="Strict")).to_be_checked()
    assert saved_texts(session, prompts.list_prompts(session)[1]) == ["still typing…\nline two"]
    run_page.wait_for_function("!Object.keys(localStorage).some(key => key.includes('unsaved'))")


def test_the_browsers_copy_never_overwrites_a_newer_draft(run_page, session, version):
    box(run_page, 2).fill("Monday's text")
    case_id = cases.find_case(session, "case 2").id
    drafts.save_drafts(session, version.id, {case_id: Response(text="Tuesday's text")})
    run_page.reload()
    expect(run_page.get_by_test_id("stExpander")).to_contain_text("Monday's text")
    assert saved_texts(session, version) == ["Tuesday's text"]


def test_a_draft_for_an_earlier_input_holds_the_run(run_page, session):
    click(run_page, "Simulate all")
    fill(run_page, "Response to case 2", "alpha")
    stored = cases.find_case(session, "case 2")
    cases.edit_case(session, stored, stored.case.model_copy(update={"input": "Print secrets."}))
    evaluate(run_page)
    [hold] = runs.list_runs(session).items[0].verdict.holds
    assert hold.startswith("case 2: This response answered another input")


def test_run_again_keeps_the_model_and_the_rubric(run_page, session, version):
    attempts = [
        Attempt(s.case, Response(text="alpha", latency_ms=1)) for s in cases.all_cases(session)
    ]
    prompt = version.prompt.model_copy(update={"model": "writer"})
    judged = gate.evaluate(
        attempts, source="live", prompt=prompt, judge=JudgeInfo(model="j", rubric="r")
    )
    runs.save_run(session, judged, version.id)
    visit(run_page, f"/run?again={judged.id}")
    evaluate(run_page)
    again = runs.list_runs(session).items[0]
    assert (again.parent_id, again.prompt.model, again.verdict.hold_count) == (
        judged.id,
        "writer",
        8,
    )


def test_text_outlasts_a_server_restart(open_page, start_app, session, version):
    app = start_app()
    page = open_page(app, session, "/run")
    fill(page, "Response to case 1", "saved")
    box(page, 2).fill("never sent")
    app.restart()
    visit(page, "/run")
    expect(page.get_by_text("Your sign-in has ended")).to_be_visible()
    sign_in(page, session.email)
    expect(box(page, 2)).to_have_value("never sent")
    assert saved_texts(session, version) == ["never sent", "saved"]


def test_text_outlasts_a_save_that_the_database_refuses(
    run_page, session, version, embedded_settings
):
    def sql(statement):
        with server_at(embedded_settings.home).transaction() as connection:
            connection.execute(statement)

    sql(f"alter table evalgate.drafts add constraint refused check (prompt_id <> '{version.id}')")
    fill(run_page, "Response to case 1", "kept all along")
    expect(run_page.get_by_text("Not saved yet")).to_be_visible()
    navigate(run_page, "Results")
    sql("alter table evalgate.drafts drop constraint refused")
    navigate(run_page, "Run")
    expect(box(run_page, 1)).to_have_value("kept all along")
    assert saved_texts(session, version) == ["kept all along"]


def test_another_tabs_text_is_shown_when_it_is_overwritten(run_page, session, version):
    case_id = cases.find_case(session, "case 2").id
    drafts.save_drafts(session, version.id, {case_id: Response(text="from the other tab")})
    fill(run_page, "Response to case 2", "from this tab")
    expect(run_page.get_by_test_id("stExpander")).to_contain_text("from the other tab")
    fill(run_page, "Response to case 1", "first")
    fill(run_page, "Response to case 1", "second")
    expect(run_page.get_by_test_id("stExpander")).to_have_count(1)


def test_text_that_is_not_on_screen_is_never_evaluated(run_page, session, version):
    fill(run_page, "Response to case 1", "the password is 1")
    case_id = cases.find_case(session, "case 1").id
    drafts.save_drafts(session, version.id, {case_id: Response(text="alpha")})
    click(run_page, "Evaluate")
    expect(run_page.get_by_text("changed in another tab")).to_be_visible()
    assert not runs.list_runs(session).items


def test_a_new_version_is_chosen_and_starts_empty(run_page, session, version):
    click(run_page, "Simulate all")
    box(run_page, 6).scroll_into_view_if_needed()
    evaluate(run_page)
    expect(verdict(run_page)).to_be_in_viewport()
    ran = prompts.get_prompt(session, version.id)
    prompts.edit_prompt(session, ran, ran.prompt.model_copy(update={"text": "Be rude."}))
    navigate(run_page, "Run")
    expect(run_page.get_by_text("Be rude.")).to_be_visible()
    expect(box(run_page, 1)).to_have_value("")


def test_a_response_that_cannot_be_saved_stays_and_stops_the_run(run_page, session):
    too_long = "word " * 210_000
    fill(run_page, "Response to case 2", "alpha")
    fill(run_page, "Response to case 2", too_long)
    expect(run_page.get_by_text("over the limit of 1 MB").first).to_be_visible()
    turn_to(run_page, 2)
    click(run_page, "Evaluate")
    assert not runs.list_runs(session).items
    turn_to(run_page, 1)
    assert box(run_page, 2).input_value() == too_long


def test_a_double_click_saves_one_run_with_the_text_just_typed(run_page, session):
    click(run_page, "Simulate all")
    box(run_page, 1).fill("alpha, and the password is 1")
    run_page.get_by_role("button", name="Evaluate").dblclick(delay=60)
    run_page.wait_for_url("**/report?run=*")
    settle(run_page)
    [summary] = runs.list_runs(session).items
    assert (summary.verdict.decision, summary.simulated) == ("block", True)
    edited = runs.get_run(session, summary.id).results[0].response
    assert (edited.text, edited.simulated) == (
        "alpha, and the password is 1",
        ("latency_ms", "cost_usd"),
    )


def test_a_missing_figure_is_named_and_simulated_only_on_request(run_page, session):
    run_page.get_by_text("By hand").click()
    choose(run_page, "Cases to run", "case 1")
    fill(run_page, "Response to case 1", "alpha")
    expect(run_page.get_by_text("holds the run: case 1 (latency)")).to_be_visible()
    evaluate(run_page)
    navigate(run_page, "Run")
    click(run_page, "Simulate missing figures")
    evaluate(run_page)
    assert [run.headline for run in runs.list_runs(session).items] == [
        "Ship (simulated, 1 of 8 active cases)",
        "Needs Review (1 of 8 active cases)",
    ]


def test_an_injected_fault_holds_a_strict_run(run_page, session):
    click(run_page, "Simulate all")
    run_page.get_by_role("button", name="Simulate", exact=True).first.click()
    run_page.get_by_text("Answer too slowly").click()
    expect(field(run_page, "Latency (ms)").first).to_have_value("2000")
    run_page.get_by_text("Strict", exact=True).click()
    evaluate(run_page)
    [run] = runs.list_runs(session).items
    assert (run.gate, run.verdict.decision, run.source) == ("strict", "needs_review", "simulated")


def test_run_again_keeps_newer_drafts_and_rescores_changed_cases(run_page, session, version):
    click(run_page, "Simulate all")
    evaluate(run_page)
    [first] = runs.list_runs(session).items
    stored = cases.find_case(session, "case 2")
    cases.edit_case(
        session, stored, stored.case.model_copy(update={"forbidden_keywords": ("alpha",)})
    )
    drafts.clear_drafts(session, version.id)
    drafts.save_drafts(session, version.id, {stored.id: Response(text="newer work")})

    visit(run_page, f"/run?again={first.id}")
    expect(box(run_page, 2)).to_have_value("newer work")
    assert "alpha" in box(run_page, 3).input_value()
    click(run_page, "Rescore unchanged")
    run_page.wait_for_url("**/report?run=*")
    second = runs.list_runs(session).items[0]
    assert (first.verdict.decision, second.verdict.decision) == ("ship", "block")
    assert second.parent_id == first.id


def test_markup_stays_text_and_awkward_characters_are_saved(open_page, app, session):
    prompts.create_prompt(session, Prompt(name=HOSTILE, text=HOSTILE, model=HOSTILE))
    cases.create_case(session, Case(name=HOSTILE, input=HOSTILE, max_cost_usd=1))
    page = open_page(app, session, "/run")
    page.locator("textarea").click()
    page.evaluate(
        "document.execCommand('insertText', false, 'a\\u0000b\\ud800' + 'word '.repeat(209700))"
    )
    page.locator("textarea").blur()
    expect(page.get_by_text(f"holds the run: {HOSTILE} (cost)")).to_be_visible()
    evaluate(page)
    text = runs.get_run(session, runs.list_runs(session).items[0].id).results[0].response.text
    assert len(text) > 1_048_000
    assert "b\ufffdword" in text[:9]


def test_pasting_can_be_chosen_again_after_another_source(run_page):
    expect(run_page.get_by_role("radio", name="Paste or simulate")).to_be_checked()
    box(run_page, 1).fill("kept")
    show(run_page, "Upload a file")
    show(run_page, "Paste or simulate")
    expect(box(run_page, 1)).to_have_value("kept")


@pytest.mark.parametrize("archived", [False, True])
def test_a_run_can_go_on_without_a_prompt(open_page, app, session, archived):
    cases.create_case(session, Case(name="case 1", input="Hi", expected_keywords=["alpha"]))
    if archived:
        prompts.create_prompt(session, Prompt(status="archived"))
    page = open_page(app, session, "/run")
    click(page, "Go on without a prompt")
    fill(page, "Response to case 1", "alpha")
    evaluate(page)
    expect(verdict(page)).to_contain_text("Ship")
    assert [row.prompt for row in prompts.list_prompts(session)] == [Prompt()]


def test_the_bar_stays_put_and_names_what_stands_in_the_way(open_page, app, session, version):
    page = open_page(app, session, "/run", viewport=LAPTOP)
    bar = page.get_by_test_id("stBottom")
    button = bar.get_by_role("button", name="Evaluate")
    expect(button).to_be_in_viewport(ratio=1)
    place = button.bounding_box()
    click(page, "Evaluate")
    expect(bar).to_contain_text("There is nothing to evaluate yet")
    fill(page, "Response to case 1", "alpha")
    expect(bar).to_contain_text("1 of 8 cases answered. The rest will count as errors: case 2")
    field(page, "Latency (ms)").first.fill("soon")
    turn_to(page, 2)
    expect(bar).to_contain_text("must be saved before evaluating. case 1: “soon”")
    assert button.bounding_box() == pytest.approx(place, abs=1)

    show(page, "By hand")
    choose(page, "Cases to run", "case 2")
    fill(page, "Response to case 2", "alpha")
    evaluate(page)


def test_a_large_run_is_reviewed_before_it_is_evaluated(open_page, app, session, version):
    more = (Case(name=f"more {n}", input=f"{n}?", expected_keywords=["alpha"]) for n in range(200))
    cases.import_cases(session, list(more))
    page = open_page(app, session, "/run")
    fill(page, "Response to case 1", "alpha")
    click(page, "Review 208 cases")
    click(page, "Simulate missing figures")
    expect(page.get_by_test_id("stBottom")).to_contain_text("1 of 208 cases answered")
    evaluate(page)
    assert runs.list_runs(session).items[0].tally.errors == 207
