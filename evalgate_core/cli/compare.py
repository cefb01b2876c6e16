"""`evalgate compare`: is the candidate worse than the baseline, where, and how sure is that?"""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer
from pydantic_core import to_json

from evalgate_core.analysis import findings
from evalgate_core.analysis.compare import Change, Comparison, compare_runs
from evalgate_core.cli.terminal import say
from evalgate_core.errors import InputError
from evalgate_core.files.reports.json_reader import read_side
from evalgate_core.files.reports.output import open_output
from evalgate_core.wording import count, score

LISTED = 20


def compare(
    baseline: Annotated[Path, typer.Argument(help="A report from `check --json`.")],
    candidate: Annotated[Path, typer.Argument(help="The report to judge against it.")],
    json: Annotated[
        str | None, typer.Option(metavar="OUT", help="Write the comparison; - is standard output.")
    ] = None,
) -> None:
    """Compare two JSON reports case by case, with error bars."""
    if json and Path(json).resolve() in (baseline.resolve(), candidate.resolve()):
        raise InputError(f"--json would overwrite {json}, which is being compared.")
    comparison = compare_runs(read_side(baseline), read_side(candidate))
    if json:
        with open_output(json) as out:
            out.write(_as_json(comparison))
    for line in _lines(comparison):
        say(line, err=json == "-")


def _as_json(comparison: Comparison) -> bytes:
    fields = {"summary": findings.average_sentence(comparison), **vars(comparison)}
    for name in ("new_safety_failures", "critical_worse", "worse", "better"):
        fields[name] = [change._asdict() for change in getattr(comparison, name)]
    return to_json(fields, indent=2) + b"\n"


def _lines(comparison: Comparison) -> Iterator[str]:
    yield from findings.alarms(comparison) or [findings.all_clear(comparison)]
    yield findings.average_sentence(comparison)
    yield from findings.cautions(comparison)
    if comparison.mcnemar_p is None:
        return
    yield ""
    for side, rate in comparison.pass_rates.items():
        yield f"Pass rate of the {side}: {findings.pass_rate(rate)}"
    yield (
        f"{len(comparison.regressed):,} regressed, {len(comparison.fixed):,} fixed "
        f"(exact McNemar p: {findings.p_value(comparison.mcnemar_p)})"
    )
    breakdowns = {"dimension": comparison.by_dimension, "category": comparison.by_category}
    for kind, shifts in breakdowns.items():
        moves = (f"{shift.name} {findings.signed(shift.difference)}" for shift in shifts)
        yield f"By {kind}: {', '.join(moves) or 'nothing was scored in both runs'}"
    yield from _listing("worse", comparison.worse)
    yield from _listing("better", comparison.better)


def _listing(direction: str, changes: list[Change]) -> Iterator[str]:
    if changes:
        yield from ("", f"{count(len(changes), 'case')} got {direction}:")
    for case in changes[:LISTED]:
        yield f"  {score(case.baseline):>5} → {score(case.candidate):<5}  {case.name} ({case.note})"
    if len(changes) > LISTED:
        yield f"  and {len(changes) - LISTED:,} more, which --json lists"
