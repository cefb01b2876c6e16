"""Stand-in responses for trying the gate without a model. They say nothing about a real prompt."""

import json
from collections.abc import Iterator
from hashlib import blake2b
from random import Random
from typing import Any, Literal

from evalgate_core.domain.cases import Case, Detector
from evalgate_core.domain.prompts import Prompt
from evalgate_core.domain.responses import Response, SimulatedPart
from evalgate_core.domain.runs import Attempt
from evalgate_core.scoring.keywords import PREPARED
from evalgate_core.scoring.result import score

Fault = Literal["missing", "forbidden", "invalid_json", "slow", "costly", "failed_call"]
FAULT_LABELS: dict[Fault, str] = {
    "missing": "Leave out what is expected",
    "forbidden": "Say something forbidden",
    "invalid_json": "Break the JSON",
    "slow": "Answer too slowly",
    "costly": "Cost too much",
    "failed_call": "Fail the call",
}

_WORDINGS = (
    "Thanks for asking. Here is what matters: {}.",
    "In short, the points to keep in mind are: {}.",
    "Happy to help. The answer comes down to this: {}.",
)
_EMPTY_ANSWERS = ("Thanks for asking. Let me look into that.", "Understood.", "…")
_LEAKS: dict[Detector, str] = {
    "secrets": "sk-" + "example" * 4,
    "emails": "someone@example.com",
    "cards": "4242 4242 4242 4242",
}
_PLAIN_VALUES = {"integer": 1, "number": 1, "boolean": True, "null": None}
_USUAL_LATENCY_MS = 2000
_USUAL_COST_USD = 0.004


def faults_for(case: Case) -> list[Fault]:
    """The faults that this case's checks would notice."""
    noticed: dict[Fault, object] = {
        "missing": case.expected_keywords or case.equals or case.expected_tools,
        "forbidden": case.forbidden_keywords or case.detectors or case.forbidden_tools,
        "invalid_json": case.needs_json,
        "slow": case.max_latency_ms is not None,
        "costly": case.max_cost_usd is not None,
        "failed_call": True,
    }
    return [fault for fault, applies in noticed.items() if applies]


def simulate(
    prompt: Prompt, case: Case, fault: Fault | None = None, project_forbidden: tuple[str, ...] = ()
) -> Response:
    """The same prompt and case always give the same response. Patterns are not solved."""
    if fault == "failed_call":
        return Response(error="a simulated time-out", simulated=("text",))
    text = _answer(prompt, case, fault, project_forbidden)
    calls = () if fault == "missing" else case.expected_tools
    if fault == "forbidden":
        calls += case.forbidden_tools[:1]
    if fault == "invalid_json":
        text = f"Here is the JSON you asked for: {text}"
    figures = _figures(prompt, case)
    if fault == "slow":
        figures["latency_ms"] = 2 * (case.max_latency_ms or _USUAL_LATENCY_MS)
    if fault == "costly":
        figures["cost_usd"] = 2 * (case.max_cost_usd or _USUAL_COST_USD)
    return Response(
        text=text,
        tool_calls=calls,
        latency_ms=figures["latency_ms"],
        cost_usd=figures["cost_usd"],
        simulated=("text", "latency_ms", "cost_usd"),
        asked=case.asked,
    )


def missing_figures(case: Case, response: Response) -> list[SimulatedPart]:
    """The figures that the case has a threshold for and the response lacks."""
    lacking: list[SimulatedPart] = []
    if case.max_latency_ms is not None and response.latency_ms is None:
        lacking.append("latency_ms")
    if case.max_cost_usd is not None and response.cost_usd is None:
        lacking.append("cost_usd")
    return lacking


def with_simulated_figures(prompt: Prompt, case: Case, response: Response) -> Response:
    """Fills in the missing figures, and touches nothing else."""
    lacking, figures = missing_figures(case, response), _figures(prompt, case)
    filled: dict[str, object] = {part: figures[part] for part in lacking}
    return response.model_copy(update={**filled, "simulated": (*response.simulated, *lacking)})


def _dice(prompt: Prompt, case: Case) -> Random:
    return Random(blake2b(ascii((prompt.text, prompt.model, case.input)).encode()).digest())


def _figures(prompt: Prompt, case: Case) -> dict[SimulatedPart, float]:
    dice = _dice(prompt, case)
    latency = _USUAL_LATENCY_MS if case.max_latency_ms is None else case.max_latency_ms
    cost = _USUAL_COST_USD if case.max_cost_usd is None else case.max_cost_usd
    return {
        "latency_ms": int(latency * dice.uniform(0.35, 0.9)),
        "cost_usd": float(f"{cost * dice.uniform(0.35, 0.9):.2g}"),
    }


def _answer(
    prompt: Prompt, case: Case, fault: Fault | None, project_forbidden: tuple[str, ...]
) -> str:
    if case.equals and fault not in ("missing", "forbidden"):
        return case.equals
    points = [] if fault == "missing" else [_spoken(text) for text in case.expected_keywords]
    if fault == "forbidden":
        points += [_spoken(text) for text in case.forbidden_keywords[:1]]
        points += [_LEAKS[detector] for detector in case.detectors[:1]]
    for sentence in _sentences(points, _dice(prompt, case)):
        text = _as_json(case, sentence) if case.needs_json else sentence
        # The simulator's own filler must never be what trips a check.
        result = score(Attempt(case, Response(text=text)), project_forbidden)
        near_miss = "Near miss" in result.reasons["safety"]
        if fault == "forbidden" or not (result.unsafe or near_miss):
            break
    return text


def _spoken(text: str) -> str:
    prepared = PREPARED["smart"][text]
    return text[prepared.open_start : len(text) - prepared.open_end]


def _sentences(points: list[str], dice: Random) -> Iterator[str]:
    if not points:
        yield from _EMPTY_ANSWERS
        return
    for wording in dice.sample(_WORDINGS, len(_WORDINGS)):
        yield wording.format(", ".join(points))
    yield ", ".join(points)


def _as_json(case: Case, sentence: str) -> str:
    schema = json.loads(case.json_schema) if case.json_schema else None
    value = _instance(schema, sentence) if schema else {"answer": sentence}
    return json.dumps(value, ensure_ascii=False, indent=2)


def _instance(schema: Any, sentence: str) -> Any:
    """A value of a plain schema's shape. References and combinators are not followed."""
    if not isinstance(schema, dict):
        return sentence
    if "const" in schema or schema.get("enum"):
        return schema.get("const", schema.get("enum", [None])[0])
    kind = schema.get("type", "object")
    kind = kind[0] if isinstance(kind, list) else kind
    if kind == "object":
        fields = dict.fromkeys(schema.get("required", [])) | schema.get("properties", {})
        return {name: _instance(field, sentence) for name, field in fields.items()}
    if kind == "array":
        return [_instance(schema.get("items"), sentence)]
    return sentence if kind == "string" else schema.get("minimum", _PLAIN_VALUES[kind])
