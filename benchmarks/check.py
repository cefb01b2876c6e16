"""`evalgate check` against pydantic-evals, whole process, on the same file."""

import os
import subprocess
import sys
from functools import partial
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import workload
from benchmarks.timing import EVALGATE, Timing, environment, print_table, side_by_side, time_process

PEER_PYTHON = Path(sys.prefix, "peer", "bin", "python")  # `make benchmark` installs it there.
PEER_SCRIPT = Path(__file__).with_name("peer.py")


def main() -> None:
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        folder.chmod(0o755)  # Under root, the database runs as another account.
        small, large, huge = (
            workload.write_jsonl(folder / f"{size}.jsonl", size, seed=int(os.getenv("SEED", "0")))
            for size in (100, 10_000, 100_000)
        )
        out = folder / "report.json"
        saves = count()

        def ours(cases: Path, *options: str, **settings: str) -> Timing:
            return time_process([*EVALGATE, "check", cases, "--json", out, *options], **settings)

        def peer(cases: Path) -> Timing:
            return time_process([PEER_PYTHON, PEER_SCRIPT, cases, out])

        def saving(fresh: bool) -> Timing:
            """A fresh account's registry is empty, so the cases are stored as well as the run."""
            account = {
                "EVALGATE_HOME": str(folder / "home"),
                "EVALGATE_EMAIL": f"benchmark{next(saves) if fresh else 0}@example.com",
                "EVALGATE_PASSWORD": "only for the benchmark",
            }
            if fresh:
                signup = [*EVALGATE, "signup"]
                subprocess.run(signup, env=environment(**account), check=True, capture_output=True)
            return ours(large, "--save", **account)

        times = side_by_side(
            {
                "small": partial(ours, small),
                "peer small": partial(peer, small),
                "large": partial(ours, large),
                "peer large": partial(peer, large),
                "first save": partial(saving, fresh=True),
                "later save": partial(saving, fresh=False),
                "huge": partial(ours, huge),
            }
        )

    def row(job: str, name: str, peer_name: str) -> list[str]:
        mine, theirs = times[name], times[peer_name]
        ratio = f"{theirs.seconds / mine.seconds:.1f} times as fast"
        return [job, _figures(mine), _figures(theirs), ratio]

    growth = f"{times['huge'].seconds / times['large'].seconds:.1f} times the time of 10,000"
    print_table(
        f"check --json, on {workload.describe()}",
        ["Job", "EvalGate", "pydantic-evals", "Ratio"],
        [
            row("100 cases", "small", "peer small"),
            row("10,000 cases", "large", "peer large"),
            row("10,000 with `--save`, all new to the registry", "first save", "peer large"),
            row("10,000 with `--save`, already in the registry", "later save", "peer large"),
            ["100,000 cases", _figures(times["huge"]), "", growth],
        ],
    )


def _figures(timing: Timing) -> str:
    return f"{timing.seconds:.2f} s, {timing.megabytes:.0f} MB"
