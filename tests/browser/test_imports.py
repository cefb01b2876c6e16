"""Bringing files in on Registry and Run, and taking cases out."""

from playwright.sync_api import expect

from evalgate_core.domain.cases import Case
from evalgate_core.domain.prompts import Prompt
from evalgate_core.domain.responses import Response
from evalgate_core.store import cases, drafts, prompts, runs
from tests.support.browser import LAPTOP, choose, click, field, fill, settle
from tests.support.files import read
from tests.support.tools import ROOT

EXAMPLE = (ROOT / "examples" / "cases.csv").read_text("utf-8")
IMAGE = "![x](http://127.0.0.1:9/x.png)"


def open_import(open_page, app, session):
    page = open_page(app, session, "/registry")
    page.get_by_role("tab", name="Import").click()
    settle(page)
    return page


def upload(page, text, shows, name="file.csv"):
    file = {"name": name, "mimeType": "text/csv", "buffer": text.encode()}
    page.locator("input[type=file]").set_input_files(file)
    expect(page.get_by_text(shows)).to_be_visible()
    settle(page)


def stored(session):
    return [row.case for row in cases.all_cases(session)]


def test_an_import_is_previewed_and_its_export_changes_nothing(open_page, app, session):
    page = open_import(open_page, app, session)
    upload(page, EXAMPLE, "7 to add, 0 to change, 0 already the same.")
    assert stored(session) == []
    click(page, "Import 7 cases")
    expect(page.get_by_role("tab", selected=True)).to_have_text("Cases")
    assert stored(session) == read(EXAMPLE).cases

    page = open_page(app, session, "/registry")
    click(page, "Export")
    with page.expect_download() as download:
        click(page, "CSV, for a spreadsheet")
    page = open_import(open_page, app, session)
    upload(page, download.value.path().read_text("utf-8"), "0 to add, 0 to change, 7 already")


def test_bad_rows_stop_the_whole_import(open_page, app, session):
    page = open_import(open_page, app, session)
    upload(page, "input,equals\na,b\n,b\nc,\n", "2 problems to mend first")
    expect(page.locator("canvas td", has_text="row 4")).to_be_attached()
    expect(page.get_by_text("Import 1 case")).to_have_count(0)


def test_pasted_cells_are_mapped_by_hand_and_their_headers_stay_text(open_page, app, session):
    page = open_import(open_page, app, session)
    page.get_by_text("Pasted cells").click()
    label = "Cells copied from a spreadsheet, with their header row"
    fill(page, label, f"Question\tBanned\t{IMAGE}\nHi\tpassword, pin\t1")
    choose(page, "Question", "input")
    choose(page, "Banned", "forbidden_keywords")
    expect(page.get_by_text(f"Ignored unknown columns: “{IMAGE}”.")).to_be_visible()
    click(page, "Import 1 case")
    assert stored(session) == [Case(name="Hi", input="Hi", forbidden_keywords=("password", "pin"))]


def test_a_case_edited_after_the_preview_is_not_overwritten_unseen(open_page, app, session):
    page = open_import(open_page, app, session)
    upload(page, "input,equals\na,b\n", "1 to add")
    other_tab = cases.create_case(session, Case(name="a", input="a", equals="mine"))
    click(page, "Import 1 case")
    expect(page.get_by_text("The registry changed after this preview")).to_be_visible()
    assert stored(session) == [other_tab.case]


def test_uploaded_responses_are_scored_and_leave_drafts_alone(open_page, app, session):
    version = prompts.create_prompt(session, Prompt(name="Support"))
    cases.import_cases(session, read(EXAMPLE).cases)
    pasted = {cases.all_cases(session)[0].id: Response(text="Pasted by hand")}
    drafts.save_drafts(session, version.id, pasted)
    page = open_page(app, session, "/run?source=upload")
    responses = (ROOT / "examples" / "responses_v2.jsonl").read_text("utf-8")
    upload(page, responses, "Responses for 7 of 7 cases.", "v2.jsonl")
    click(page, "Evaluate 7 cases")
    page.wait_for_url("**/report?*")
    (run,) = runs.list_runs(session).items
    assert (run.verdict.decision, run.source) == ("block", "uploaded")
    assert drafts.load_drafts(session, version.id) == pasted


def test_an_upload_says_what_will_hold_it_and_records_its_model(open_page, app, session):
    prompts.create_prompt(session, Prompt(name="Support", model="usual"))
    rows = [Case(name=f"c{n}", input=f"{n}?", equals="yes", max_cost_usd=1) for n in range(30)]
    cases.import_cases(session, rows)
    page = open_page(app, session, "/run?source=upload", viewport=LAPTOP)
    text = "name,response,cost_usd\nc0,yes,\n" + "".join(f"c{n},yes,0\n" for n in range(1, 30))
    upload(page, text, "holds the run: c0 (cost).")
    model = field(page, "Model that wrote them")
    expect(model).to_have_value("usual")
    expect(model).to_be_in_viewport(ratio=1)
    model.fill(f" {IMAGE} ")
    click(page, "Evaluate 30 cases")
    expect(page.locator(".ev-headline")).to_contain_text("Needs Review")
    assert runs.list_runs(session).items[0].prompt.model == IMAGE
    assert [row.prompt.model for row in prompts.list_prompts(session)] == ["usual"]
