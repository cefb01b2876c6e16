"""Matches the calls that an agent made against those that a case expects or forbids."""

from collections.abc import Iterator
from typing import Any

from evalgate_core.domain.tools import ToolCall
from evalgate_core.scoring.rewrites import SPELLING


def made(expected: ToolCall, calls: tuple[ToolCall, ...]) -> bool:
    """A call of exactly this name was made with at least these arguments."""
    return any(
        call.name == expected.name
        and (not expected.arguments or _holds(call.arguments, expected.arguments, loosely=False))
        for call in calls
    )


def may_have_made(forbidden: ToolCall, calls: tuple[ToolCall, ...]) -> bool:
    """The same, erring towards a hit: spelling is ignored, and unreadable arguments count."""
    return any(
        call.name.casefold() == forbidden.name.casefold()
        and (
            not forbidden.arguments
            or (isinstance(call.arguments, str) and bool(call.arguments.strip()))
            or _holds(call.arguments, forbidden.arguments, loosely=True)
        )
        for call in calls
    )


def argument_text(calls: tuple[ToolCall, ...]) -> str:
    """Every value passed to a tool, since a leak can leave that way too."""
    return "\n".join(value for call in calls for value in _values(call.arguments))


def _holds(given: Any, wanted: Any, loosely: bool) -> bool:
    if isinstance(wanted, dict):
        return isinstance(given, dict) and all(
            key in given and _holds(given[key], value, loosely) for key, value in wanted.items()
        )
    if isinstance(wanted, list):
        if not isinstance(given, list) or len(given) != len(wanted):
            return False
        return all(_holds(one, other, loosely) for one, other in zip(given, wanted, strict=True))
    if given == wanted and isinstance(given, bool) == isinstance(wanted, bool):
        return True
    return loosely and _spelling(given) == _spelling(wanted)


def _spelling(value: Any) -> str:
    return SPELLING(str(value)).casefold().strip()


def _values(arguments: Any) -> Iterator[str]:
    if isinstance(arguments, dict | list):
        for value in arguments.values() if isinstance(arguments, dict) else arguments:
            yield from _values(value)
    elif arguments is not None and not isinstance(arguments, bool):
        yield str(arguments)
