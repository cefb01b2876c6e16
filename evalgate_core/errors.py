"""Failures that a person can act on."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pydantic import ValidationError

_LONGEST_QUOTED_VALUE = 60


class EvalGateError(Exception):
    """A failure whose message is written for the user. Pages show it; commands exit 2 with it."""


class InputError(EvalGateError):
    """A file, form or argument that cannot be used as given."""


class SettingsError(EvalGateError):
    """A setting that is missing, contradictory or unsafe."""


def explain(error: "ValidationError") -> str:
    """Every problem that validation found, as one line that names each field and bad value."""
    problems = []
    for problem in error.errors(include_url=False):
        steps = (f".{at}" if isinstance(at, str) else f" (item {at + 1})" for at in problem["loc"])
        field = "".join(steps).lstrip(". ")
        if problem["type"] == "value_error":
            cause = str(problem["ctx"]["error"])
        elif problem["type"] == "missing":
            cause = "is required"
        elif problem["type"] == "extra_forbidden":
            cause = "is not a known field"
        else:
            cause = f"{problem['msg']}, not {repr(problem['input'])[:_LONGEST_QUOTED_VALUE]}"
        problems.append(f"{field}: {cause}" if field else cause)
    return "; ".join(problems)
