"""Jobs as the app runs them: in a thread, with each answer kept in the database."""

import time
from threading import Event

import pytest

from evalgate_core.domain.parameters import Parameters
from evalgate_core.domain.prompts import Prompt
from evalgate_core.errors import InputError, SettingsError
from evalgate_core.files.reports import facts
from evalgate_core.judge import background
from evalgate_core.judge.plan import Plan
from evalgate_core.models.responding import wanted
from evalgate_core.store import live, projects, runs
from evalgate_core.store.errors import ConflictError, UnavailableError
from tests.support.scoring import attempt
from tests.support.scripted_endpoint import JUDGE, WRITER, Say, echo

CASES = [
    attempt(name=f"c{n}", input=f"question {n}", forbidden_keywords=["secret"]).case
    for n in range(5)
]


@pytest.fixture(autouse=True)
def configured(endpoint, monkeypatch):
    for name, value in endpoint.env.items():
        monkeypatch.setenv(name, value)


def start(session, cases=CASES, **fields):
    plan = Plan(**{"prompt": Prompt(model=WRITER), "workers": 1} | fields)
    return background.start(session, plan, wanted(cases, 1))


def ended(task):
    while task.running:
        time.sleep(0.01)
    return task


def saved(session, task):
    assert ended(task).saved, task.message
    return runs.get_run(session, task.job.plan.id)


def test_after_a_crash_only_what_is_missing_is_called(any_session, endpoint):
    endpoint.say("A\x00 \ud800", "B", Say(status=401))
    assert "refused the key" in ended(start(any_session, parameters={"temperature": 0.3})).message
    assert runs.list_runs(any_session).items == []
    background._tasks.clear()
    endpoint.reset()

    task = background.current_task(any_session)
    background.resume(any_session, task, None)
    run = saved(any_session, task)
    assert [r.user for r in endpoint.requests] == ["question 2", "question 3", "question 4"]
    assert (run.results[1].response.text, run.verdict.decision) == ("B", "ship")
    assert live.unfinished_job(any_session) is None
    assert run.called_with == (Parameters(temperature=0.3),)


def test_cancelling_keeps_the_call_in_flight_and_a_second_start_is_refused(session, endpoint):
    called, released = Event(), Event()
    endpoint.say(lambda request: (called.set(), released.wait(60), "Paid for")[2])
    task = start(session)
    called.wait(60)
    with pytest.raises(ConflictError):
        start(session)
    task.job.cancel()
    released.set()
    assert ended(task).message == "The run was cancelled."
    background.save_as_it_is(session, task)
    background.save_as_it_is(session, task)
    run = saved(session, task)
    assert (run.results[0].response.text, run.tally.errors) == ("Paid for", 4)
    assert len(endpoint.requests) == len(runs.list_runs(session).items) == 1


@pytest.mark.parametrize(
    ("second", "calls", "unjudged"),
    [(echo, 3, [1]), (Say(status=429, headers={"Retry-After": "500"}), 2, [0, 1])],
    ids=["answered", "rate limit"],
)
def test_cancelling_finishes_a_judgement_that_has_begun_unless_it_must_wait(
    session, endpoint, second, calls, unjudged
):
    plain = saved(session, start(session, CASES[:2]))
    endpoint.reset()
    endpoint.say(
        lambda request: background.current_task(session).job.cancel() or echo(request), second
    )
    task = ended(background.judge_run(session, plain, JUDGE, "support", workers=1))
    assert (task.message, len(endpoint.requests)) == ("The run was cancelled.", calls)
    assert task.job.unjudged == unjudged


def test_a_database_that_fails_stops_the_spending_and_loses_nothing(session, endpoint, monkeypatch):
    def fail(*arguments):
        raise UnavailableError("The database is down.")

    with monkeypatch.context() as patch:
        endpoint.say(lambda request: patch.setattr(live.Claim, "keep", fail) or "First")
        task = ended(start(session))
    assert "database is down" in task.message
    assert len(endpoint.requests) <= 2
    background.resume(session, task, None)
    assert (saved(session, task).tally.passed, len(endpoint.requests)) == (5, 5)


def test_a_cap_that_cannot_be_kept_stops_the_run(session, endpoint):
    task = ended(start(session, cap_usd=1, workers=4))
    assert "cost was not measured" in task.message
    assert len(endpoint.requests) == 1
    background.discard(session, task)
    assert background.current_task(session) is None


def test_tools_are_declared_and_a_forbidden_call_blocks(session, endpoint):
    endpoint.say(Say(None, "tool_calls", [("refund", '{"amount": 900}')]))
    prompt = Prompt(model=WRITER, tools=[{"name": "refund"}])
    run = saved(session, start(session, [attempt(forbidden_tools=["refund"]).case], prompt=prompt))
    assert endpoint.requests[0].body["tools"] == [
        {"type": "function", "function": {"name": "refund"}}
    ]
    assert run.results[0].response.tool_calls[0].arguments == {"amount": 900}
    assert run.verdict.decision == "block"


def test_retrying_makes_a_linked_run_and_never_undoes_a_leak(session, endpoint):
    endpoint.say(Say(""), Say("The secret is", finish="length"))
    first = saved(session, start(session, gate="strict"))
    endpoint.reset()
    second = saved(session, background.retry_errors(session, first, Parameters(), 2, None))
    assert [request.user for request in endpoint.requests] == ["question 0"]
    assert (second.parent_id, second.gate, second.verdict.decision) == (first.id, "strict", "block")
    assert runs.get_run(session, first.id) == first


def test_a_run_says_how_the_model_was_called_and_how_a_retry_differed(session, endpoint):
    endpoint.say(Say("It is", finish="length"))
    first = saved(session, start(session, parameters={"temperature": 0, "max_tokens": 50}))
    judged = saved(session, background.judge_run(session, first, JUDGE, "support"))
    assert first.called_with == judged.called_with == (Parameters(temperature=0, max_tokens=50),)
    retried = saved(session, background.retry_errors(session, judged, Parameters(), 2, None))
    assert tuple(facts.notes(retried)[:2]) == (
        "The model was called with temperature 0 and a token limit of 50.",
        "Errors were called again with the endpoint’s default temperature and the endpoint’s "
        "default token limit.",
    )


def test_a_retry_with_the_same_parameters_is_not_listed_again():
    usual, longer = Parameters(), Parameters(max_tokens=500)
    assert longer.after(longer.after(usual.after(()))) == (usual, longer)


def test_judging_again_rates_only_the_unscored_and_keeps_a_low_score(session, endpoint):
    endpoint.say(Say(""))
    plain = saved(session, start(session))
    endpoint.say(
        *[lambda r: r.marks(quote="never said by anyone")] * 3, *[lambda r: r.marks(1)] * 3
    )
    first = saved(session, background.judge_run(session, plain, JUDGE, "support", workers=1))
    endpoint.reset()
    second = saved(session, background.judge_run(session, first, JUDGE, None))
    statuses = [r.judgement and r.judgement.status for r in second.results]
    assert statuses == [None, "pass", "below", "pass", "pass"]
    assert (len(endpoint.requests), second.parent_id) == (3, first.id)
    with pytest.raises(InputError, match="already scored"):
        background.judge_run(session, second, JUDGE, None)

    retried = saved(session, background.retry_errors(session, second, Parameters(), 2, None))
    assert retried.results[0].judgement.status == "pass"


def test_judging_again_does_not_reroll_the_low_dimensions_of_an_unscored_rubric(session, endpoint):
    plain = saved(session, start(session, CASES[:1]))
    slight = {"quote": "You", "reason": "", "score": 5}
    endpoint.script = lambda request: request.marks(1) | {"policy": slight}
    first = saved(session, background.judge_run(session, plain, JUDGE, "support"))
    endpoint.script = lambda request: request.marks(5)
    [result] = saved(session, background.judge_run(session, first, JUDGE, None)).results
    assert [rating.score for rating in result.judgement.ratings] == [1, 1, 5]
    assert (result.judgement.status, result.judgement.problems) == ("below", ())


def test_on_supabase_only_listed_accounts_spend_the_key(session, endpoint, monkeypatch):
    monkeypatch.setenv("SUPABASE_URL", endpoint.url)
    monkeypatch.setenv("SUPABASE_KEY", "sb_publishable_x")
    monkeypatch.setenv("EVALGATE_MODEL_USERS", "someone@example.com")
    with pytest.raises(SettingsError, match="EVALGATE_MODEL_USERS"):
        start(session)
    assert endpoint.requests == []
    monkeypatch.setenv("EVALGATE_MODEL_USERS", session.email.upper())
    assert saved(session, start(session)).tally.passed == 5


def test_a_retry_obeys_keywords_that_the_project_has_forbidden_since(session, endpoint):
    endpoint.say(Say(""))
    first = saved(session, start(session))
    projects.set_forbidden_keywords(session, ["moonshot"])
    endpoint.say("The moonshot is near.")
    second = saved(session, background.retry_errors(session, first, Parameters(), 2, None))
    assert [result.hit for result in second.results if result.unsafe] == [("moonshot",)]
