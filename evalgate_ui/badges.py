"""Decisions and outcomes, always as an icon, a word and a colour together."""

from typing import Literal, NamedTuple

from evalgate_core.domain.runs import DECISION_WORDS, Decision, Outcome


class Look(NamedTuple):
    """`icon` and `colour` are for Streamlit's elements; `symbol` and `hex` for cells and charts."""

    word: str
    icon: str
    colour: Literal["green", "orange", "red"]
    symbol: str
    hex: str


GREEN, ORANGE, RED = "#22a06b", "#d9900d", "#e5484d"
LOOKS: dict[Decision | Outcome, Look] = {
    "ship": Look(DECISION_WORDS["ship"], ":material/check_circle:", "green", "✓", GREEN),
    "needs_review": Look(
        DECISION_WORDS["needs_review"], ":material/warning:", "orange", "!", ORANGE
    ),
    "block": Look(DECISION_WORDS["block"], ":material/block:", "red", "✕", RED),
    "pass": Look("Pass", ":material/check:", "green", "✓", GREEN),
    "error": Look("Error", ":material/error:", "orange", "!", ORANGE),
    "fail": Look("Fail", ":material/close:", "red", "✕", RED),
}


def badge(value: Decision | Outcome) -> str:
    """Markdown for a decision or an outcome."""
    look = LOOKS[value]
    return f":{look.colour}-badge[{look.icon} {look.word}]"


def cell(value: Decision | Outcome) -> str:
    """Plain text for a table cell or a select option."""
    return f"{LOOKS[value].symbol} {LOOKS[value].word}"
