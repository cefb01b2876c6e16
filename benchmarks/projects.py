"""Runs and projects of a given size, for timing what reads them."""

import random
from datetime import UTC, datetime, timedelta
from typing import get_args
from uuid import uuid4

from benchmarks import workload
from evalgate_core.domain.cases import Category, Priority
from evalgate_core.domain.prompts import Prompt
from evalgate_core.domain.runs import Attempt, Run
from evalgate_core.scoring.gate import evaluate
from evalgate_core.store import cases, prompts, runs
from evalgate_core.store.session import Session

TAGS = ("billing", "refunds", "shipping", "account", "privacy")
VERSIONS = 4
REWRITTEN = 0.1


def versions(size: int, how_many: int = VERSIONS) -> list[Run]:
    """Runs of the same cases. In each, a different tenth has another case's response."""
    choose = random.Random(0)
    labelled = []
    for case, response, _ in workload.attempts(size):
        labels = {
            "category": choose.choice(get_args(Category)),
            "priority": choose.choice(get_args(Priority)),
            "tags": (choose.choice(TAGS),),
        }
        labelled.append((case.model_copy(update=labels), response))

    def attempt(place: int) -> Attempt:
        case, own = labelled[place]
        response = choose.choice(labelled)[1] if choose.random() < REWRITTEN else own
        figures = {"latency_ms": choose.randint(200, 3000), "cost_usd": choose.randint(1, 99) / 1e4}
        return Attempt(case, response.model_copy(update=figures))

    return [
        evaluate(
            map(attempt, range(size)),
            source="uploaded",
            prompt=Prompt(
                name="Bench", label=f"v{n}", text=f"Be brief. ({n})", model=f"model-{n % 2}"
            ),
        )
        for n in range(how_many)
    ]


def fill(session: Session, size: int, run_count: int) -> None:
    """Saves a run a day up to today, through the same calls as the app."""
    scored = versions(size)
    cases.import_cases(session, [result.case for result in scored[0].results])
    ids = [prompts.ensure_prompt(session, run.prompt).id for run in scored]
    for number in range(run_count):
        created_at = datetime.now(UTC) - timedelta(days=run_count - 1 - number)
        run = scored[number % VERSIONS].model_copy(update={"id": uuid4(), "created_at": created_at})
        runs.save_run(session, run, ids[number % VERSIONS])
