"""The run for a spreadsheet: one result a row. It reads back as a responses file."""

import json
from collections.abc import Iterator

from evalgate_core.analysis.triage import why
from evalgate_core.domain.runs import DIMENSIONS, Result, Run
from evalgate_core.files.reports import facts
from evalgate_core.files.safe_csv import csv_text

HEADER = (
    *("name", "trial", "outcome", "unsafe", "total"),
    *(f"{name}_score" for name in DIMENSIONS),
    *("why", "holds", "concerns", "judgement", "category", "priority", "tags"),
    *("input", "response", "latency_ms", "cost_usd", "error", "tool_calls", "simulated"),
    "run_decision",
)
_ROWS_AT_ONCE = 1000


def pieces(run: Run) -> Iterator[bytes]:
    yield csv_text([HEADER]).encode()
    headline = run.headline
    for start in range(0, len(run.results), _ROWS_AT_ONCE):
        rows = (_row(result, headline) for result in run.results[start : start + _ROWS_AT_ONCE])
        yield csv_text(rows).removeprefix("\ufeff").encode()


def _row(result: Result, headline: str) -> tuple[str | float | None, ...]:
    case, response = result.case, result.response
    calls = [call.model_dump() for call in response.tool_calls]
    return (
        *(
            case.name,
            response.trial,
            result.outcome,
            "yes" if result.unsafe else "no",
            result.total,
        ),
        *vars(result.scores).values(),
        *(why(result), "\n".join(result.holds), "\n".join(result.concerns)),
        facts.judgement_line(result.judgement) if result.judgement else None,
        *(case.category, case.priority, "\n".join(case.tags)),
        *(case.input, response.text, response.latency_ms, response.cost_usd, response.error),
        json.dumps(calls, ensure_ascii=False) if calls else None,
        ", ".join(response.simulated),
        headline,
    )
