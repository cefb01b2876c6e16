"""The places in a response that its scores rest on."""

from typing import Literal, NamedTuple

from evalgate_core.domain.cases import Case
from evalgate_core.domain.matchers import compile_pattern
from evalgate_core.scoring.keywords import distinct_keywords
from evalgate_core.scoring.readings import Readings
from evalgate_core.scoring.safety import find_forbidden

_MOST_PER_KEYWORD = 50


class Highlight(NamedTuple):
    start: int
    end: int
    kind: Literal["expected", "forbidden", "near_miss"]


def highlights(case: Case, text: str, project_forbidden: tuple[str, ...] = ()) -> list[Highlight]:
    """In order and never overlapping. Where two would overlap, the graver one is kept."""
    readings = Readings(text)
    findings = find_forbidden(case, readings, tuple(project_forbidden), _MOST_PER_KEYWORD)
    wanted = [
        Highlight(*span, "near_miss" if finding.near_miss else "forbidden")
        for finding in sorted(findings, key=lambda finding: finding.near_miss)
        for span in finding.spans
    ]
    for keyword in distinct_keywords(case.expected_keywords, case.keyword_match):
        spans = keyword.find(readings, _MOST_PER_KEYWORD)
        wanted += [Highlight(*span, "expected") for span in spans]
    for pattern in case.expected_patterns:
        if match := compile_pattern(pattern).search(text):
            wanted.append(Highlight(match.start(), match.end(), "expected"))

    kept, taken = [], bytearray(len(text))
    for highlight in wanted:
        start, end = highlight.start, min(highlight.end, len(text))
        if start < end and not any(taken[start:end]):
            taken[start:end] = b"\1" * (end - start)
            kept.append(highlight._replace(end=end))
    return sorted(kept)
