"""One job and two app processes, on both transports. The other process is a real one."""

import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier, Event
from uuid import uuid4

import pytest

from evalgate_core.domain.prompts import Prompt
from evalgate_core.errors import InputError
from evalgate_core.judge import background
from evalgate_core.judge.plan import Plan
from evalgate_core.models.responding import wanted
from evalgate_core.store import live, runs
from evalgate_core.store.errors import ConflictError, NotFoundError, UnavailableError
from tests.models.test_background import CASES, configured, ended, saved, start  # noqa: F401
from tests.support.scripted_endpoint import WRITER, Say
from tests.support.store_fixtures import account_env
from tests.support.tools import ROOT

RESUME = """
import os, sys, time
from evalgate_core.judge import background, task
from evalgate_core.store import accounts, live

live.CLAIM_SECONDS, task.RENEW_SECONDS = int(sys.argv[1]), 0.2
session = accounts.sign_in(os.environ["EVALGATE_EMAIL"], os.environ["EVALGATE_PASSWORD"])
resumed = background.current_task(session)
background.resume(session, resumed, None)
while resumed.running:
    time.sleep(0.02)
"""
NO_CREDIT = Say(status=402)


class Slow:
    """An answer that comes when the test lets it."""

    def __init__(self):
        self.asked, self.allowed = Event(), Event()

    def __call__(self, request):
        self.asked.set()
        self.allowed.wait(120)
        return "Slow"


@pytest.fixture
def stopped(any_session, endpoint):
    """This process's task, which has the first of five answers."""
    endpoint.say("First", NO_CREDIT)
    task = ended(start(any_session))
    endpoint.reset()
    return task


@pytest.fixture
def resume_elsewhere(any_settings, any_session):
    env = os.environ | account_env(any_settings, any_session)
    env |= {"EVALGATE_MODEL_USERS": any_session.email, "PYTHONPATH": str(ROOT)}
    started = []

    def resume(claim_seconds=120):
        command = [sys.executable, "-c", RESUME, str(claim_seconds)]
        started.append(subprocess.Popen(command, env=env))
        return started[-1]

    yield resume
    for process in started:
        process.kill()
        process.wait()


def once_free(session):
    deadline = time.monotonic() + 60
    while (task := background.current_task(session)).elsewhere:
        assert time.monotonic() < deadline
        time.sleep(0.1)
    return task


def texts(run):
    return [result.response.text for result in run.results]


def asked(endpoint):
    return [int(request.user[-1]) for request in endpoint.requests]


def test_a_job_that_runs_elsewhere_can_only_be_cancelled_and_keeps_its_answers(
    any_session, endpoint, stopped, resume_elsewhere
):
    endpoint.say("Second", slow := Slow())
    other = resume_elsewhere()
    assert slow.asked.wait(120)
    with pytest.raises(ConflictError, match="elsewhere"):
        background.resume(any_session, stopped, None)
    for action in (background.save_as_it_is, background.discard):
        with pytest.raises(ConflictError, match="elsewhere"):
            action(any_session, stopped)
    assert background.current_task(any_session).elsewhere

    background.cancel(any_session, stopped)
    renewals = set()
    while len(renewals) < 3:
        renewals.add(live.unfinished_job(any_session).claimed_until)
        time.sleep(0.05)
    slow.allowed.set()
    assert other.wait(120) == 0
    task = background.current_task(any_session)
    assert (task.message, task.job.unanswered) == ("The run was cancelled.", [3, 4])
    background.resume(any_session, task, None)
    assert texts(saved(any_session, task))[:3] == ["First", "Second", "Slow"]
    assert asked(endpoint) == [1, 2, 3, 4]


def test_a_page_that_is_out_of_date_saves_the_answers_of_the_other_process_too(
    any_session, endpoint, stopped, resume_elsewhere
):
    endpoint.say("The secret", NO_CREDIT)
    assert resume_elsewhere().wait(120) == 0
    background.save_as_it_is(any_session, stopped)
    run = saved(any_session, stopped)
    assert (texts(run)[:2], run.verdict.decision) == (["First", "The secret"], "block")


def test_a_job_that_was_finished_elsewhere_is_not_paid_for_or_saved_again(
    any_session, endpoint, stopped, resume_elsewhere
):
    assert resume_elsewhere().wait(120) == 0
    with pytest.raises(NotFoundError):
        background.resume(any_session, stopped, None)
    background.discard(any_session, stopped)
    assert background.current_task(any_session).saved
    assert (asked(endpoint), len(runs.list_runs(any_session).items)) == ([1, 2, 3, 4], 1)


@pytest.mark.skipif(sys.platform == "win32", reason="It has no signal that freezes a process.")
def test_a_frozen_process_loses_its_claim_and_on_waking_pays_and_overwrites_nothing(
    any_session, endpoint, stopped, resume_elsewhere
):
    endpoint.say("Second", slow := Slow(), "The secret", NO_CREDIT)
    other = resume_elsewhere(claim_seconds=5)
    assert slow.asked.wait(120)
    while live.kept_attempts(any_session, stopped.job.plan.id)[1].response.error:
        time.sleep(0.05)
    other.send_signal(signal.SIGSTOP)
    background.resume(any_session, once_free(any_session), None)
    ended(stopped)
    slow.allowed.set()
    other.send_signal(signal.SIGCONT)
    assert other.wait(120) == 0
    background.save_as_it_is(any_session, stopped)
    assert texts(saved(any_session, stopped))[:3] == ["First", "Second", "The secret"]
    assert asked(endpoint) == [1, 2, 2, 3]


def test_a_call_that_outlasts_the_claim_does_not_lose_it(session, endpoint, monkeypatch):
    monkeypatch.setattr(live, "CLAIM_SECONDS", 3)
    monkeypatch.setattr("evalgate_core.judge.task.RENEW_SECONDS", 0.1)
    endpoint.say(slow := Slow())
    task = start(session)
    time.sleep(4)
    with pytest.raises(ConflictError):
        live.Claim(session, task.job.plan.id, uuid4()).take()
    slow.allowed.set()
    assert saved(session, task).tally.passed == 5


def test_of_many_who_claim_at_once_one_wins(any_session, stopped):
    together = Barrier(6, timeout=60)

    def take():
        together.wait()
        live.Claim(any_session, stopped.job.plan.id, uuid4()).take()

    with ThreadPoolExecutor(6) as pool:
        failures = [one.exception() for one in [pool.submit(take) for _ in range(6)]]
    assert (failures.count(None), {type(one) for one in failures if one}) == (1, {ConflictError})


def test_a_job_whose_cases_are_still_arriving_is_dropped_only_once_it_is_abandoned(any_session):
    plan = Plan(prompt=Prompt(model=WRITER))
    claim = live.Claim(any_session, plan.id, uuid4())
    claim.begin(plan.model_dump_json(), size=5)
    claim.keep(dict(enumerate(wanted(CASES[:2], 1))))
    task = background.current_task(any_session)
    assert task.elsewhere
    claim.release("Broke off.")
    claim.renew()
    with pytest.raises(InputError, match="before its first call"):
        background.save_as_it_is(any_session, task)
    assert background.current_task(any_session) is None
    assert live.unfinished_job(any_session) is None


def test_a_job_left_behind_by_its_saved_run_cannot_be_resumed(any_session, stopped, monkeypatch):
    def fail(claim):
        raise UnavailableError("The database is down.")

    with monkeypatch.context() as patch, pytest.raises(UnavailableError):
        patch.setattr(live.Claim, "close", fail)
        background.save_as_it_is(any_session, stopped)
    with pytest.raises(NotFoundError):
        live.Claim(any_session, stopped.job.plan.id, uuid4()).take()
    assert saved(any_session, start(any_session)).tally.passed == 5
