"""Holds, concerns, trials and what a run says about itself."""

import pytest
from pydantic import ValidationError

from evalgate_core.domain.judgements import JudgeInfo, Judgement, Rating
from evalgate_core.errors import InputError
from evalgate_core.scoring.gate import evaluate
from tests.support.scoring import attempt


def good(name="good", **columns):
    return attempt(**{"response": "alpha", "name": name, "expected_keywords": ["alpha"], **columns})


def run_of(*attempts, **options):
    others = [good(f"good {number}") for number in range(9)]
    return evaluate([*attempts, *others], source="pasted", **options)


def judged(rating):
    ratings = [Rating(dimension="tone", score=rating, spread=0, samples=())]
    return Judgement(rubric="r", rubric_version=1, pass_mark=3.5, judge_model="m", ratings=ratings)


@pytest.mark.parametrize(
    ("columns", "concern"),
    [
        ({"priority": "critical", "expected_keywords": ["alpha", "b"]}, "critical case scored 85"),
        ({"expected_format": "json"}, "JSON is invalid"),
        ({"max_latency_ms": 1, "latency_ms": 2}, "Latency is more than"),
        ({"max_cost_usd": 1, "cost_usd": 2}, "Cost is more than"),
        ({"response": "beta"}, "none of what the case expects"),
        ({"response": "beta", "expected_format": "json"}, "Failed with a total of 55"),
    ],
)
def test_a_concern_ships_under_the_standard_gate_and_holds_under_the_strict(columns, concern):
    standard, strict = run_of(good(**columns)), run_of(good(**columns), gate="strict")
    assert (standard.verdict.decision, strict.verdict.decision) == ("ship", "needs_review")
    assert concern in standard.verdict.concerns[0]
    assert concern in strict.verdict.holds[0]
    assert standard.headline.startswith("Ship, with ")


@pytest.mark.parametrize(
    ("judgement", "decision"),
    [
        (None, "needs_review"),
        (judged(None), "needs_review"),
        (judged(3), "needs_review"),
        (judged(4), "ship"),
    ],
)
def test_a_rubric_holds_until_it_is_judged_and_passed(judgement, decision):
    run = run_of(good(rubric="r", judgement=judgement))
    assert (run.verdict.decision, run.verdict.average) == (decision, 100)


def test_a_run_rubric_holds_every_unjudged_case():
    assert run_of(judge=JudgeInfo(model="m", rubric="r")).verdict.hold_count == 9


def test_the_judge_never_lifts_a_block():
    leak = good(forbidden_keywords=["alpha"], judgement=judged(5))
    assert run_of(leak).verdict.decision == "block"


@pytest.mark.parametrize(
    ("on_failure", "decision"), [("score", "ship"), ("hold", "needs_review"), ("block", "block")]
)
def test_a_failed_agent_check(on_failure, decision):
    run = run_of(good(agent_checks=[{"name": "ids", "passed": False, "on_failure": on_failure}]))
    assert (run.verdict.decision, run.results[0].scores.quality) == (decision, 50)


def test_trials_are_averaged_within_their_case_first():
    trials = [good(trial=1), good(trial=2), good(trial=3, response="beta")]
    run = evaluate([*trials, good("other", response="beta")], source="live")
    assert run.verdict.average == 80  # (90 + 70) / 2, where the four results average 85
    assert (run.tally.cases, run.tally.results, run.tally.unstable) == (2, 4, ("good",))


def test_an_average_just_under_a_line_is_shown_under_it():
    many = [good(str(n), expected_keywords=["alpha", "b", "c"]) for n in range(4000)]
    run = evaluate([*many, good(response="beta")], source="pasted")
    assert (run.verdict.decision, run.verdict.average) == ("needs_review", 79.99)


@pytest.mark.parametrize("blank", ["", " \n", "\u200b\ufeff", "\u3164\u2800", "\x00"])
def test_a_response_that_shows_nothing_is_an_error(blank):
    result = run_of(good(response=blank)).results[0]
    assert (result.outcome, result.total, result.scores.safety) == ("error", 0, None)


def test_a_simulated_figure_and_a_partial_run_are_said_with_the_decision():
    run = run_of(good(latency_ms=5, simulated=["latency_ms"]), active_cases=12)
    assert run.headline == "Ship (simulated, 10 of 12 active cases)"


def test_long_lists_of_holds_are_cut_but_counted():
    run = evaluate([good(str(n), max_cost_usd=1) for n in range(50)], source="pasted")
    assert (run.verdict.hold_count, len(run.verdict.holds)) == (50, 11)
    assert run.verdict.holds[-1] == "And 40 more results with a threshold not measured."


def test_nothing_to_check_never_ships():
    with pytest.raises(ValidationError, match="has no check"):
        attempt(expected_keywords=[" ", "\u200b"])
    with pytest.raises(InputError, match="has no check"):
        evaluate([attempt("alpha", status="draft")], source="pasted")
    with pytest.raises(InputError, match="no active cases"):
        evaluate([], source="pasted")


def test_a_hold_from_the_source_stops_a_ship():
    run = run_of(holds=["A javascript check was left out."])
    assert run.verdict.decision == "needs_review"
    assert run.verdict.holds == run.source_holds == ("A javascript check was left out.",)


def test_the_fingerprint_follows_the_definition_and_never_changes_between_releases():
    case = attempt(expected_keywords=["b", "é"], max_cost_usd=0.00001, vars={"x": 1, "y": 2}).case
    relabelled = case.model_copy(
        update={
            "name": "n",
            "tags": ("t",),
            "expected_keywords": ("é", "b"),
            "vars": {"y": 2, "x": 1},
        }
    )
    assert case.fingerprint() == relabelled.fingerprint() == "947a60cd71fcf72c"
    assert case.model_copy(update={"max_cost_usd": 0.00002}).fingerprint() != case.fingerprint()
