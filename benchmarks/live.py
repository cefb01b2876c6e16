"""How near live runs come to the ideal rate, against a loopback endpoint that takes 200 ms."""

import json
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from benchmarks.timing import EVALGATE, Timing, print_table, side_by_side, time_process
from tests.support.scripted_endpoint import WRITER, Say, ScriptedEndpoint

WORKERS = 32
DELAY_SECONDS = 0.2
GOAL = 0.85


def main() -> None:
    cases = int(sys.argv[1]) if len(sys.argv) > 1 else 1000
    ideal = cases * DELAY_SECONDS / WORKERS
    endpoint = ScriptedEndpoint()
    arrivals: list[float] = []
    calling: list[float] = []

    def answer(_: object) -> Say:
        arrivals.append(time.perf_counter())
        return Say("A refund takes five days. " * 40, cost=0.0001, delay=DELAY_SECONDS)

    endpoint.script = answer
    with tempfile.TemporaryDirectory() as folder:
        file, report = Path(folder, "cases.jsonl"), Path(folder, "report.json")
        rows = ({"input": f"Question {n}", "expected_keywords": ["refund"]} for n in range(cases))
        file.write_text("\n".join(map(json.dumps, rows)))
        command = [*EVALGATE, "check", file, "--live", "--model", WRITER, "--workers", WORKERS]

        def check(*options: object) -> Timing:
            arrivals.clear()
            timing = time_process(
                [*command, "--json", report, *options], **endpoint.env, XDG_CACHE_HOME=folder
            )
            if len(arrivals) != cases or json.loads(report.read_bytes())["decision"] != "ship":
                raise RuntimeError("Not every case was answered exactly once.")
            calling.append(max(arrivals) + DELAY_SECONDS - min(arrivals))
            return timing

        jobs = {"check --live": check, "with --max-cost": lambda: check("--max-cost", 1000)}
        whole = side_by_side(jobs, repeats=3)
    endpoint.close()

    table = []
    for turn, (name, timing) in enumerate(whole.items()):
        calls = median(calling[turn :: len(jobs)][1:])
        rates = (f"{seconds:.2f} s, {ideal / seconds:.0%}" for seconds in (calls, timing.seconds))
        table.append((name, *rates))
    print_table(
        f"{cases:,} live cases on {WORKERS} workers: ideal {ideal:.2f} s, goal {GOAL:.0%}",
        ("Job", "First call to last answer", "Whole process"),
        table,
    )


if __name__ == "__main__":
    main()
