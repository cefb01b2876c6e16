"""Times jobs side by side, so that a busy moment slows all of them alike."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from statistics import median
from typing import NamedTuple

ROOT = Path(__file__).parents[1]
EVALGATE = [sys.executable, "-m", "evalgate_core"]
_DECISIONS = (0, 1, 3)

# A child inherits the peak memory of the process that forked it, so a small one does the forking.
_LAUNCHER = """
import os, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[2], sys.argv[2:], os.environ), 0)
with open(sys.argv[1], "w") as figures:
    print(time.perf_counter() - start, usage.ru_maxrss, file=figures)
sys.exit(os.waitstatus_to_exitcode(status))
"""


class Timing(NamedTuple):
    seconds: float
    megabytes: float | None = None


def environment(**settings: str) -> dict[str, str]:
    """With bytecode cached as it is for users, and none of the developer's own settings."""
    ignored = ("EVALGATE_", "SUPABASE_", "PYTHONDONTWRITEBYTECODE")
    kept = {name: value for name, value in os.environ.items() if not name.startswith(ignored)}
    return {**kept, "PYTHONPATH": str(ROOT), **settings}


def time_process(command: Sequence[object], **settings: str) -> Timing:
    """The whole process, with its peak memory."""
    with tempfile.NamedTemporaryFile("r") as figures:
        done = subprocess.run(
            [sys.executable, "-c", _LAUNCHER, figures.name, *map(str, command)],
            env=environment(**settings),
            capture_output=True,
            text=True,
            check=False,
        )
        if done.returncode not in _DECISIONS or "Traceback" in done.stderr:
            raise RuntimeError(f"{command} exited {done.returncode}:\n{done.stderr}")
        seconds, peak = map(float, figures.read().split())
    return Timing(seconds, peak / (1024**2 if sys.platform == "darwin" else 1024))


def time_call(job: Callable[[], object]) -> Timing:
    start = time.perf_counter()
    job()
    return Timing(time.perf_counter() - start)


def side_by_side(jobs: dict[str, Callable[[], Timing]], repeats: int = 5) -> dict[str, Timing]:
    """Each job's median, over rounds in which they take turns, after one round to warm up."""
    rounds = [{name: job() for name, job in jobs.items()} for _ in range(repeats + 1)][1:]
    return {
        name: Timing(median(one[name].seconds for one in rounds), rounds[-1][name].megabytes)
        for name in jobs
    }


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Markdown, ready for the performance page."""
    print(f"\n## {title}\n")
    for row in (header, ["---"] * len(header), *rows):
        print("|", " | ".join(map(str, row)), "|", flush=True)
