"""The spending cap, when calls that may have been charged for bring no answer."""

import json

import pytest

from evalgate_core.domain.prompts import Prompt
from evalgate_core.judge import library
from evalgate_core.judge.job import Job
from evalgate_core.judge.plan import Plan, plan_judging
from evalgate_core.models.responding import wanted
from tests.support.scoring import attempt
from tests.support.scripted_endpoint import JUDGE, WRITER, Say

CASES = [attempt(name=f"c{n}", forbidden_keywords=["secret"]).case for n in range(6)]
# 32,000 tokens out cost $0.32, and a scripted answer costs $0.0002.
PRICING = {"prompt": "0", "completion": "0.00001"}
TOO_SLOW = Say("Late", delay=60)


@pytest.fixture(autouse=True)
def configured(endpoint, monkeypatch):
    endpoint.models = [{"id": name, "pricing": PRICING} for name in (WRITER, JUDGE)]
    for name, value in (endpoint.env | {"EVALGATE_MODEL_TIMEOUT": "1"}).items():
        monkeypatch.setenv(name, value)


def run(attempts=None, **fields):
    plan = Plan(**{"prompt": Prompt(model=WRITER), "workers": 1} | fields)
    job = Job(plan, attempts or wanted(CASES, 1))
    job.connect(email=None)
    return job, job.run(lambda arrived: None)


def test_time_outs_count_as_long_replies_and_reach_the_cap(endpoint):
    endpoint.script = TOO_SLOW
    job, halt = run(cap_usd=0.7, workers=4)
    assert halt.message == (
        "Stopped at the cap of $0.7: $0 spent, $0.64 counted for 2 calls with no answer."
    )
    assert len(endpoint.requests) == 2
    assert all("timed out" in one.response.error for one in job.attempts[:2])


def test_a_time_out_costs_its_input_and_its_token_limit_and_the_run_goes_on(endpoint):
    endpoint.models[0]["pricing"] = PRICING | {"prompt": "0.000001"}
    endpoint.say(TOO_SLOW)
    job, halt = run(cap_usd=0.1, parameters={"max_tokens": 100})
    sent = len(json.dumps(endpoint.requests[0].body))
    assert (halt, job.caller.lost_usd) == (None, pytest.approx(sent * 0.000001 + 0.001))
    assert job.attempts[0].response.cost_usd is None
    assert job.progress.startswith("Calling the model: 6 of 6, 1 error, $0.0015 spent, ")


def test_a_time_out_never_counts_for_less_than_an_answer_cost(endpoint):
    endpoint.say(Say("Dear", cost=2), TOO_SLOW)
    job, halt = run(cap_usd=5)
    assert (halt.kind, job.caller.lost_usd, len(endpoint.requests)) == ("cap", 2, 2)


@pytest.mark.parametrize(("cap", "calls"), [(5, 1), (None, 6)])
def test_a_time_out_at_no_known_price_stops_only_a_run_with_a_cap(endpoint, cap, calls):
    endpoint.models = [{"id": WRITER}]
    endpoint.say(TOO_SLOW)
    _, halt = run(cap_usd=cap)
    assert len(endpoint.requests) == calls
    assert halt is None if cap is None else "cost was not measured" in halt.message


@pytest.mark.parametrize(
    ("answer", "counted"),
    [
        (Say(drop=True), 0.32),
        (Say("Upstream timed out", status=504), 0.32),
        (Say(raw='{"error": {"code": 504, "message": "Upstream timed out"}}'), 0.32),
        (Say(raw='{"choices": []}'), 0.32),
        (Say("x" * 17_000_000), 0.32),
        (Say("Busy", status=503), 0),
        (Say("Slow down", status=429), 0),
        (Say("Too long", status=400), 0),
    ],
    ids=range(8),
)
def test_every_try_that_may_have_been_charged_for_counts(endpoint, answer, counted):
    endpoint.say(answer)
    job, halt = run(cap_usd=5)
    assert (halt, job.caller.lost_usd) == (None, counted)


def test_a_retry_that_would_pass_the_cap_is_not_made(endpoint):
    endpoint.script = Say(drop=True)
    job, halt = run(cap_usd=0.5)
    assert (halt.kind, len(endpoint.requests), len(job.unanswered)) == ("cap", 1, 6)


def test_a_judge_that_times_out_takes_no_sample_past_the_cap(endpoint):
    endpoint.script = TOO_SLOW
    attempts = [attempt("An answer to rate", forbidden_keywords=["secret"])]
    judging = plan_judging(JUDGE, WRITER, attempts, library.latest(None), "support")
    job, halt = run(attempts, cap_usd=0.7, judging=judging, fetches=False)
    assert (halt.kind, len(endpoint.requests)) == ("cap", 2)
    assert job.decide(None).verdict.decision == "needs_review"
