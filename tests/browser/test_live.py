"""Calling a model from Run, then retrying and judging from Report."""

import re
from threading import Event

import pytest
from playwright.sync_api import expect

from evalgate_core.domain.prompts import Prompt
from evalgate_core.store import cases, prompts, runs
from tests.support.browser import choose, click, field, fill, settle, sign_in, visit
from tests.support.scoring import attempt
from tests.support.scripted_endpoint import JUDGE, KEY, WRITER, Say

LIVE = "/run?source=live"
MARKUP = "![x](http://127.0.0.1:1/x.png) <img src=http://127.0.0.1:1/y.png> **b**"


@pytest.fixture(autouse=True)
def project(session):
    prompts.create_prompt(session, Prompt(name=MARKUP, text="Be kind.", model=WRITER))
    rows = [attempt(name=f"c{n}", input=f"question {n}", forbidden_keywords=["zzz"]) for n in "012"]
    cases.import_cases(session, [row.case for row in rows])


def press(page, name):
    """A page that shows progress never settles."""
    page.get_by_role("button", name=name).click()


def test_without_an_endpoint_the_page_says_how_to_set_one(page):
    visit(page, LIVE)
    expect(page.get_by_text("EVALGATE_MODEL_URL")).to_be_visible()


def test_paid_answers_survive_a_refresh_and_a_crash(start_app, open_page, session, endpoint):
    crashed = Event()
    endpoint.say("First", "Second", lambda request: crashed.wait(300))
    app = start_app(**endpoint.env)
    page = open_page(app, session, LIVE)
    fill(page, "Calls at once", "1")
    press(page, "Call the model")
    expect(page.get_by_text("Calling the model: 2 of 3")).to_be_visible()
    page.reload()
    expect(page.get_by_text("Calling the model: 2 of 3")).to_be_visible()
    press(page, "Cancel")
    expect(page.get_by_text("Stopping.")).to_be_visible()

    app.restart()
    crashed.set()
    visit(page, LIVE)
    sign_in(page, session.email)
    expect(page.get_by_text("2 of 3 responses are kept")).to_be_visible(timeout=60_000)
    press(page, "Resume")
    page.wait_for_url("**/report?run=*")
    [run] = runs.list_runs(session).items
    texts = [result.response.text for result in runs.get_run(session, run.id).results]
    assert (texts, len(endpoint.requests)) == (["First", "Second", "You said: question 2"], 4)


def test_a_second_process_says_that_the_run_is_elsewhere_and_can_cancel_and_resume_it(
    start_app, open_page, session, endpoint
):
    released = Event()
    endpoint.say("First", lambda request: released.wait(300) and "Second")
    page = open_page(start_app(**endpoint.env), session, LIVE)
    other = open_page(start_app(**endpoint.env), session)
    fill(page, "Calls at once", "1")
    press(page, "Call the model")
    expect(page.get_by_text("Calling the model: 1 of 3")).to_be_visible()

    other.goto("/run")
    expect(other.get_by_text("running elsewhere")).to_be_visible()
    expect(other.get_by_role("button", name="Resume")).to_have_count(0)
    press(other, "Cancel")
    expect(page.get_by_text("Stopping.")).to_be_visible()
    released.set()
    for each in (page, other):
        expect(each.get_by_text("was cancelled. 2 of 3 responses are kept")).to_be_visible()
    press(other, "Resume")
    other.wait_for_url("**/report?run=*")
    expect(other.get_by_text("called with the endpoint’s default temperature")).to_be_visible()
    press(page, "Save as it is")
    [run] = runs.list_runs(session).items
    page.wait_for_url(f"**/report?run={run.id}")
    assert (len(endpoint.requests), runs.list_runs(session).items) == (3, [run])


def test_resuming_offers_the_users_own_cap_and_a_priced_model_gets_the_usual_one(
    start_app, open_page, session, endpoint
):
    endpoint.models.append({"id": "priced", "pricing": {"prompt": "0", "completion": "0.001"}})
    endpoint.say(Say("", cost=0.2))
    page, cap = open_page(start_app(**endpoint.env), session, LIVE), "Spending cap ($)"
    fill(page, cap, "0.3")
    press(page, "Call the model")
    expect(page.get_by_text("Stopped at the cap of $0.3: $0.2 spent.")).to_be_visible()
    expect(field(page, cap)).to_have_value("0.3")
    press(page, "Resume")
    expect(page.get_by_text("2 of 3 responses are kept. Empty the cap")).to_be_visible()
    expect(field(page, cap)).to_have_value("0.3")

    click(page, "Discard")
    click(page, "Discard the answers")
    expect(field(page, cap)).to_have_value("")
    choose(page, re.compile(r"\bModel"), "priced")
    expect(field(page, cap)).to_have_value("5")


def test_errors_are_retried_and_the_run_is_judged(start_app, open_page, session, endpoint):
    endpoint.models.append({"id": MARKUP})
    endpoint.say(Say(f"{MARKUP} {KEY}", status=404))
    app = start_app(**endpoint.env)
    page = open_page(app, session, LIVE)
    fill(page, "Temperature", "0.2")
    press(page, "Call the model")
    expect(page.get_by_text("HTTP 404").first).to_be_visible()
    assert KEY not in page.content()

    click(page, "Retry 1 error")
    expect(field(page, "Temperature")).to_have_value("0.20")
    fill(page, "Temperature", "")
    press(page, "Call the model")
    expect(page.get_by_text("This run follows from")).to_be_visible()
    settle(page)
    assert [request.body.get("temperature") for request in endpoint.requests] == [0.2] * 3 + [None]

    click(page, "Judge this run")
    choose(page, "Judge model", MARKUP)
    choose(page, "Rubric", "support v1")
    click(page, "Start judging")
    expect(page.get_by_text("Choose a judge of another")).to_be_visible()
    choose(page, "Judge model", JUDGE)
    press(page, "Start judging")
    expect(page.get_by_text("The judge is not calibrated on support v1")).to_be_visible()
    judged, retried, first = runs.list_runs(session).items
    assert (judged.parent_id, retried.parent_id) == (retried.id, first.id)
    assert KEY not in app.log.read_text()
