"""`evalgate agreement`: how well two columns of ratings agree."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer
from pydantic_core import to_json

from evalgate_core.analysis.agreement import Pair, confusion, measure_agreement
from evalgate_core.cli.terminal import say
from evalgate_core.domain.fields import is_blank
from evalgate_core.domain.rubrics import SCALE
from evalgate_core.errors import InputError
from evalgate_core.files.columns import squash
from evalgate_core.files.reports.output import open_output
from evalgate_core.files.source import Source
from evalgate_core.files.tables import read_columns
from evalgate_core.wording import count, quote


def agreement(
    file: Annotated[Path, typer.Argument(help="One response a row, in any case file's format.")],
    human: Annotated[str, typer.Option(metavar="COLUMN", help="A person's ratings.")],
    judge: Annotated[str, typer.Option(metavar="COLUMN", help="The judge's ratings.")],
    json: Annotated[
        str | None, typer.Option(metavar="OUT", help="Write JSON; - is standard output.")
    ] = None,
    scale: Annotated[
        tuple[int, int], typer.Option(metavar="LOW HIGH", help="The ends of the rating scale.")
    ] = (SCALE[0], SCALE[-1]),
) -> None:
    """Measure a judge's agreement with a person, as quadratic weighted kappa."""
    levels = range(scale[0], scale[1] + 1)
    if not 1 <= scale[1] - scale[0] <= 100:
        raise InputError("--scale takes the lowest rating, then the highest, at most 100 apart.")
    if squash(human) == squash(judge):
        raise InputError("--human and --judge name the same column.")
    if json and Path(json).resolve() == file.resolve():
        raise InputError(f"--json would overwrite {file}.")
    rated, left_out = _read(file, human, judge, levels)
    measured, matrix = measure_agreement(rated), confusion(rated, levels)
    if json:
        more = {"withheld": measured.withheld, "left_out": left_out, "confusion": matrix}
        with open_output(json) as out:
            out.write(to_json(dict(measured) | more, indent=2) + b"\n")
    lines = [measured.sentence]
    if left_out:
        lines.append(f"Left out: {count(left_out, 'row')} with a blank.")
    lines += ["", f"Rows are {human}, columns are {judge}:", _row("", list(levels))]
    lines += [_row(level, counts) for level, counts in zip(levels, matrix, strict=True)]
    say("\n".join(lines), err=json == "-")


def _read(file: Path, human: str, judge: str, levels: range) -> tuple[list[list[Pair]], int]:
    rated, left_out = [], 0
    for place, cells in read_columns(Source.from_path(file), [human, judge]):
        ratings = [
            _rating(cell, levels, f"{file}, {place}: {column}")
            for column, cell in zip((human, judge), cells, strict=True)
            if not is_blank(cell)
        ]
        if len(ratings) == 2:
            rated.append([(ratings[0], ratings[1])])
        else:
            left_out += 1
    if not rated:
        raise InputError(f"{file} has no row with both ratings.")
    return rated, left_out


def _rating(cell: str, levels: range, where: str) -> int:
    with suppress(ValueError):
        if (number := float(cell.replace(",", "."))) in levels:
            return int(number)
    raise InputError(
        f"{where} is {quote(cell)}, not a whole number from {levels[0]} to {levels[-1]}. "
        "--scale sets other ends."
    )


def _row(label: object, numbers: list[int]) -> str:
    return f"{label:>3}" + "".join(f"{number:>8,}" for number in numbers)
