"""Writes `check`'s reports, so that a bad path costs neither a run nor its other reports."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from evalgate_core.domain.runs import Run
from evalgate_core.errors import InputError
from evalgate_core.files.reports.formats import ReportFormat, write_report
from evalgate_core.files.reports.output import open_output

Outputs = Mapping[ReportFormat, str]


def refuse_bad_outputs(outputs: Outputs, inputs: Iterable[Path | None]) -> None:
    """Runs before any work, or any paid call."""
    read = {path.resolve() for path in inputs if path}
    written: dict[object, str] = {}
    for option, target in outputs.items():
        path = Path(target).resolve()
        if other := written.get(place := target if target == "-" else path):
            raise InputError(f"--{other} and --{option} would both write to {target}.")
        written[place] = option
        if target == "-":
            continue
        if path in read:
            raise InputError(f"--{option} would overwrite {target}, which is being read.")
        if path.is_dir():
            raise InputError(f"Cannot write {target}: it is a folder. Give --{option} a file.")
        if path.is_file() or not Path(target).exists():
            folder = next(parent for parent in path.parents if parent.exists())
            if not folder.is_dir() or not os.access(folder, os.W_OK):
                raise InputError(f"Cannot write {target}: {folder} is not a writable folder.")


def write_reports(run: Run, outputs: Outputs) -> list[str]:
    """Tries every report. Returns why each that failed did."""
    failures = []
    for report_format, target in outputs.items():
        try:
            with open_output(target) as out:
                write_report(run, report_format, out)
        except (InputError, OSError) as error:
            failures.append(str(error))
    return failures
