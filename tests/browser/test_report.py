import json

from playwright.sync_api import expect

from evalgate_core.domain.judgements import JudgeInfo
from evalgate_core.files.reports.formats import FILE_KINDS
from evalgate_core.store.runs import list_runs
from tests.support.browser import click, navigate, visit
from tests.support.pages import detail, follow, show, verdict
from tests.support.runs import HALF, LEAK, MARKUP, judgement, reply, report, run_full_of, saved


def test_the_latest_report_gets_its_own_address_and_back_still_works(open_page, app, session):
    run = saved(session, reply("a"), text="Be brief.")
    page = open_page(app, session)
    navigate(page, "Report")
    expect(page).to_have_url(f"/report?run={run.id}")
    expect(page.get_by_text("Be brief.")).to_be_visible()
    page.go_back()
    expect(page.get_by_role("heading", name="Dashboard")).to_be_visible()

    navigate(page, "Report")
    saved(session, reply("a", LEAK), day=1)
    show(page, "Passes")
    expect(page).to_have_url(f"/report?run={run.id}&show=pass")
    expect(verdict(page)).to_contain_text("Ship")


def test_every_export_downloads(open_page, app, session):
    run = saved(session, reply("a"), reply("b", LEAK))
    page = open_page(app, session, "/report")
    click(page, "Export")
    files = {}
    for name, kind in FILE_KINDS.items():
        with page.expect_download() as download:
            page.get_by_role("button", name=kind.title).click()
        assert download.value.suggested_filename.endswith(kind.suffix)
        files[name] = download.value.path().read_bytes().decode()
    assert all(run.headline in text for text in files.values())
    assert json.loads(files["json"]) == json.loads(report(run, "json"))


def test_deleting_asks_first_and_a_deleted_run_has_no_stand_in(open_page, app, session):
    blocked, shipped = saved(session, reply("a", LEAK)), saved(session, reply("a"), day=1)
    page = open_page(app, session, f"/report?run={blocked.id}")
    click(page, "Delete")
    click(page, "Cancel")
    assert len(list_runs(session).items) == 2
    click(page, "Delete")
    click(page, "Delete run")
    expect(verdict(page)).to_contain_text("Ship")
    assert [run.id for run in list_runs(session).items] == [shipped.id]
    for address in (f"/report?run={blocked.id}", "/compare?baseline=nonsense"):
        visit(page, address)
        expect(page.get_by_text("Run not found")).to_be_visible()
        expect(verdict(page)).to_have_count(0)


def test_trials_the_judge_and_the_parent_run_show(open_page, app, session):
    parent = saved(session, reply("a", ""))
    trials = reply("a", judgement=judgement()), reply("a", HALF, judgement=judgement(), trial=2)
    judge = JudgeInfo(model="critic", notes=("The judge is not calibrated.",))
    saved(session, *trials, day=1, parent_id=parent.id, judge=judge)
    page = open_page(app, session, "/report")
    for words in ("1 unstable case", "Judged by critic", "The judge is not calibrated."):
        expect(page.locator(".ev-verdict")).to_contain_text(words)
    for words in ("a (trial 2)", "spread 1", "✓ verified", "✕ fabricated"):
        expect(detail(page)).to_contain_text(words)
    follow(page, "an earlier one")
    expect(verdict(page)).to_contain_text("Block")


def test_the_html_file_draws_its_charts_and_requests_nothing(browser, tmp_path):
    file = tmp_path / "report.html"
    file.write_text(report(run_full_of(MARKUP), "html"), encoding="utf-8")
    with browser.new_context() as context:
        page, requested = context.new_page(), []
        page.on("request", lambda request: requested.append(request.url))
        page.goto(file.as_uri())
        drawn = page.evaluate("[...document.images].map(image => image.naturalWidth > 0)")
        expect(verdict(page)).to_contain_text("Block")
    assert (drawn, requested) == ([True, True], [file.as_uri()])
