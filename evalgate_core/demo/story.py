"""Loads the demo into a project, through the real scorer, and removes it again."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any
from uuid import UUID, uuid5

from evalgate_core.domain.cases import Case
from evalgate_core.domain.prompts import Prompt
from evalgate_core.domain.responses import Response
from evalgate_core.domain.runs import Attempt, Run
from evalgate_core.scoring.gate import evaluate
from evalgate_core.store.cases import import_cases
from evalgate_core.store.projects import DemoRows, count_demo_rows, remove_demo_rows
from evalgate_core.store.prompts import ensure_prompt, require_usable
from evalgate_core.store.runs import save_run
from evalgate_core.store.session import Session


def load_demo(session: Session) -> None:
    """Adds only what is missing, and never changes a case of the user's that has the same name."""
    runs = list(demo_runs(session.user_id))
    prompts = {run.prompt.label: run.prompt for run in runs}
    for prompt in prompts.values():
        require_usable(session, prompt)
    import_cases(session, [result.case for result in runs[0].results], update=False, demo=True)
    ids = {label: ensure_prompt(session, prompt, demo=True).id for label, prompt in prompts.items()}
    for run in runs:
        save_run(session, run, ids[run.prompt.label], demo=True)


def has_demo(session: Session) -> bool:
    return any(count_demo_rows(session))


def remove_demo(session: Session) -> DemoRows:
    return remove_demo_rows(session)


def demo_runs(user_id: UUID) -> Iterator[Run]:
    """Oldest first. Their ids follow from the user's, so loading twice saves nothing twice."""
    import yaml

    story = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_bytes())
    prompts = {row["label"]: Prompt(**row) for row in story["prompts"]}
    usual = {row["name"]: row.pop("usual") for row in story["cases"]}
    cases = [Case(**row) for row in story["cases"]]
    for number, chapter in enumerate(story["runs"]):
        responses = usual | chapter["responses"]
        run = evaluate(
            [Attempt(case, _response(responses[case.name])) for case in cases],
            source="simulated",
            prompt=prompts[chapter["label"]],
            run_id=uuid5(user_id, f"demo run {number}"),
        )
        when = datetime.now(UTC) - timedelta(days=chapter["days_ago"])
        yield run.model_copy(update={"created_at": when})


def _response(entry: list[Any] | dict[str, str]) -> Response:
    if isinstance(entry, dict):
        return Response(error=entry["error"], simulated=("text",))
    text, latency_ms, cost_usd = entry
    return Response(
        text=text,
        latency_ms=latency_ms,
        cost_usd=cost_usd,
        simulated=("text", "latency_ms", "cost_usd"),
    )
