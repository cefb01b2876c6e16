"""The columns of case and response files, and which of them a header means."""

import re
from collections.abc import Collection, Mapping
from functools import lru_cache

from evalgate_core.domain.cases import Case
from evalgate_core.wording import quote

CASE_COLUMNS = tuple(Case.model_fields)
RESPONSE_COLUMNS = (
    "response",
    "latency_ms",
    "cost_usd",
    "error",
    "finish_reason",
    "tool_calls",
    "trial",
    "simulated",
)
COLUMNS = CASE_COLUMNS + RESPONSE_COLUMNS
_LABELS = ("name", "input", "category", "priority", "status", "tags", "vars")
CHECK_COLUMNS = tuple(column for column in CASE_COLUMNS if column not in _LABELS)

# A user's choice of column for a header. None ignores it.
ColumnChoices = Mapping[str, str | None]

_LONGEST_HEADER = 100
_CLOSE = 0.8
_NOT_A_LETTER_OR_DIGIT = re.compile(r"[\W_]+")
_REFERENCE_ANSWER = re.compile(r"^expected(answer|output|response|result)?$|groundtruth")
# Headers that are not close in spelling, yet plainly hold a check or what a check needs.
_CHECK_WORDS = {
    "forbidden_keywords": r"forbid|banned|prohibit|disallow|(black|block|deny)list|(must|should)not"
    r"|(not|never)(contain|include|say)|(negative|excluded?|blocked|unexpected)(key)?words|^avoid",
    "expected_keywords": r"(must|should)(contain|include|have|mention)|required(key)?words"
    r"|expected(words|terms|phrases)",
    "expected_patterns": r"^regexp?$",
    "json_schema": r"^schema$",
    "tool_calls": r"tools?(used|called)|functioncall|^tools$",
    "max_latency_ms": r"max(imum)?latency|latency(threshold|limit|budget|max)",
    "max_cost_usd": r"max(imum)?cost|cost(threshold|limit|budget|max)",
}


def squash(text: str) -> str:
    """A header or fixed value without letter case, spaces or punctuation."""
    return _NOT_A_LETTER_OR_DIGIT.sub("", text).casefold()


_BY_SPELLING = {squash(column): column for column in COLUMNS}
_BY_SPELLING |= {key[:-1]: name for key, name in _BY_SPELLING.items() if name in CHECK_COLUMNS
                 and name.endswith(("keywords", "patterns", "tools", "detectors"))}  # fmt: skip
_BY_SPELLING |= {"tag": "tags", "responses": "response", "inputs": "input"}
_BY_SPELLING |= {"stopreason": "finish_reason"}
# Each stands in for a column only where the file lacks that column.
_STAND_INS = {"prompt": "input", "customid": "name", "output": "response"}


def known_column(header: str) -> str | None:
    return _BY_SPELLING.get(squash(header))


def is_column(header: str) -> bool:
    """True for a header of ours or of a peer tool."""
    if len(header) > _LONGEST_HEADER:
        return False
    key = squash(header)
    return key in _BY_SPELLING or key in _STAND_INS or header.startswith("__expected")


def resembles_check(header: str) -> bool:
    return (known_column(header) or close_column(header)) in CHECK_COLUMNS


def resolve(headers: tuple[str, ...], choices: ColumnChoices) -> list[str | None]:
    """The column that each header means, or None."""
    columns = [choices.get(header, known_column(header)) for header in headers]
    for index, header in enumerate(headers):
        stand_in = _STAND_INS.get(squash(header))
        if stand_in and header not in choices and stand_in not in columns:
            columns[index] = stand_in
    return columns


def header_faults(
    headers: tuple[str, ...],
    columns: list[str | None],
    choices: ColumnChoices,
    wanted: Collection[str],
) -> list[str]:
    """Why these headers could lose a check. A near miss is refused, not guessed at, because
    `unexpected_keywords` and `latency_s` are as close to a column as any slip of the finger."""
    faults = []
    first_for: dict[str, str] = {}
    for header, column in zip(headers, columns, strict=True):
        if column in first_for:
            faults.append(
                f"the columns {quote(first_for[column])} and {quote(header)} both mean {column}. "
                "Merge them, or remove one"
            )
        elif column:
            first_for[column] = header
        elif header not in choices:
            close = close_column(header)
            # A reference answer beside a response is common, and seldom meant as a check.
            is_check = close in CHECK_COLUMNS and (close in wanted or close != "equals")
            if is_check or (close in wanted and close not in columns):
                faults.append(
                    f"the column {quote(header)} is not known, but is close to {close}. "
                    "Rename it to that, or to something unlike it to have it ignored"
                )
    return faults


@lru_cache(maxsize=1024)
def close_column(header: str) -> str | None:
    from difflib import get_close_matches

    # A trailing remark, as in "Forbidden keywords (comma-separated)", is no part of the name.
    key = squash(header[:_LONGEST_HEADER].partition("(")[0])
    if _REFERENCE_ANSWER.search(key):
        return "equals"
    if close := get_close_matches(key, _BY_SPELLING, n=1, cutoff=_CLOSE):
        return _BY_SPELLING[close[0]]
    for column, words in _CHECK_WORDS.items():
        if re.search(words, key):
            return column
    return next((name for name in CHECK_COLUMNS if "_" in name and squash(name) in key), None)
