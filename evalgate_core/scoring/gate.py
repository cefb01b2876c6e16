"""Turns responses into a run with its decision. Every source of responses ends here."""

from collections.abc import Iterable, Sequence
from uuid import UUID, uuid4

from evalgate_core.domain.judgements import JudgeInfo
from evalgate_core.domain.parameters import Parameters
from evalgate_core.domain.prompts import Prompt
from evalgate_core.domain.runs import Attempt, Gate, Result, Run, Source
from evalgate_core.errors import InputError
from evalgate_core.limits import MAX_CASES
from evalgate_core.scoring.flags import Flag
from evalgate_core.scoring.result import assess
from evalgate_core.scoring.rules import RULES_VERSION
from evalgate_core.scoring.tally import sum_up
from evalgate_core.scoring.totals import Points
from evalgate_core.scoring.verdict import FlagList, decide
from evalgate_core.wording import quote


def evaluate(
    attempts: Iterable[Attempt],
    *,
    source: Source,
    prompt: Prompt | None = None,
    gate: Gate = "standard",
    active_cases: int | None = None,
    project_forbidden: tuple[str, ...] = (),
    judge: JudgeInfo | None = None,
    parent_id: UUID | None = None,
    run_id: UUID | None = None,
    holds: Sequence[str] = (),
    notes: Sequence[str] = (),
    called_with: tuple[Parameters, ...] = (),
) -> Run:
    """`active_cases` is how many could have been run; by default, those that were.

    `holds` come from the source, such as a file with a check that had to be left out. So do
    `notes`, which reports repeat and which decide nothing.
    """
    attempts = list(attempts)
    _refuse_unscorable(attempts)
    project_forbidden = tuple(project_forbidden)
    results: list[Result] = []
    points: list[Points | None] = []
    held, concerns = FlagList(), FlagList()
    held.add(None, [Flag("a check left out", hold) for hold in holds])
    run_rubric = judge.rubric if judge else None
    assessments = assess(attempts, project_forbidden, run_rubric)
    for result, its_points, its_holds, its_concerns in assessments:
        results.append(result)
        points.append(its_points)
        if its_holds or its_concerns:
            held.add(result, its_holds)
            concerns.add(result, its_concerns)
    average, tally = sum_up(results, points)
    return Run(
        id=run_id or uuid4(),
        prompt=prompt or Prompt(),
        source=source,
        gate=gate,
        rules_version=RULES_VERSION,
        simulated=source == "simulated" or any(result.response.simulated for result in results),
        active_cases=max(active_cases or 0, tally.cases),
        project_forbidden=project_forbidden,
        source_holds=tuple(holds),
        source_notes=tuple(notes),
        called_with=called_with,
        parent_id=parent_id,
        judge=judge,
        verdict=decide(
            results, average, held, concerns, gate, with_trials=tally.results > tally.cases
        ),
        tally=tally,
        results=tuple(results),
    )


def _refuse_unscorable(attempts: list[Attempt]) -> None:
    if not attempts:
        raise InputError("There are no active cases to run.")
    cases = len({attempt.case.name for attempt in attempts})
    if cases > MAX_CASES:
        raise InputError(f"The run has {cases:,} cases, over the limit of {MAX_CASES:,}.")
    for attempt in attempts:
        if not attempt.case.has_check:
            raise InputError(f"The case {quote(attempt.case.name)} has no check, so it cannot run.")
