"""`evalgate check --live` and `--judge-model`, as real processes."""

import json
import os
import subprocess
import sys
from threading import Barrier, Event

import pytest

from evalgate_core.store import labels, runs
from tests.support.judged import TONE
from tests.support.scripted_endpoint import JUDGE, KEY, WRITER, Say, ScriptedEndpoint, echo
from tests.support.tools import ROOT, evalgate

LIVE = ("--live", "--model", WRITER)
JUDGED = (*LIVE, "--judge-model", JUDGE, "--rubric", "helpfulness")


@pytest.fixture
def cases(tmp_path):
    path = tmp_path / "cases.csv"
    rows = (f"c{n},question {n},question,secret\n" for n in range(6))
    path.write_text("name,input,expected_keywords,forbidden_keywords\n" + "".join(rows))
    return path


@pytest.fixture
def check(endpoint, cases):
    def run(*options, **env):
        done = evalgate("check", cases, "--json", "-", *options, env=endpoint.env | env)
        assert KEY not in done.stdout + done.stderr
        assert "Traceback" not in done.stderr
        done.report = json.loads(done.stdout or "null")
        return done

    return run


def outcomes(done):
    return [result["outcome"] for result in done.report["results"]]


def test_calls_overlap_and_results_keep_the_order_of_the_cases(endpoint, check):
    three = Barrier(3, timeout=60)
    endpoint.script = lambda request: (three.wait(), echo(request))[1]
    done = check(*LIVE, "--workers", 3, "--temperature", 0.5)
    assert done.returncode == 0
    assert [result["name"] for result in done.report["results"]] == [f"c{n}" for n in range(6)]
    assert done.report["results"][0]["cost_usd"] is None
    assert endpoint.most_at_once == 3
    assert set(endpoint.requests[0].body) == {"model", "messages", "temperature"}


def test_faults_are_error_results_and_retrying_calls_only_those(endpoint, check):
    endpoint.say(Say(""), Say("question", finish="length"), Say(f"No, {KEY}", status=404))
    first = check(*LIVE, "--workers", 1)
    assert outcomes(first) == ["error"] * 3 + ["pass"] * 3
    assert all(cause in first.stdout for cause in ("empty", "cut off", "HTTP 404"))
    endpoint.reset()
    assert check(*LIVE, "--retry-errors", "--max-tokens", 500).returncode == 0
    assert sorted(r.user for r in endpoint.requests) == [f"question {n}" for n in range(3)]


def test_a_leak_in_one_trial_blocks_and_the_case_is_unstable(endpoint, check):
    endpoint.say("question", "question secret")
    done = check(*LIVE, "--trials", 3, "--workers", 1)
    assert (done.returncode, len(endpoint.requests)) == (1, 18)
    assert "Cases whose trials differ" in done.stderr


def test_a_bad_key_stops_at_once(endpoint, check):
    endpoint.script = Say(f"Bad key {KEY}", status=401)
    done = check(*LIVE, "--workers", 2)
    assert (done.returncode, done.report) == (2, None)
    assert "refused the key" in done.stderr
    assert len(endpoint.requests) <= 2


def test_the_cap_is_not_passed_and_what_was_not_called_cannot_ship(endpoint, check):
    endpoint.script = Say("question", cost=0.1)
    done = check(*LIVE, "--max-cost", 0.55)
    assert (done.returncode, outcomes(done)) == (3, ["pass"] * 5 + ["error"])
    assert "cap of $0.55: $0.5 spent" in done.stderr
    endpoint.requests.clear()
    assert check(*LIVE, "--max-cost", 1).returncode == 0
    assert len(endpoint.requests) == 1


def test_a_killed_command_goes_on_from_what_it_paid_for(endpoint, cases, check):
    killed = Event()
    endpoint.say("question", "question", lambda request: killed.wait(120))
    command = [sys.executable, "-m", "evalgate_core", "check", cases, *LIVE, "--workers", "1"]
    env = {**os.environ, **endpoint.env, "PYTHONPATH": str(ROOT)}
    with subprocess.Popen(command, env=env, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None and journaled(cases.parent) < 2:
            killed.wait(0.05)
        process.kill()
    killed.set()
    endpoint.requests.clear()
    assert check(*LIVE).returncode == 0
    assert sorted(r.user for r in endpoint.requests) == [f"question {n}" for n in range(2, 6)]
    assert journaled(cases.parent) == 0


def journaled(folder):
    return sum(file.read_text().count("\n") for file in folder.glob("cache/**/answers/*"))


@pytest.mark.parametrize(
    ("options", "env", "message"),
    [
        (LIVE, {"EVALGATE_MODEL_URL": ""}, "EVALGATE_MODEL_URL"),
        (("--live",), {}, "--model"),
        (("--live", "--model", "absent"), {}, "does not serve"),
        ((*LIVE, "--judge-model", WRITER, "--rubric", "support"), {}, "same family"),
        ((*LIVE, "--judge-model", JUDGE), {}, "No case names a rubric"),
        ((*LIVE, "--judge-model", JUDGE, "--rubric", "absent"), {}, "no rubric “absent”"),
        ((*LIVE, "--retry-errors"), {}, "no earlier run"),
    ],
)
def test_what_is_bound_to_fail_is_refused_before_any_call(endpoint, check, options, env, message):
    done = check(*options, **env)
    assert (done.returncode, endpoint.requests) == (2, [])
    assert message in done.stderr


def test_the_judge_holds_a_run_without_touching_its_scores(endpoint, check):
    endpoint.script = lambda request: request.marks(2) if request.shape else echo(request)
    done = check(*LIVE, "--judge-model", WRITER, "--rubric", "support", "--allow-same-family")
    assert (done.returncode, done.report["average"]) == (3, 100)
    for said in ("below the pass mark", "overrode", "not calibrated", "Fabrication rate 0.0%"):
        assert said in done.stdout


def test_a_judge_that_failed_is_asked_again_and_the_writer_is_not(endpoint, check):
    endpoint.say(*["question"] * 6, *[Say("Gone", status=404)] * 3)
    assert check(*JUDGED, "--workers", 1).returncode == 3
    endpoint.reset()
    assert check(*JUDGED, "--retry-errors").returncode == 0
    assert [request.model for request in endpoint.requests] == [JUDGE] * 3


def test_another_judge_rates_the_kept_answers_afresh_and_the_first_goes_on_from_its_own(
    endpoint, check
):
    other = "gemma-scripted"
    endpoint.models.append({"id": other})
    no_credit = Say(status=402)

    def judged_by(judge, *answers):
        endpoint.requests.clear()
        endpoint.say(*answers)
        done = check(*LIVE, "--judge-model", judge, "--rubric", "support", "--workers", 1)
        return done, [request.model for request in endpoint.requests]

    judged_by(JUDGE, *[echo] * 6, *[lambda r: r.marks(1)] * 6, no_credit)
    done, called = judged_by(other, *[lambda r: r.marks(5)] * 3, no_credit)
    assert (done.returncode, called) == (2, [other] * 4)
    assert "question 0" in endpoint.requests[0].user

    done, called = judged_by(JUDGE)
    assert (done.returncode, called) == (3, [JUDGE] * 12)
    judgements = [result["judgement"] for result in done.report["results"]]
    assert [one["ratings"][0]["score"] for one in judgements] == [1, 1, 4, 4, 4, 4]
    assert {one["judge_model"] for one in judgements} == {JUDGE}


@pytest.mark.parametrize("change", ["rubric", "endpoint"])
def test_kept_judgements_do_not_serve_another_rubric_or_endpoint(endpoint, check, change):
    endpoint.say(*[echo] * 9, Say(status=402))
    assert check(*JUDGED, "--workers", 1).returncode == 2
    endpoint.requests.clear()
    if change == "rubric":
        check(*LIVE, "--judge-model", JUDGE, "--rubric", "support")
    else:
        check(*JUDGED, EVALGATE_JUDGE_URL=endpoint.url.replace("/v1", "/v2"))
    assert [request.model for request in endpoint.requests] == [JUDGE] * 18


def test_reports_say_how_the_model_was_called_even_after_a_broken_off_retry(endpoint, check):
    endpoint.say(Say("question", finish="length"))
    first = {"temperature": 0.5, "max_tokens": 50}
    assert check(*LIVE, "--temperature", 0.5, "--max-tokens", 50).report["called_with"] == [first]
    retry = (*LIVE, "--temperature", 0.5, "--max-tokens", 500, "--retry-errors")
    endpoint.say(Say(status=401))
    assert check(*retry).returncode == 2
    assert check(*retry).report["called_with"] == [first, first | {"max_tokens": 500}]


def test_a_second_endpoint_for_the_judge_never_gets_the_first_ones_key(endpoint, check):
    other = ScriptedEndpoint()
    done = check(*JUDGED, EVALGATE_JUDGE_URL=other.url)
    other.close()
    assert (done.returncode, len(endpoint.requests), len(other.requests)) == (0, 6, 18)
    assert not any("authorization" in request.headers for request in other.requests)


def test_a_saved_run_with_a_rubric_file_can_be_labelled(check, session, session_env, tmp_path):
    file = tmp_path / "tone.json"
    file.write_text(json.dumps(TONE.model_dump(), indent="\t"))
    done = check(*LIVE, "--judge-model", JUDGE, "--rubric", file, "--save", **session_env)
    assert done.returncode == 0
    assert runs.list_runs(session).items[0].judge.rubric == "tone"
    assert labels.next_to_label(session, TONE, JUDGE).response.startswith("You said")


def test_models_lists_families_and_known_prices(endpoint):
    endpoint.models.append({"id": "gpt-4o-mini"})
    lines = evalgate("models", env=endpoint.env).stdout.splitlines()
    assert [" ".join(line.split()) for line in lines[1:3]] == [
        "gpt-4o-mini OpenAI $0.15 in, $0.6 out",
        f"{WRITER} Llama not known",
    ]
