"""What `check` prints: the decision, why, and then the evidence."""

from collections.abc import Iterator, Sequence

from evalgate_core.analysis.triage import outcome_word, why, worst_first
from evalgate_core.cli.terminal import say
from evalgate_core.domain.runs import Run
from evalgate_core.wording import count, score, shorten

_LOOKS = {"ship": ("✓", "green"), "needs_review": ("!", "yellow"), "block": ("✗", "red")}
_LISTED = 10


def print_summary(run: Run, *, err: bool) -> None:
    icon, colour = _LOOKS[run.verdict.decision]
    say(f"{icon} {run.headline}", err=err, colour=colour)
    say("\n".join(_details(run)), err=err)


def _details(run: Run) -> Iterator[str]:
    verdict, tally = run.verdict, run.tally
    yield from (f"  {shorten(reason, 400)}" for reason in verdict.reasons)
    size = count(tally.cases, "case")
    if tally.results > tally.cases:
        size += f", {count(tally.results, 'trial')}"
    yield (
        f"\n{size}: {tally.passed:,} passed, {tally.failed:,} failed, "
        f"{count(tally.errors, 'error')}. Average {score(verdict.average)}, {run.gate} gate."
    )
    yield ", ".join(f"{name} {score(mean)}" for name, mean in tally.mean_scores).capitalize() + "."
    yield from _section("Holds", verdict.holds, verdict.hold_count)
    yield from _section("Concerns", verdict.concerns, verdict.concern_count)
    yield from _section("Cases whose trials differ", tally.unstable, len(tally.unstable))
    if run.judge:
        yield from _section(f"Judged by {run.judge.model}", run.judge.notes, len(run.judge.notes))
    flawed = worst_first(result for result in run.results if result.total < 100)
    lines = [
        f"{score(result.total):>5}  {result.case.name} ({outcome_word(result)}): {why(result)}"
        for result in flawed[:_LISTED]
    ]
    yield from _section("Worst results", lines, len(flawed))


def _section(title: str, lines: Sequence[str], total: int) -> Iterator[str]:
    if lines:
        yield f"\n{title}:"
    for line in lines[:_LISTED]:
        yield "  " + line[:400].replace("\n", " ")
    if total > _LISTED:
        yield f"  and {total - _LISTED:,} more"
