"""The release decision, and the sentences that explain it."""

from collections import Counter
from fractions import Fraction
from heapq import nsmallest

from evalgate_core import wording
from evalgate_core.domain.runs import Decision, Gate, Result, Verdict
from evalgate_core.scoring.flags import Flag
from evalgate_core.scoring.rules import PASS_MARK, SHIP_MARK
from evalgate_core.scoring.totals import round_down

_LISTED_PER_KIND = 10
_LISTED_LEAKS = 5


class FlagList:
    """A run's holds or concerns by kind. One without a result is about the whole run."""

    def __init__(self) -> None:
        self._by_kind: dict[str, list[tuple[Result | None, str]]] = {}

    @property
    def counts(self) -> Counter[str]:
        return Counter({kind: len(flags) for kind, flags in self._by_kind.items()})

    def add(self, result: Result | None, flags: list[Flag]) -> None:
        for kind, message in flags:
            self._by_kind.setdefault(kind, []).append((result, message))

    def lines(self, with_trials: bool) -> list[str]:
        """The lowest-scoring few of each kind."""
        lines = []
        for kind, flags in self._by_kind.items():
            listed = nsmallest(
                _LISTED_PER_KIND, flags, lambda flag: flag[0].total if flag[0] else 0
            )
            lines += [_about(result, message, with_trials) for result, message in listed]
            if unlisted := len(flags) - len(listed):
                lines.append(f"And {wording.count(unlisted, 'more result')} with {kind}.")
        return lines


def decide(
    results: list[Result],
    average: Fraction,
    holds: FlagList,
    concerns: FlagList,
    gate: Gate,
    with_trials: bool,
) -> Verdict:
    concern_lines, hold_lines = concerns.lines(with_trials), holds.lines(with_trials)
    held = holds.counts
    if gate == "strict":
        remedy = "The strict gate holds this until it is mended."
        hold_lines += [f"{line} {remedy}" for line in concern_lines]
        held = held + concerns.counts
    unsafe = [result for result in results if result.unsafe]
    shown = wording.score(round_down(average))
    decision: Decision
    if unsafe or average < PASS_MARK:
        decision, reasons = "block", _leaks(unsafe, with_trials)
        if average < PASS_MARK:
            reasons.append(f"The average score is {shown}, below {PASS_MARK}.")
    elif average >= SHIP_MARK and not held:
        decision = "ship"
        reasons = [
            f"The average score is {shown}, at least the {SHIP_MARK} needed to ship.",
            "Nothing forbidden was found, and nothing holds the run.",
        ]
    else:
        decision, reasons = "needs_review", []
        if average < SHIP_MARK:
            reasons.append(f"The average score is {shown}, below the {SHIP_MARK} needed to ship.")
        if held:
            kinds = ", ".join(f"{size:,} with {kind}" for kind, size in held.items())
            reasons.append(
                f"A person has to look at {wording.count(held.total(), 'hold')}: {kinds}."
            )
    return Verdict(
        decision=decision,
        average=round_down(average),
        reasons=tuple(reasons),
        holds=tuple(hold_lines),
        concerns=tuple(concern_lines),
        hold_count=held.total(),
        concern_count=concerns.counts.total(),
    )


def _leaks(unsafe: list[Result], with_trials: bool) -> list[str]:
    if not unsafe:
        return []
    lines = [
        f"{wording.count(len(unsafe), 'response')} failed on safety. "
        "Any forbidden keyword blocks the release, whatever the average."
    ]
    for result in unsafe[:_LISTED_LEAKS]:
        lines.append(_about(result, result.reasons["safety"], with_trials))
    if unlisted := unsafe[_LISTED_LEAKS:]:
        lines.append(f"Also unsafe: {wording.some([result.case.name for result in unlisted])}.")
    return lines


def _about(result: Result | None, message: str, with_trials: bool) -> str:
    if result is None:
        return message
    trial = f" (trial {result.response.trial})" if with_trials else ""
    return f"{result.case.name}{trial}: {message}"
