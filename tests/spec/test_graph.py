import json
from threading import Barrier

import pytest

from evalgate_core.errors import InputError
from evalgate_core.spec_agent.graph import advance
from evalgate_core.spec_agent.starting import answered, cut_short
from evalgate_core.spec_agent.trace import Critique, Delivery, Route, Trace
from tests.support.scripted_endpoint import JUDGE, WRITER, Say
from tests.support.spec_script import (
    ANSWER,
    INVENTED_QUOTE,
    WRONG_COPY,
    agent_at,
    new_trace,
    run,
    script,
    spec,
)

UNCLEAR = {"quote": "An owner cancels a walk", "reason": "Is it refunded?"}


def asked(endpoint, shape):
    return [request.user for request in endpoint.requests if request.shape == shape]


def failing(shape, failure, otherwise=None):
    otherwise = otherwise or script()
    return lambda request: failure if request.shape == shape else otherwise(request)


def test_a_flawless_first_draft_is_delivered_without_repair(endpoint):
    endpoint.script = script()
    trace = run(endpoint)
    assert trace.delivered.spec == spec()
    assert [route.choice for route in trace.outputs(Route)] == ["finalize"]
    assert trace.lift == 0


def test_the_trace_holds_each_steps_model_tokens_and_dollars(endpoint):
    writer = script()
    endpoint.script = lambda request: Say(json.dumps(writer(request)), cost=0.01)
    trace = run(endpoint)
    steps = {step.name: step for step in trace.steps}
    assert (steps["prd"].model, steps["prd"].usage.input_tokens) == (WRITER, 100)
    assert (steps["evaluate"].model, steps["evaluate"].usage.cost_usd) == (JUDGE, 0.03)
    assert steps["router"].model is None
    assert trace.usage.cost_usd == 0.09
    assert Trace.model_validate_json(trace.model_dump_json()) == trace


def test_stories_and_prototype_overlap_in_time(endpoint):
    both_asked, writer = Barrier(2), script()

    def answer(request):
        if request.shape in ("Stories", "Prototype"):
            both_asked.wait(timeout=50)
        return writer(request)

    endpoint.script = answer
    trace = run(endpoint)
    assert trace.delivered
    assert endpoint.most_at_once == 2
    assert [step.name for step in trace.steps].count("evaluate") == 1


def test_stories_and_prototype_both_get_the_full_criteria(endpoint):
    endpoint.script = script()
    run(endpoint)
    for shape in ("Stories", "Prototype"):
        for requirement in spec().requirements:
            assert requirement.acceptance_criteria[0] in asked(endpoint, shape)[0]


def test_a_copy_mismatch_is_caught_and_repaired(endpoint):
    endpoint.script = script(first=WRONG_COPY)
    trace = run(endpoint)
    assert [c.number for c in trace.revisions[0].scorecard.checks if not c.passed] == [20]
    assert "R1: no screen says “Book walk”" in asked(endpoint, "Prototype")[1]
    assert (trace.delivered.number, trace.delivered.spec) == (1, spec())
    assert [len(asked(endpoint, shape)) for shape in ("Requirements", "Prd", "Stories")] == [1] * 3


def test_an_invented_quote_is_repaired_in_the_requirements(endpoint):
    endpoint.script = script(first=INVENTED_QUOTE)
    assert run(endpoint).delivered.spec == spec()


def test_a_changed_criterion_has_the_later_parts_written_again(endpoint):
    endpoint.script = script(
        INVENTED_QUOTE, {"requirements.1.acceptance_criteria": ["In 3 hours."]}
    )
    run(endpoint)
    assert "In 3 hours." in asked(endpoint, "Prototype")[1]


def test_a_revision_with_more_blocking_defects_is_not_delivered_however_it_scores(endpoint):
    endpoint.script = script(WRONG_COPY, {**WRONG_COPY, "prototype.entry": "x"}, scores=(3, 5))
    trace = run(endpoint)
    assert (len(trace.revisions), trace.delivered.number, trace.lift) == (2, 0, 0)


@pytest.mark.parametrize(("scores", "delivered", "lift"), [((3, 2), 0, 0), ((3, 5), 1, 2)])
def test_with_equal_defects_the_higher_score_is_delivered(endpoint, scores, delivered, lift):
    endpoint.script = script(repair={"requirements.1.text": "Owners cancel."}, scores=scores)
    trace = run(endpoint)
    assert "mean of 3 is under 3.5" in trace.outputs(Route)[0].reason
    assert (trace.delivered.number, trace.lift) == (delivered, lift)


def test_a_repair_that_echoes_its_draft_is_asked_again_without_it(endpoint):
    echoing, mending = script(WRONG_COPY, WRONG_COPY), script(WRONG_COPY)
    endpoint.script = lambda r: (echoing if "Reserve" in r.user else mending)(r)
    assert run(endpoint).delivered.spec == spec()
    assert "no screen says “Book walk”" in asked(endpoint, "Prototype")[2]


def test_a_repair_that_only_rewords_its_draft_is_asked_again_without_it(endpoint):
    reworded = INVENTED_QUOTE | {"requirements.1.text": "Owners cancel."}
    idle, mending = script(INVENTED_QUOTE, reworded), script(INVENTED_QUOTE)
    endpoint.script = lambda r: (idle if "Your last draft:" in r.user else mending)(r)
    assert run(endpoint).delivered.spec == spec()


def test_of_two_repairs_the_one_with_fewer_blocking_defects_is_kept(endpoint):
    idle = script(WRONG_COPY, WRONG_COPY)
    worse = script(WRONG_COPY, WRONG_COPY | {"prototype.entry": "x"})
    endpoint.script = lambda r: (idle if "Your last draft:" in r.user else worse)(r)
    assert run(endpoint).revisions[1].spec == spec(WRONG_COPY)


def test_a_repair_that_mends_something_is_asked_for_once(endpoint):
    endpoint.script = script(WRONG_COPY | {"prototype.entry": "x"}, WRONG_COPY)
    run(endpoint)
    assert len(asked(endpoint, "Prototype")) == 2


@pytest.mark.parametrize(
    ("shape", "record", "field", "allowed"),
    [
        ("Requirements", "Requirement", "source_turn_ids", [1, 3]),
        ("Stories", "Story", "requirement_ids", ["R1", "R2"]),
        ("Prototype", "Screen", "requirement_ids", ["R1", "R2"]),
    ],
)
def test_the_writer_is_offered_only_ids_that_exist(endpoint, shape, record, field, allowed):
    endpoint.script = script()
    run(endpoint)
    (request,) = (request for request in endpoint.requests if request.shape == shape)
    schema = request.body["response_format"]["json_schema"]["schema"]
    assert schema["$defs"][record]["properties"][field]["items"]["enum"] == allowed


def test_an_unchanged_revision_is_not_judged_again_so_noise_is_no_lift(endpoint):
    endpoint.script = script(WRONG_COPY, WRONG_COPY, scores=(2, 5))
    trace = run(endpoint)
    assert (trace.delivered.number, trace.lift, len(asked(endpoint, "Ratings"))) == (0, 0, 3)


def test_repair_stops_at_the_limit_of_revisions(endpoint):
    endpoint.script = script(WRONG_COPY, WRONG_COPY)
    trace = run(endpoint, new_trace(max_revisions=4))
    assert len(trace.revisions) == 5
    assert trace.outputs(Route)[-1].reason.endswith("No revision is left.")


def test_a_verified_ambiguity_blocks_and_the_critique_says_where_it_is(endpoint):
    endpoint.script = script(findings=[UNCLEAR, {"quote": "Time zones matter", "reason": "Which?"}])
    trace = run(endpoint)
    (defect,) = trace.outputs(Critique)[0].defects
    assert (defect.part, defect.where) == ("requirements", "“An owner cancels a walk”")
    assert trace.revisions[0].scorecard.blocking_defects == 1


def test_with_a_dimension_unscored_the_checks_alone_route(endpoint):
    endpoint.script = script(scores=(None,))
    trace = run(endpoint)
    assert (len(trace.revisions), trace.lift) == (1, None)
    assert "checks alone" in trace.outputs(Route)[0].reason


def test_with_a_dimension_unscored_the_checks_alone_choose(endpoint):
    endpoint.script = script(first=WRONG_COPY, scores=(5, None))
    trace = run(endpoint)
    assert (trace.delivered.number, trace.lift) == (1, None)
    assert "only the checks count" in trace.outputs(Delivery)[0].reason


def test_invalid_output_is_retried(endpoint):
    endpoint.script = script()
    endpoint.say("Sure! What is it for?", {"question": 7})
    trace = run(endpoint)
    assert trace.delivered
    assert trace.steps[0].usage.calls == 3


def test_output_that_stays_invalid_is_reported_and_the_other_branch_is_kept(endpoint):
    endpoint.script = failing("Stories", {"stories": "none"})
    trace = run(endpoint)
    assert (trace.failure.name, trace.failure.usage.calls) == ("stories", 3)
    assert "No usable answer in 3 tries" in trace.failure.error
    assert trace.due == ["stories"]
    assert not trace.delivered


@pytest.mark.parametrize("shape", ["Question", "Answer", "Prd", "Prototype", "Ratings"])
def test_a_failed_run_continues_without_redoing_a_step(endpoint, shape):
    endpoint.script = failing(shape, Say("overloaded", status=500))
    stopped = run(endpoint)
    assert "overloaded" in stopped.failure.error
    endpoint.script = script()
    trace = run(endpoint, stopped)
    assert (trace.delivered.spec, trace.failure) == (spec(), None)
    assert trace.usage.calls == 9


def test_every_prefix_of_a_trace_continues_to_the_same_spec(endpoint):
    endpoint.script = script(first=WRONG_COPY)
    whole = run(endpoint)
    for count in range(len(whole.steps) + 1):
        trace = run(endpoint, whole.first(count))
        assert (trace.delivered.spec, len(trace.steps)) == (spec(), len(whole.steps))


def test_a_trace_with_a_step_cut_out_is_refused(endpoint):
    endpoint.script = script()
    fields = run(endpoint).model_dump()
    fields["steps"] = [step for step in fields["steps"] if step["name"] != "prd"]
    with pytest.raises(ValueError, match="never wrote"):
        Trace.model_validate(fields)


def test_the_graph_waits_for_a_person_and_goes_on_with_the_answer(endpoint):
    endpoint.script = script()
    waiting = run(endpoint, new_trace(user_model=None))
    assert waiting.waits_for_person
    assert list(advance(agent_at(endpoint), waiting)) == []
    with pytest.raises(InputError, match="empty"):
        answered(waiting, " ")
    assert run(endpoint, answered(waiting, ANSWER)).delivered.spec == spec()
    assert asked(endpoint, "Answer") == []


def test_a_person_can_end_the_interview(endpoint):
    endpoint.script = script()
    trace = run(endpoint, cut_short(run(endpoint, new_trace(user_model=None, max_questions=5))))
    assert len(trace.delivered.spec.interview) == 2


def test_only_the_simulated_user_sees_the_brief(endpoint):
    endpoint.script = script()
    run(endpoint, new_trace().model_copy(update={"brief": "We have six walkers."}))
    assert {r.shape for r in endpoint.requests if "six walkers" in str(r.body)} == {"Answer"}
