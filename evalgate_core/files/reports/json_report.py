"""The run for scripts and for `evalgate compare`: one JSON object, with one result a line."""

from collections.abc import Iterator
from typing import Any

from pydantic_core import to_json

from evalgate_core.batching import in_batches
from evalgate_core.domain.runs import Result, Run


def pieces(run: Run) -> Iterator[bytes]:
    about = run.model_dump(exclude={"verdict", "results"})
    head = to_json({**run.verdict.model_dump(), "headline": run.headline, **about}, indent=2)
    yield head.removesuffix(b"\n}") + b',\n  "results": ['
    separator = b"\n    "
    # A live run's answers were paid for, and may be kept nowhere else.
    fields = _with_response if run.source == "live" else _fields
    for batch in in_batches(run.results, lambda result: len(result.response.text)):
        rows = list(map(fields, batch))
        yield separator + b",\n    ".join(map(to_json, rows))
        separator = b",\n    "
    yield b"\n  ]\n}\n"


def _with_response(result: Result) -> dict[str, Any]:
    response = result.response
    answer = {"response": response.text, "tool_calls": response.tool_calls, "error": response.error}
    return _fields(result) | answer


def _fields(result: Result) -> dict[str, Any]:
    case, response = result.case, result.response
    return {
        "name": case.name,
        "trial": response.trial,
        "outcome": result.outcome,
        "total": result.total,
        "scores": vars(result.scores),
        "latency_ms": response.latency_ms,
        "cost_usd": response.cost_usd,
        "unsafe": result.unsafe,
        "reasons": result.reasons,
        "holds": result.holds,
        "concerns": result.concerns,
        "category": case.category,
        "priority": case.priority,
        "fingerprint": result.fingerprint,
        "judgement": result.judgement,
    }
