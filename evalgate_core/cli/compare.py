"""`evalgate compare`: is the candidate worse than the baseline, where, and how sure is that?"""

from pathlib import Path
from typing import Annotated

import typer
from pydantic_core import to_json

from evalgate_core.analysis import findings
from evalgate_core.analysis.compare import Comparison, compare_runs
from evalgate_core.cli.terminal import say
from evalgate_core.errors import InputError
from evalgate_core.files.reports.comparison_text import lines
from evalgate_core.files.reports.json_reader import read_side
from evalgate_core.files.reports.output import open_output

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
    for line in lines(comparison, LISTED):
        say(line, err=json == "-")


def _as_json(comparison: Comparison) -> bytes:
    fields = {"summary": findings.average_sentence(comparison), **vars(comparison)}
    for name in ("new_safety_failures", "critical_worse", "worse", "better"):
        fields[name] = [change._asdict() for change in getattr(comparison, name)]
    return to_json(fields, indent=2) + b"\n"
