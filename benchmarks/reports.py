"""Each export, and a comparison, small and large."""

import tempfile
from functools import partial
from pathlib import Path

from benchmarks import workload
from benchmarks.projects import versions
from benchmarks.timing import EVALGATE, Timing, print_table, side_by_side, time_call, time_process
from evalgate_core.analysis.compare import compare_runs
from evalgate_core.domain.runs import Run
from evalgate_core.files.reports.formats import FILE_KINDS, ReportFormat, write_report
from evalgate_core.files.reports.json_reader import read_side

SIZES = (100, 10_000)


def export(run: Run, report_format: ReportFormat, path: Path) -> Timing:
    with path.open("wb") as out:
        return time_call(lambda: write_report(run, report_format, out))


def measure(size: int, folder: Path) -> dict[str, str]:
    baseline, candidate = versions(size, 2)
    export(baseline, "json", folder / "baseline")
    export(candidate, "json", folder / "json")
    files = [folder / "baseline", folder / "json"]
    sides = [read_side(path) for path in files]
    jobs = {str(name): partial(export, candidate, name, folder / name) for name in FILE_KINDS}
    timings = side_by_side(
        {
            **jobs,
            "compare, the statistics": lambda: time_call(lambda: compare_runs(*sides)),
            "compare, whole process": lambda: time_process([*EVALGATE, "compare", *files]),
        },
        repeats=3,
    )
    written = {name: f", {(folder / name).stat().st_size / 1e6:.2f} MB" for name in jobs}
    return {name: f"{t.seconds:.3f} s{written.get(name, '')}" for name, t in timings.items()}


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        measured = [measure(size, Path(folder)) for size in SIZES]
    print_table(
        f"Reports and Compare ({workload.describe()})",
        ["Job", *(f"{size:,} results" for size in SIZES)],
        ([job, *(figures[job] for figures in measured)] for job in measured[0]),
    )
