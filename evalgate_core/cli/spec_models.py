"""The `spec` commands that call models."""

import sys
from collections.abc import Sequence
from pathlib import Path

import typer

from evalgate_core.cli import spec_output as output
from evalgate_core.cli.accounts import command_session
from evalgate_core.cli.check import EXIT_STATUS
from evalgate_core.cli.check_summary import print_summary
from evalgate_core.cli.terminal import say
from evalgate_core.domain.fields import is_blank
from evalgate_core.errors import EvalGateError
from evalgate_core.spec_agent import exports, report, saved
from evalgate_core.spec_agent.benchmark import run_benchmark
from evalgate_core.spec_agent.gate import gate_run
from evalgate_core.spec_agent.golden import GoldenCase
from evalgate_core.spec_agent.graph import advance
from evalgate_core.spec_agent.measures import measure
from evalgate_core.spec_agent.narration import failure_sentence
from evalgate_core.spec_agent.starting import answered, connect, cut_short
from evalgate_core.spec_agent.trace import Setup, Trace


def run_one(trace: Trace, save: bool, json: str | None, export: Path | None) -> None:
    session = command_session() if save else None
    agent = connect(trace.setup, email=None)

    def keep(latest: Trace) -> Trace:
        """Also called before any model is, so that a bad path costs nothing."""
        output.write(None if json == "-" else json, exports.spec_json(latest, latest.delivered))
        if session:
            saved.store_trace(session, latest)
        return latest

    output.opening(keep(trace))
    while True:
        for longer in advance(agent, trace):
            output.step(longer.steps[-1])
            trace = keep(longer)
        if not trace.waits_for_person:
            break
        typer.echo("Your answer: ", nl=False, err=True)
        line = sys.stdin.readline().strip()
        trace = keep(cut_short(trace) if is_blank(line) else answered(trace, line))
    output.closing(trace, json, export)
    if session:
        say(f"Saved. In the app, it is at /spec-agent?run={trace.id}")
    if not trace.delivered and trace.failure:
        kept = json if json and json != "-" else f"spec-{trace.id.hex[:8]}.json"
        output.write(kept, exports.spec_json(trace, None))
        raise EvalGateError(
            f"{failure_sentence(trace.failure)} What was done is in {kept}. "
            f"To continue: evalgate spec run --resume {kept} --json {kept}"
        )


def run_golden(
    setup: Setup,
    cases: Sequence[GoldenCase],
    folder: Path,
    workers: int,
    save: bool,
    json: str | None,
) -> None:
    session = command_session() if save else None
    agent = connect(setup, email=None)
    width = max(len(case.name) for case in cases) + 2
    traces = run_benchmark(
        agent,
        setup,
        cases,
        folder,
        workers,
        on_step=lambda trace: output.step(trace.steps[-1], f"{trace.case:<{width}}"),
    )
    benchmark = measure(traces)
    text = report.report_markdown(benchmark, session)
    output.write(folder / "report.md", text.encode())
    output.write(json, report.report_json(benchmark, session))
    say(f"\n{text}", err=json == "-")
    run = saved.save_benchmark(session, traces) if session else gate_run(traces)
    print_summary(run, err=json == "-")
    if session:
        say(f"Saved. In the app, its report is at /report?run={run.id}")
    if benchmark.failures:
        say("Run the same command again to continue the cases that failed.")
    raise typer.Exit(EXIT_STATUS[run.verdict.decision])
