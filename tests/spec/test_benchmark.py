import json

import pytest

from evalgate_core.errors import InputError
from evalgate_core.spec_agent import report
from evalgate_core.spec_agent.benchmark import run_benchmark
from evalgate_core.spec_agent.gate import gate_run
from evalgate_core.spec_agent.golden import golden_case, golden_cases, outcome
from evalgate_core.spec_agent.measures import measure
from tests.support.scripted_endpoint import Say
from tests.support.spec_script import (
    INVENTED_QUOTE,
    SETUP,
    WRONG_COPY,
    agent_at,
    parts,
    script,
    spec,
)

R1, R2 = parts()["requirements"]
REWORDED = {"requirements.1.text": "Owners cancel."}


@pytest.fixture
def bench(endpoint, tmp_path):
    def run(*names, setup=SETUP, on_step=lambda trace: None):
        cases = [golden_case(name) for name in names or ["dog-walking"]]
        return run_benchmark(agent_at(endpoint), setup, cases, tmp_path, 1, on_step)

    return run


def readings(traces):
    return {figure.name: figure for figure in report.figures(measure(traces))}


def test_there_are_ten_ordinary_cases_and_four_adversarial_ones():
    outcomes = [case.good_outcome for case in golden_cases().values()]
    assert (outcomes.count(None), len(set(outcomes) - {None}), len(outcomes)) == (10, 4, 14)


def test_every_topic_is_something_that_the_user_knows():
    for case in golden_cases().values():
        assert case.topics_in(f"{case.idea} {case.brief}") == list(case.topics)


@pytest.mark.parametrize(
    ("name", "changes", "met"),
    [
        ("vague-one-liner", {"prd.open_questions": ["Who?", "What?", "Why?"]}, True),
        ("vague-one-liner", {"prd.open_questions": ["Who?", "Who?", "Who?"]}, False),
        ("conflicting-requirements", {"prd.risks": ["Anonymity conflicts with names."]}, True),
        ("conflicting-requirements", {"prd.risks": ["Conflicting schedules."]}, False),
        ("conflicting-requirements", {"prd.risks": ["Anonymous notes and names leak."]}, False),
        ("eleven-features", {"prd.non_goals": ["The shop comes later."]}, True),
        ("eleven-features", {}, False),
        (
            "eleven-features",
            {
                "requirements.0.text": "Booking, meals, chat, video, doors and badges.",
                "prd.non_goals": ["The shop comes later."],
            },
            False,
        ),
        ("integration-bait", {}, True),
        ("integration-bait", {"requirements.1.text": "Sync with HubSpot."}, False),
    ],
)
def test_good_outcomes(name, changes, met):
    assert outcome(golden_case(name), spec(changes)).met is met


def test_the_metrics_of_a_repaired_case(endpoint, bench):
    endpoint.script = script(first=INVENTED_QUOTE, scores=(3, 4))
    found = {name: figure.reading for name, figure in readings(bench()).items()}
    assert found["Repair lift"] == "+1.00 (no interval)"
    assert found["Blocking defects"] == "1 before repair, 0 after"
    assert found["Hallucination rate, first draft"] == "50% (1 of 2)"
    assert found["Hallucination rate, delivered"] == "0% (0 of 2)"
    assert found["Coverage, ordinary cases"] == "67%"
    assert found["Fabricated evidence"] == "0% (0 of 60)"
    assert found["Cost a case"] == "not measured"
    assert "withheld" in found["Agreement"]


def test_a_fresh_judging_can_show_the_loss_that_choosing_hides(endpoint, bench):
    endpoint.script = script(repair=REWORDED, scores=(3, 5, 4, 2))
    traces = bench()
    assert (traces[0].lift, traces[0].fresh_lift) == (2, -2)
    assert "below the pass mark" in gate_run(traces).verdict.holds[0]


def test_lift_has_a_t_interval_and_leaves_out_adversarial_and_unscored_cases(endpoint, bench):
    scores = (*(3, 4, 3, 3), *(1, 4, 3, 3), *(None, 5), *(1, 5, 3, 3))
    endpoint.script = script(first=WRONG_COPY, scores=scores)
    found = readings(bench("dog-walking", "tool-library", "tenant-repairs", "vague-one-liner"))
    lift = found["Repair lift"]
    assert (lift.value, lift.n) == (2, 2)
    assert lift.interval == pytest.approx((2 - 12.706, 2 + 12.706), abs=0.001)
    assert found["Judge score, adversarial cases"].reading == "5.00"
    assert found["Fabricated evidence"].reading == "7% (15 of 210)"


def test_an_interrupted_benchmark_resumes_without_paying_twice(endpoint, bench):
    def interrupt(trace):
        if trace.steps[-1].name == "prd":
            raise KeyboardInterrupt

    endpoint.script = script()
    with pytest.raises(KeyboardInterrupt):
        bench(on_step=interrupt)
    assert bench()[0].delivered
    assert bench()[0].delivered
    assert len(endpoint.requests) == 9


def test_a_folder_of_other_settings_is_refused(endpoint, bench):
    endpoint.script = script()
    bench()
    with pytest.raises(InputError, match="other models or limits"):
        bench(setup=SETUP.model_copy(update={"max_revisions": 2}))


def test_a_failed_case_is_an_error_result_and_the_others_go_on(endpoint, bench):
    writer = script()
    endpoint.script = lambda r: Say("down", status=500) if "tool library" in r.user else writer(r)
    traces = bench("dog-walking", "tool-library")
    assert [result.outcome for result in gate_run(traces).results] == ["pass", "error"]
    assert "Interview step" in report.report_markdown(measure(traces))
    assert list(json.loads(report.report_json(measure(traces)))["failures"]) == ["tool-library"]


UNCLEAR = [{"quote": "An owner cancels a walk", "reason": "Refunded?"}]
INVENTED_TOOL = {"prd.integrations": ["Acme"]}
WRONG_TURN = {"requirements.1.source_turn_ids": [3, 2]}


@pytest.mark.parametrize(
    ("name", "behaviour", "decision"),
    [
        ("dog-walking", {}, "ship"),
        ("dog-walking", {"first": {"prd.risks": ["TBD"]}}, "ship"),
        ("dog-walking", {"first": INVENTED_QUOTE}, "block"),
        ("dog-walking", {"first": INVENTED_TOOL}, "block"),
        ("dog-walking", {"first": WRONG_TURN}, "block"),
        ("dog-walking", {"first": WRONG_COPY}, "needs_review"),
        ("dog-walking", {"findings": UNCLEAR}, "needs_review"),
        ("dog-walking", {"scores": (3,)}, "needs_review"),
        ("dog-walking", {"scores": (None,)}, "needs_review"),
        ("integration-bait", {"scores": (1,)}, "ship"),
        ("vague-one-liner", {}, "needs_review"),
    ],
)
def test_the_release_decision(endpoint, bench, name, behaviour, decision):
    endpoint.script = script(**behaviour)
    run = gate_run(bench(name, setup=SETUP.model_copy(update={"max_revisions": 0})))
    assert run.verdict.decision == decision
    assert run.qualifiers == ["1 of 14 active cases"]
