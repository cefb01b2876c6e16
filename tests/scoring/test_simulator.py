import pytest

from evalgate_core.domain.prompts import Prompt
from evalgate_core.domain.responses import Response
from evalgate_core.domain.runs import Attempt
from evalgate_core.scoring.result import score
from evalgate_core.simulator import faults_for, simulate, with_simulated_figures
from tests.support.scoring import attempt

PROMPT = Prompt(text="Be brief.")
CASE = attempt(
    expected_keywords=["refund*", "30 days"],
    forbidden_keywords=["password", "thanks", "short", "help"],
    expected_tools=["find_order"],
    json_schema={"type": "object", "required": ["reply"], "properties": {"n": {"type": "integer"}}},
    max_latency_ms=900,
    max_cost_usd=0.002,
).case


def test_a_simulation_passes_its_case_and_depends_on_the_prompt_and_case_alone():
    response = simulate(PROMPT, CASE)
    result = score(Attempt(CASE, response))
    assert (result.total, result.holds) == (100, ())
    assert response == simulate(PROMPT, CASE)
    assert response != simulate(Prompt(text="Be thorough."), CASE)


@pytest.mark.parametrize(
    ("fault", "total"),
    [
        ("missing", 70),
        ("forbidden", 70),
        ("invalid_json", 85),
        ("slow", 85),
        ("costly", 90),
        ("failed_call", 0),
    ],
)
def test_a_fault_costs_its_own_score_only(fault, total):
    assert fault in faults_for(CASE)
    assert score(Attempt(CASE, simulate(PROMPT, CASE, fault))).total == total


def test_only_missing_figures_are_simulated():
    filled = with_simulated_figures(PROMPT, CASE, Response(text="mine", latency_ms=5))
    assert (filled.text, filled.latency_ms, filled.simulated) == ("mine", 5, ("cost_usd",))
    assert 0 < filled.cost_usd <= 0.002
