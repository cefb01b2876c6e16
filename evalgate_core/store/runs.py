"""Saved runs: whole or not at all, exactly once, and never changed."""

import json
from collections import deque
from collections.abc import Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from hashlib import md5
from typing import Any
from uuid import UUID

from evalgate_core.domain.cases import Case
from evalgate_core.domain.runs import Result, Run, RunSummary
from evalgate_core.store.cases import add_new_cases
from evalgate_core.store.errors import NotFoundError
from evalgate_core.store.prompts import ensure_prompt
from evalgate_core.store.session import Page, Session, as_json, batches, before_cursor

RESULTS_A_REQUEST = 2000
PARTS_AT_ONCE = 2
KEPT_APART = {"case": {"input"}, "response": {"text"}}
RUN_IS_GONE = "This run does not exist, or has been deleted."


def save_run(
    session: Session, run: Run, prompt_id: UUID | None = None, *, demo: bool = False
) -> None:
    """Saving the same id again, even at the same moment, adds nothing.

    `prompt_id` links the run to a version in the registry, which must not be archived.
    """
    row: dict[str, Any] = _run_row(run) | {"prompt_id": prompt_id, "is_demo": demo}
    if not session.call_with_retries("begin_run", run_row=row):
        return
    digest = md5(row["summary"].encode(), usedforsecurity=False).hexdigest()
    add = partial(session.call_with_retries, "add_results", target=run.id, digest=digest)
    sending: deque[Future[Any]] = deque()
    with ThreadPoolExecutor(PARTS_AT_ONCE) as senders:
        for batch in batches(map(_result_row, range(len(run.results)), run.results)):
            sending.append(senders.submit(add, result_rows=batch))
            if len(sending) > PARTS_AT_ONCE:
                sending.popleft().result()
        for part in sending:
            part.result()
    session.call_with_retries("finish_run", target=run.id)


def save_checked_run(session: Session, run: Run, cases: Sequence[Case] | None = None) -> None:
    """Saves a run made from files, first adding its prompt version and cases if they are new.

    Nothing in the registry is edited. `cases` defaults to those of the run.
    """
    version = ensure_prompt(session, run.prompt)
    add_new_cases(session, (result.case for result in run.results) if cases is None else cases)
    save_run(session, run, version.id)


def get_summary(session: Session, run_id: UUID) -> RunSummary:
    return read_summary(_find(session, run_id)["summary"])


def get_prompt_id(session: Session, run_id: UUID) -> UUID | None:
    """The version in the registry that the run used, if it is still there."""
    prompt_id = _find(session, run_id)["prompt_id"]
    return UUID(prompt_id) if prompt_id else None


def get_run(session: Session, run_id: UUID) -> Run:
    summary = get_summary(session, run_id)
    results: list[Result] = []
    while len(results) < summary.tally.results:
        results += get_results(session, run_id, len(results), RESULTS_A_REQUEST)
    return Run.model_construct(**dict(summary), results=tuple(results))


def get_results(session: Session, run_id: UUID, start: int, limit: int) -> list[Result]:
    """From position `start`, counted from 0. Very long results come fewer at a time."""
    rows = session.call_with_retries("get_results", target=run_id, start=start, page_size=limit)
    if not rows:
        raise NotFoundError(RUN_IS_GONE)
    return [read_result(row) for row in rows]


def list_runs(session: Session, *, after: str | None = None, limit: int = 50) -> Page[RunSummary]:
    """Newest first."""
    rows = session.call_with_retries("list_runs", **before_cursor(after), page_size=limit + 1)
    runs = [read_summary(row["summary"]) for row in rows[:limit]]
    following = f"{runs[-1].created_at.isoformat()} {runs[-1].id}" if len(rows) > limit else None
    return Page(runs, following)


def delete_runs(session: Session, ids: Iterable[UUID]) -> int:
    return int(session.call_with_retries("delete_runs", ids=list(ids)))


def read_summary(summary: str) -> RunSummary:
    """From the column `runs.summary`."""
    return RunSummary.model_validate(json.loads(summary))


def read_result(details: dict[str, Any]) -> Result:
    """From the columns `input`, `response` and `record` of `result_details`."""
    record = json.loads(details["record"])
    record["case"]["input"] = details["input"]
    record["response"]["text"] = details["response"]
    return Result.model_validate(record)


def _find(session: Session, run_id: UUID) -> dict[str, Any]:
    if row := session.call_with_retries("get_run", target=run_id):
        return dict(row)
    raise NotFoundError(RUN_IS_GONE)


def _parsable(record: str) -> str:
    """SQL reads into these records, and cannot if a reason quotes a NUL that a response escaped."""
    return as_json(json.loads(record)).decode() if "\\u0000" in record else record


def _run_row(run: Run) -> dict[str, Any]:
    return {
        "id": run.id,
        "created_at": run.created_at,
        "prompt_name": run.prompt.name,
        "prompt_label": run.prompt.label,
        "model": run.prompt.model,
        "source": run.source,
        "gate": run.gate,
        "decision": run.verdict.decision,
        "average": run.verdict.average,
        "simulated": run.simulated,
        "complete": run.is_complete,
        "parent_id": run.parent_id,
        "judge_model": run.judge.model if run.judge else None,
        "case_count": run.tally.cases,
        "result_count": len(run.results),
        "passed": run.tally.passed,
        "failed": run.tally.failed,
        "errors": run.tally.errors,
        "safety_failures": run.tally.safety_failures,
        "summary": _parsable(run.model_dump_json(exclude={"results"})),
    }


def _result_row(position: int, result: Result) -> dict[str, Any]:
    case, response, judgement = result.case, result.response, result.judgement
    return {
        "position": position,
        "trial": response.trial,
        "total": result.total,
        **vars(result.scores),
        "latency_ms": response.latency_ms,
        "cost_usd": response.cost_usd,
        "judge_score": judgement.mean if judgement else None,
        "unsafe": result.unsafe,
        "held": bool(result.holds),
        "outcome": result.outcome,
        "category": case.category,
        "priority": case.priority,
        "case_name": case.name,
        "fingerprint": result.fingerprint,
        "judge_status": judgement.status if judgement else None,
        "tags": case.tags,
        "missed": result.missed,
        "hit": result.hit,
        "input": case.input,
        "response": response.text,
        "record": _parsable(result.model_dump_json(exclude=KEPT_APART, exclude_defaults=True)),
    }
