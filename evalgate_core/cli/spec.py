"""`evalgate spec`: run the spec agent, replay a recording, check a spec, or run the benchmark."""

from pathlib import Path
from typing import Annotated

import typer
from pydantic_core import to_json

from evalgate_core.cli import spec_output as output
from evalgate_core.cli.terminal import say
from evalgate_core.errors import InputError
from evalgate_core.spec_agent.checks.suite import run_checks
from evalgate_core.spec_agent.files import read_spec, read_trace, recordings
from evalgate_core.spec_agent.golden import golden_case, golden_cases
from evalgate_core.spec_agent.trace import MAX_QUESTIONS, MAX_REVISIONS, Setup

spec = typer.Typer(help="Turn an idea into a PRD, stories and a prototype, graded and repaired.")

Json = Annotated[str | None, typer.Option(metavar="OUT", help="Write JSON; - is standard output.")]
Export = Annotated[
    Path | None,
    typer.Option(metavar="FOLDER", help="Write prd.md, stories.md and prototype.html there."),
]
Writer = Annotated[str | None, typer.Option(metavar="NAME", help="The model that writes.")]
Judge = Annotated[str | None, typer.Option(metavar="NAME", help="A model of another family.")]
User = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="Plays the user. Default: you, or for a case the writer."),
]
Questions = Annotated[int, typer.Option(min=0, max=MAX_QUESTIONS, help="The most to ask.")]
Revisions = Annotated[int, typer.Option(min=0, max=MAX_REVISIONS, help="The most repairs.")]
SameFamily = Annotated[
    bool, typer.Option("--allow-same-family", help="Accept a judge that may favour the writer.")
]
Save = Annotated[bool, typer.Option("--save", help="Store it in the account's project.")]


@spec.command()
def run(
    idea: Annotated[str | None, typer.Argument(help="The product idea.")] = None,
    case: Annotated[str | None, typer.Option(metavar="NAME", help="A golden case.")] = None,
    resume: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Continue a run from its --json file.")
    ] = None,
    writer_model: Writer = None,
    judge_model: Judge = None,
    user_model: User = None,
    questions: Questions = 3,
    revisions: Revisions = 1,
    allow_same_family: SameFamily = False,
    save: Save = False,
    json: Json = None,
    export: Export = None,
) -> None:
    """Write a spec. Answer the interview here; an empty line ends it."""
    from evalgate_core.cli.spec_models import run_one
    from evalgate_core.spec_agent.starting import new_trace, trace_for

    if [idea, case, resume].count(None) != 2:
        raise InputError("Give one of an idea, --case NAME and --resume FILE.")
    if resume:
        run_one(read_trace(resume), save, json, export)
        return
    user_model = user_model or (writer_model if case else None)
    setup = _setup(writer_model, judge_model, user_model, questions, revisions, allow_same_family)
    trace = new_trace(idea or "", setup) if case is None else trace_for(golden_case(case), setup)
    run_one(trace, save, json, export)


@spec.command()
def replay(
    recording: Annotated[
        str | None, typer.Argument(help="A recording's name, or a file from `spec run --json`.")
    ] = None,
    json: Json = None,
    export: Export = None,
) -> None:
    """Play a recorded run of real models. It needs no endpoint, account or database."""
    name = recording or next(iter(recordings()))
    if name not in recordings() and not Path(name).exists():
        raise InputError(f"{name} is neither a file nor one of {', '.join(recordings())}.")
    trace = recordings().get(name) or read_trace(Path(name))
    output.opening(trace)
    if (
        name not in recordings()
        and trace.delivered
        and read_spec(Path(name)) != trace.delivered.spec
    ):
        say(f"{name} has edits that are not in its trace. This plays and exports the trace.")
    for step in trace.steps:
        output.step(step)
    output.closing(trace, json, export)


@spec.command()
def check(
    file: Annotated[Path, typer.Argument(help="A spec, as `spec run --json` writes it.")],
    json: Json = None,
) -> None:
    """Run the twenty checks, with no model. Exits 1 if a blocking check fails."""
    if json and Path(json).resolve() == file.resolve():
        raise InputError(f"--json would overwrite {json}, which is being checked.")
    checks = run_checks(read_spec(file))
    passed = all(each.passed for each in checks if each.blocking)
    rows = [{**dict(each), "passed": each.passed} for each in checks]
    output.write(json, to_json({"passed": passed, "checks": rows}, indent=2) + b"\n")
    output.checks(checks, err=json == "-")
    verdict = "None that failed is blocking." if passed else "A blocking check failed."
    say(
        f"\n{sum(each.passed for each in checks)} of {len(checks)} pass. {verdict}", err=json == "-"
    )
    raise typer.Exit(0 if passed else 1)


@spec.command()
def benchmark(
    writer_model: Writer = None,
    judge_model: Judge = None,
    user_model: User = None,
    case: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Only this golden case; repeatable.")
    ] = None,
    workers: Annotated[int, typer.Option(min=1, max=64, help="Cases at a time.")] = 4,
    folder: Annotated[
        Path, typer.Option(help="Holds the traces and report.md. Running again resumes them.")
    ] = Path("spec-benchmark"),
    questions: Questions = 3,
    revisions: Revisions = 1,
    allow_same_family: SameFamily = False,
    save: Save = False,
    json: Json = None,
) -> None:
    """Gate the agent on the golden cases. Exits 0 for Ship, 1 for Block, 3 for Needs Review."""
    from evalgate_core.cli.spec_models import run_golden

    cases = [golden_case(name) for name in dict.fromkeys(case or golden_cases())]
    user_model = user_model or writer_model
    setup = _setup(writer_model, judge_model, user_model, questions, revisions, allow_same_family)
    run_golden(setup, cases, folder, workers, save, json)


def _setup(
    writer: str | None,
    judge: str | None,
    user: str | None,
    questions: int,
    revisions: int,
    allow_same_family: bool,
) -> Setup:
    if not (writer and writer.strip() and judge and judge.strip()):
        raise InputError("Give --writer-model and --judge-model. `evalgate models` lists them.")
    return Setup(
        writer_model=writer,
        judge_model=judge,
        user_model=(user or "").strip() or None,
        max_questions=questions,
        max_revisions=revisions,
        allow_same_family=allow_same_family,
    )
