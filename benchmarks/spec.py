"""The spec agent's own time: its commands, against a loopback endpoint that answers at once."""

import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from benchmarks.timing import EVALGATE, Timing, print_table, side_by_side, time_process
from tests.support.scripted_endpoint import ScriptedEndpoint
from tests.support.spec_script import MODEL_OPTIONS, WRONG_COPY, script

_ALONE = "Python with LangGraph imported"


def main() -> None:
    endpoint = ScriptedEndpoint()
    # A flaw in every first draft, so that each run takes the repair loop.
    endpoint.script = script(first=WRONG_COPY)

    def spec(*arguments: object) -> Timing:
        return time_process([*EVALGATE, "spec", *arguments], **endpoint.env)

    def golden_cases() -> Timing:
        with tempfile.TemporaryDirectory() as traces:
            return spec("benchmark", *MODEL_OPTIONS, "--workers", 4, "--folder", traces)

    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "spec.json")
        one_case = ("--case", "dog-walking", *MODEL_OPTIONS, "--json", file)
        jobs: dict[str, Callable[[], Timing]] = {
            _ALONE: partial(time_process, [sys.executable, "-c", "import langgraph.graph"]),
            "spec run, with one repair": partial(spec, "run", *one_case),
            "spec benchmark, 14 cases": golden_cases,
            "spec check": partial(spec, "check", file),
            "spec replay": partial(spec, "replay"),
        }
        timings = side_by_side(jobs, repeats=3)
    endpoint.close()
    print_table(
        "The spec agent, whole process",
        ("Job", "Time", "Against the import"),
        (
            (name, f"{timing.seconds:.2f} s", f"{timing.seconds / timings[_ALONE].seconds:.1f}×")
            for name, timing in timings.items()
        ),
    )


if __name__ == "__main__":
    main()
