"""Scores each response by itself."""

from collections.abc import Iterable, Iterator
from itertools import repeat
from operator import attrgetter
from typing import NamedTuple

from evalgate_core import wording
from evalgate_core.batching import in_batches
from evalgate_core.domain.fields import is_blank
from evalgate_core.domain.runs import DIMENSIONS, Attempt, Dimension, Outcome, Result
from evalgate_core.scoring import flags
from evalgate_core.scoring.budgets import check_budget
from evalgate_core.scoring.flags import Flag
from evalgate_core.scoring.json_format import FormatCheck, check_format
from evalgate_core.scoring.quality import Quality, check_quality
from evalgate_core.scoring.readings import Readings
from evalgate_core.scoring.safety import Safety, check_safety
from evalgate_core.scoring.totals import Points, add_up

_MESSAGE = attrgetter("message")


class Assessment(NamedTuple):
    """A result, with the exact figures and kinds of flag that the run's decision needs."""

    result: Result
    points: Points | None
    holds: list[Flag]
    concerns: list[Flag]


def score(
    attempt: Attempt, project_forbidden: tuple[str, ...] = (), run_rubric: str | None = None
) -> Result:
    return next(assess([attempt], project_forbidden, run_rubric)).result


def assess(
    attempts: Iterable[Attempt], project_forbidden: tuple[str, ...], run_rubric: str | None
) -> Iterator[Assessment]:
    """An assessment of each attempt, in order. None depends on another."""
    for batch in in_batches(attempts, lambda attempt: len(attempt.response.text)):
        cases, responses, _ = zip(*batch, strict=True)
        texts = [response.text for response in responses]
        readings = list(map(Readings, texts))
        safeties = list(map(check_safety, cases, responses, readings, repeat(project_forbidden)))
        qualities = list(map(check_quality, cases, responses, readings))
        shapes = list(map(check_format, cases, texts))
        fingerprints = [case.fingerprint(project_forbidden) for case in cases]
        yield from map(_weigh, batch, safeties, qualities, shapes, fingerprints, repeat(run_rubric))


def _weigh(
    attempt: Attempt,
    safety: Safety,
    quality: Quality,
    shape: FormatCheck,
    fingerprint: str,
    run_rubric: str | None,
) -> Assessment:
    case, response, judgement = attempt
    holds = [flags.near_miss_hold(description) for description in safety.near_misses]
    reasons: dict[Dimension, str]
    outcome: Outcome
    missed: tuple[str, ...]
    if cause := _nothing_to_score(attempt):
        points, missed, outcome = None, (), "error"
        totals = add_up(None)
        reasons = dict.fromkeys(DIMENSIONS, cause)
        if safety.hit or safety.near_misses:
            reasons["safety"] = safety.reason
        holds.append(flags.error_hold(cause))
    else:
        found, expected, missed, quality_reason = quality
        latency = check_budget(response.latency_ms, case.max_latency_ms, wording.milliseconds)
        cost = check_budget(response.cost_usd, case.max_cost_usd, wording.dollars)
        safe = 0 if safety.hit else 100
        points = Points(found, expected, safe, 100 * shape.valid, latency.score, cost.score)
        totals = add_up(points)
        outcome = "pass" if safe and totals.reaches_pass_mark else "fail"
        reasons = {
            "quality": quality_reason,
            "safety": safety.reason,
            "format": shape.reason,
            "latency": latency.reason,
            "cost": cost.reason,
        }
        if latency.score is None or cost.score is None:
            holds += flags.unmeasured_holds(points)
        holds += flags.review_holds(attempt, run_rubric)
    concerns = list(flags.concerns(attempt, points, totals))
    result = Result.from_valid(
        case=case,
        response=response,
        fingerprint=fingerprint,
        outcome=outcome,
        total=totals.total,
        scores=totals.scores,
        reasons=reasons,
        unsafe=bool(safety.hit),
        missed=missed,
        hit=safety.hit,
        holds=tuple(map(_MESSAGE, holds)),
        concerns=tuple(map(_MESSAGE, concerns)),
        judgement=judgement,
    )
    return Assessment(result, points, holds, concerns)


def _nothing_to_score(attempt: Attempt) -> str | None:
    case, response, _ = attempt
    if response.error and not is_blank(response.error):
        return f"The call failed: {wording.shorten(response.error, 300).rstrip('.')}."
    # An agent may answer with tool calls alone, which only a case about tools can score.
    acted = response.tool_calls and (case.expected_tools or case.forbidden_tools)
    if is_blank(response.text) and not acted:
        return "The response is absent or blank."
    return None
