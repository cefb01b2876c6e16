"""Saving, loading, importing and backing up, small and large, on both transports."""

import tempfile
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from uuid import uuid4

from benchmarks import workload
from benchmarks.timing import Timing, print_table, side_by_side, time_call
from evalgate_core.domain.runs import Run
from evalgate_core.scoring.gate import evaluate
from evalgate_core.settings import Settings
from evalgate_core.store import accounts, backup, cases, runs
from evalgate_core.store.session import Session
from tests.support import supabase_fixtures
from tests.support.store_fixtures import new_account

SIZES = (100, 10_000)


def import_cases(settings: Settings, run: Run) -> Timing:
    session, new = new_account(settings), [result.case for result in run.results]
    return time_call(lambda: cases.import_cases(session, new))


def save_run(settings: Settings, run: Run) -> Timing:
    session = new_account(settings)
    return time_call(lambda: runs.save_run(session, run))


def restore(settings: Settings, file: Path) -> Timing:
    session = new_account(settings)
    return time_call(lambda: backup.restore_backup(session, file))


def jobs(settings: Settings, run: Run, folder: Path) -> dict[str, Callable[[], Timing]]:
    filled: Session = new_account(settings)
    runs.save_checked_run(filled, run)
    file = folder / f"{uuid4()}.gz"
    return {
        "import cases": partial(import_cases, settings, run),
        "load cases": lambda: time_call(lambda: cases.all_cases(filled)),
        "save a run": partial(save_run, settings, run),
        "load a run": lambda: time_call(lambda: runs.get_run(filled, run.id)),
        "backup": lambda: time_call(lambda: backup.write_backup(filled, file)),
        "restore": partial(restore, settings, file),
    }


def main() -> None:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        stack.callback(accounts.close_database)
        transports = {"embedded": Settings(home=folder / "home")}
        accounts.start_database(transports["embedded"])
        if supabase_fixtures.is_installed():
            lite = stack.enter_context(supabase_fixtures.serve(transports["embedded"], folder))
            transports["@supabase/lite"] = lite.settings()
        rows = []
        for size in SIZES:
            run = evaluate(workload.attempts(size), source="uploaded")
            each = {name: jobs(settings, run, folder) for name, settings in transports.items()}
            for job in each["embedded"]:
                timings = side_by_side({name: each[name][job] for name in each}, repeats=3)
                rows.append([job, f"{size:,}", *(f"{t.seconds:.3f} s" for t in timings.values())])
    print_table(f"The store ({workload.describe()})", ["Job", "Cases", *transports], rows)


if __name__ == "__main__":
    main()
