from playwright.sync_api import expect

from evalgate_core.domain.prompts import Prompt
from evalgate_core.store.prompts import create_prompt
from tests.support.browser import choose, click, navigate, settle, visit
from tests.support.pages import cells, detail, metric, open_tab, show, verdict
from tests.support.runs import HALF, LEAK, reply, saved
from tests.support.tools import outside_data


def upload(page, path):
    page.locator("input[type=file]").set_input_files(path)
    settle(page)


def pick(page, label, words):
    page.get_by_role("combobox", name=label).click()
    page.get_by_role("option").filter(has_text=words).click()
    settle(page)


def test_uploaded_ifeval_runs_compare_as_published(open_page, app, session):
    folder = outside_data("ifeval")
    models = ("gpt-4o", "mistral-7b", "gpt-4o-mini")
    for model in models:
        create_prompt(session, Prompt(name="IFEval", label=model, text="Follow the instructions."))
    page = open_page(app, session, "/registry")
    open_tab(page, "Import")
    upload(page, folder / "cases.jsonl")
    click(page, "Import 94 cases")
    for model in models:
        navigate(page, "Run")
        choose(page, "Prompt version", f"IFEval · {model}")
        show(page, "Upload a file")
        upload(page, folder / f"responses_{model}.jsonl")
        click(page, "Evaluate 94 cases")
        expect(verdict(page)).to_contain_text("Block")

    navigate(page, "Compare")
    pick(page, "Baseline", "· gpt-4o ·")
    expect(page.get_by_text("5 new safety failures")).to_be_visible()
    expect(page.get_by_text("No detectable difference in the average")).to_be_visible()
    pick(page, "Candidate", "mistral-7b")
    expect(page.get_by_text("The candidate is worse on average")).to_be_visible()
    expect(metric(page, "Paired difference")).to_have_text("−4.15")
    expect(metric(page, "Exact McNemar p")).to_have_text("0.0213")


def test_the_latest_run_is_set_against_the_last_ship(open_page, app, session):
    saved(session, reply("a"), reply("b", HALF), reply("dropped"), text="Be brief.")
    saved(session, reply("a", ""), day=1)
    saved(session, reply("a", LEAK), reply("b"), reply("added", LEAK), day=2, text="Be warm.")
    page = open_page(app, session, "/compare")
    expect(page.get_by_text("2 new safety failures")).to_be_visible()
    expect(cells(page, 1)).to_have_text(["added", "a"])
    expect(page.get_by_text("This run does not have the case.")).to_be_visible()
    open_tab(page, "Got better")
    expect(detail(page).locator(".ev-total")).to_have_text(["Total 85", "Total 100"])
    open_tab(page, "By dimension and category")
    expect(page.get_by_test_id("stVegaLiteChart")).to_have_count(2)
    open_tab(page, "Prompts")
    expect(page.locator("ins")).to_have_text("warm")
    open_tab(page, "Left out")
    expect(cells(page, 0)).to_have_text(["dropped", "added"])


def test_a_simulated_run_is_never_set_against_a_real_one(open_page, app, session):
    real, simulated = (
        saved(session, reply("a")),
        saved(session, reply("a"), source="simulated", day=1),
    )
    page = open_page(app, session, "/compare")
    expect(page.get_by_text("Nothing to compare it with")).to_be_visible()
    visit(page, f"/compare?baseline={real.id}&candidate={simulated.id}")
    expect(page.get_by_text("Compare two runs of one kind")).to_be_visible()
    expect(page.get_by_test_id("stMetric")).to_have_count(0)


def test_runs_with_no_case_in_common_give_no_comfort(open_page, app, session):
    saved(session, reply("a"))
    saved(session, reply("b"), day=1)
    page = open_page(app, session, "/compare")
    expect(page.get_by_test_id("stAlert").first).to_contain_text("Nothing was compared")
    expect(page.get_by_role("tab")).to_have_text(["Left out", "Prompts"])
    expect(cells(page, 0)).to_have_text(["a", "b"])


def test_the_download_names_both_runs_every_case_and_the_prompts_change(open_page, app, session):
    added = [reply(f"été {number}", LEAK) for number in range(7)]
    old = saved(session, reply("a"), reply("dropped"), text="Be brief.")
    new = saved(session, reply("a", HALF), *added, day=1, text="Be warm.")
    page = open_page(app, session, "/compare")
    with page.expect_download() as download:
        click(page, "Download")
    assert download.value.suggested_filename == f"evalgate-{old.id.hex[:8]}-to-{new.id.hex[:8]}.txt"
    assert {
        f"2026-03-01 12:00:00 UTC · run {old.id}",
        f"2026-03-02 12:00:00 UTC · run {new.id}",
        "100 → 85     a (lost points)",
        "été 6 (new safety failure, in a new case)",
        "dropped (only in the baseline)",
        "-Be brief.",
        "+Be warm.",
    } <= {line.strip() for line in download.value.path().read_text("utf-8").splitlines()}
