"""Quality: the share of a case's expected items that the response has."""

from collections.abc import Iterator
from typing import NamedTuple

from evalgate_core.domain.cases import Case
from evalgate_core.domain.matchers import compile_pattern
from evalgate_core.domain.responses import Response
from evalgate_core.scoring.keywords import distinct_keywords
from evalgate_core.scoring.readings import Readings
from evalgate_core.scoring.rewrites import SPELLING
from evalgate_core.scoring.tool_calls import made
from evalgate_core.wording import quote, shorten, some


class Quality(NamedTuple):
    found: int
    expected: int
    missed: tuple[str, ...]
    reason: str


def check_quality(case: Case, response: Response, readings: Readings) -> Quality:
    keywords = distinct_keywords(case.expected_keywords, case.keyword_match)
    missed = [keyword.text for keyword in keywords if not keyword.is_in(readings)]
    described = list(map(quote, missed))
    expected = len(keywords)
    for item, met, detail in _further_items(case, response):
        expected += 1
        if not met:
            missed.append(item)
            described.append(item + detail)
    found = expected - len(missed)
    if not expected:
        reason = "The case expects no keywords."
    else:
        reason = f"Found {found} of {expected} expected."
    if missed:
        reason += f" Missing: {some(described, 20)}."
    return Quality(found, expected, tuple(missed), reason)


def _further_items(case: Case, response: Response) -> Iterator[tuple[str, bool, str]]:
    """Each further check: its name, whether it is met, and what to add if it is not."""
    if case.equals is not None:
        same = _spelling(case.equals) == _spelling(response.text)
        yield f"the exact answer {quote(case.equals)}", same, ""
    for pattern in case.expected_patterns:
        matched = compile_pattern(pattern).search(response.text) is not None
        yield f"the pattern {quote(pattern)}", matched, ""
    for call in case.expected_tools:
        calls = some([shorten(str(other), 120) for other in response.tool_calls]) or "none"
        met = made(call, response.tool_calls)
        yield f"a call to {shorten(str(call), 120)}", met, f" (calls made: {calls})"
    for check in response.agent_checks:
        detail = f" ({shorten(check.detail, 200)})" if check.detail else ""
        yield f"the check {quote(check.name, 120)}", check.passed, detail


def _spelling(text: str) -> list[str]:
    return SPELLING(text).casefold().split()
