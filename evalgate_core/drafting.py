"""How a draft response changes when it is edited, simulated or taken from an earlier run."""

from collections.abc import Iterable, Mapping
from typing import Any

from evalgate_core.domain.cases import Case
from evalgate_core.domain.fields import is_blank
from evalgate_core.domain.responses import Response
from evalgate_core.domain.runs import Attempt, Result

_FIGURES = ("latency_ms", "cost_usd")


def is_empty(draft: Response) -> bool:
    return is_blank(draft.text) and not draft.tool_calls and not draft.error


def is_users_own(draft: Response) -> bool:
    """True of what only the user could bring back, and so must never be replaced unasked."""
    return not is_empty(draft) and "text" not in draft.simulated


def edited(draft: Response, changes: Mapping[str, Any]) -> Response:
    """What the user changed is no longer simulated. The rest, figures included, stays as it was."""
    fields = dict(draft) | dict(changes)
    own = {"text" if name == "tool_calls" else name for name in changes}
    fields["simulated"] = [part for part in draft.simulated if part not in own]
    if "text" in changes:
        fields["error"] = None
    return Response(**fields)


def keeping_own_figures(simulation: Response, draft: Response) -> Response:
    figures = {name: getattr(draft, name) for name in _FIGURES if name not in draft.simulated}
    return edited(simulation, {name: value for name, value in figures.items() if value is not None})


def worst_trials(results: Iterable[Result]) -> dict[str, Response]:
    """One response for each case name. Taking the worst keeps a leak in any trial in sight."""
    worst: dict[str, Result] = {}
    for result in results:
        worst[result.case.name] = min(worst.get(result.case.name, result), result, key=_standing)
    return {
        name: reusable(result).model_copy(update={"trial": 1}) for name, result in worst.items()
    }


def reusable(result: Result) -> Response:
    """The response, marked with the input that it answered."""
    return result.response.model_copy(update={"asked": result.response.asked or result.case.asked})


def with_standing_judgements(
    attempts: Iterable[Attempt], earlier: Iterable[Result]
) -> list[Attempt]:
    """A judgement stands only for the very response, input and rubric that it was made on."""

    def subject(case: Case, response: Response) -> tuple[object, ...]:
        return case.name, case.asked, case.rubric, response.text, *map(str, response.tool_calls)

    judged = [result for result in earlier if result.judgement]
    if not judged:
        return list(attempts)
    made = {
        subject(r.case, r.response): r.judgement
        for r in sorted(judged, key=_standing, reverse=True)
    }
    return [
        Attempt(case, response, made.get(subject(case, response))) for case, response, _ in attempts
    ]


def _standing(result: Result) -> tuple[bool, bool, float]:
    return not result.unsafe, not result.holds, result.total
