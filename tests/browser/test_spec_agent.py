import json
from threading import Event

import pytest
from playwright.sync_api import expect

from evalgate_core.spec_agent import saved
from evalgate_core.spec_agent.files import recordings
from tests.support.browser import choose, click, fill, settle, visit
from tests.support.scripted_endpoint import JUDGE, WRITER, Say
from tests.support.spec_script import (
    ANSWER,
    HOSTILE,
    IDEA,
    QUESTION,
    WRONG_COPY,
    hostile_parts,
    new_trace,
    run,
    script,
)


def open_tab(page, name):
    page.get_by_role("tab", name=name).click()
    settle(page)


def download(page, label):
    page.get_by_role("button", name="Download").first.click()
    with page.expect_download() as started:
        page.get_by_role("button", name=label).click()
    page.keyboard.press("Escape")
    return started.value.path()


def step(page, name, state):
    return page.locator(f".eg-step.{state}", has_text=name)


def test_the_recording_replays_and_its_wireframe_navigates(page):
    trace = next(iter(recordings().values()))
    visit(page, "/spec-agent")
    page.get_by_role("link", name="Watch a recorded run").click()
    expect(page.get_by_text("An unedited recording")).to_contain_text(trace.setup.writer_model)
    page.get_by_role("button", name="Play").click()
    expect(page.locator(".eg-step.active").first).to_be_visible()
    expect(page.get_by_text("Router: repair.")).to_be_visible(timeout=120_000)
    page.get_by_role("button", name="Skip to the end").click()
    expect(page.get_by_role("button", name="Play")).to_be_visible()
    expect(page.get_by_text("Delivered revision 1")).to_be_visible()

    open_tab(page, "Prototype")
    prototype, wireframe = trace.delivered.spec.prototype, page.locator(".st-key-wireframe")
    screen, seen = prototype.screen(prototype.entry), {prototype.entry}
    while onward := [a for a in screen.actions if a.target in prototype.reachable() - seen]:
        wireframe.get_by_role("button", name=onward[0].label, exact=True).first.click()
        screen = prototype.screen(onward[0].target)
        seen.add(screen.id)
        expect(wireframe.locator(".eg-wire b")).to_have_text(screen.title)
        settle(page)
    assert len(seen) > 1

    visit(page, "/spec-agent?view=Benchmark")
    expect(page.get_by_text("Repair lift, judged afresh").first).to_be_visible()
    expect(page.get_by_test_id("stVegaLiteChart").first).to_be_visible()


def test_an_interview_survives_a_refresh_and_a_failure(start_app, open_page, session, endpoint):
    release, writer = Event(), script(first=WRONG_COPY)

    def stories_fail(request):
        if request.shape == "Stories":
            release.wait(100)
            return Say("overloaded", status=400)
        return writer(request)

    endpoint.script = stories_fail
    page = open_page(start_app(**endpoint.env), session, "/spec-agent")
    fill(page, "Your product idea", IDEA)
    choose(page, "Writer", WRITER)
    choose(page, "Judge", WRITER)
    click(page, "Start")
    expect(page.get_by_text("are of the same family")).to_be_visible()
    choose(page, "Judge", JUDGE)
    page.get_by_role("button", name="Start").click()

    box = page.get_by_placeholder("Your answer")
    box.fill(ANSWER)
    page.reload()
    expect(box).to_have_value(ANSWER)
    box.press("Enter")
    expect(page.get_by_text(f"4. {QUESTION}")).to_be_visible()
    page.reload()
    expect(page.get_by_text(f"3. {ANSWER}")).to_be_visible()
    expect(box).to_have_value("")
    page.get_by_role("button", name="That is enough").click()

    expect(step(page, "Stories", "active")).to_be_visible()
    release.set()
    expect(page.get_by_text("failed at the Stories step")).to_be_visible()
    expect(page.get_by_text("R1 (must): An owner books a walk.")).to_be_visible()
    endpoint.script = writer
    page.get_by_role("button", name="Continue").click()
    expect(page.get_by_text("Delivered revision 1, with 0 blocking defects")).to_be_visible()

    page.get_by_text("R2 (should)").click()
    expect(page.locator("mark.quote", has_text="cancel up to two hours before")).to_be_visible()
    open_tab(page, "Changes")
    expect(page.locator("del")).to_have_text("Reserve")
    assert json.loads(download(page, "Whole spec").read_text())["prd"]["title"] == "Walkies"

    click(page, "Label on the Judge page")
    expect(page.get_by_role("button", name="Save the label")).to_be_visible()
    expect(page.get_by_text(f"Turn 3, user: {ANSWER}")).to_be_visible()


def test_the_downloaded_prototype_is_clickable(page, session, endpoint, browser, tmp_path):
    endpoint.script = script()
    saved.save_trace(session, trace := run(endpoint))
    visit(page, f"/spec-agent?run={trace.id}")
    (file := tmp_path / "prototype.html").write_bytes(download(page, "Prototype").read_bytes())
    with browser.new_context() as context:
        opened = context.new_page()
        opened.goto(file.as_uri())
        expect(opened.get_by_role("heading", name="Thanks")).to_be_hidden()
        opened.get_by_role("link", name="Book walk").click()
        expect(opened.get_by_role("heading", name="Thanks")).to_be_visible()
        expect(opened.get_by_role("heading", name="Pick a time")).to_be_hidden()


def test_a_models_markup_stays_text_in_every_tab(page, session, endpoint):
    hostile = hostile_parts()
    del hostile["interview"]
    endpoint.script = script(hostile, hostile, findings=[{"quote": HOSTILE, "reason": HOSTILE}])
    trace = run(endpoint, new_trace().model_copy(update={"idea": f"{IDEA} {HOSTILE}"}))
    saved.save_trace(session, trace)
    visit(page, "/spec-agent")
    page.get_by_role("link", name="An app where").click()
    main = page.get_by_test_id("stMain")
    for name in ("Stories", "Prototype", "Scorecard", "Interview", "PRD"):
        open_tab(page, name)
        expect(page.get_by_role("tabpanel").filter(visible=True)).to_contain_text("<img src=x>")
        expect(main.locator("img[src*='picture'], img[src='x']")).to_have_count(0)


@pytest.mark.parametrize("address", ["nonsense", "5d7c2a0e-0000-4000-8000-000000000000"])
def test_an_unknown_run_gets_a_plain_message(page, address):
    visit(page, f"/spec-agent?run={address}")
    expect(page.get_by_test_id("stAlert")).to_contain_text("spec run")
