"""`evalgate check`: scores a file of cases, and exits with the decision."""

import gc
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from pydantic import ValidationError

from evalgate_core.cli.check_outputs import Outputs, refuse_bad_outputs, write_reports
from evalgate_core.cli.check_summary import print_summary
from evalgate_core.cli.terminal import say
from evalgate_core.domain.cases import Case
from evalgate_core.domain.prompts import UNSPECIFIED_PROMPT, Prompt
from evalgate_core.domain.runs import DECISION_WORDS, Attempt, Run
from evalgate_core.errors import EvalGateError, InputError, explain
from evalgate_core.files.cases import CaseFile, read_cases
from evalgate_core.files.responses import attempts_for, combine, read_responses
from evalgate_core.files.rows import Findings
from evalgate_core.files.source import Source
from evalgate_core.scoring.gate import evaluate
from evalgate_core.wording import count, quote, some

if TYPE_CHECKING:
    from evalgate_core.cli.check_project import SavingProject

EXIT_STATUS = {"ship": 0, "block": 1, "needs_review": 3}


def check(
    cases: Annotated[
        Path, typer.Argument(metavar="CASES", help="CSV, TSV, XLSX, JSON, JSON Lines or YAML.")
    ],
    responses: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Responses, joined on name or input.")
    ] = None,
    strict: Annotated[bool, typer.Option("--strict", help="Make every concern a hold.")] = False,
    json: Annotated[str | None, typer.Option(metavar="OUT", help="Write JSON.")] = None,
    csv: Annotated[str | None, typer.Option(metavar="OUT", help="Write CSV.")] = None,
    html: Annotated[str | None, typer.Option(metavar="OUT", help="Write HTML.")] = None,
    markdown: Annotated[str | None, typer.Option(metavar="OUT", help="Write Markdown.")] = None,
    junit: Annotated[str | None, typer.Option(metavar="OUT", help="Write JUnit XML.")] = None,
    prompt_file: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The prompt, named after its file.")
    ] = None,
    label: Annotated[
        str, typer.Option("--label", metavar="LABEL", help="The prompt's version.")
    ] = "v1",
    model: Annotated[str, typer.Option(metavar="NAME", help="The model that answers.")] = "",
    save: Annotated[bool, typer.Option("--save", help="Store the run in your project.")] = False,
    live: Annotated[bool, typer.Option("--live", help="Ask the model for responses.")] = False,
    workers: Annotated[
        int, typer.Option(metavar="N", min=1, max=256, help="Model calls at once.")
    ] = 8,
    trials: Annotated[
        int, typer.Option(metavar="N", min=1, max=100, help="Live responses a case.")
    ] = 1,
    judge_model: Annotated[
        str | None, typer.Option(metavar="NAME", help="The model that judges rubrics.")
    ] = None,
    rubric: Annotated[
        str | None, typer.Option(metavar="NAME_OR_FILE", help="For cases that name no rubric.")
    ] = None,
    allow_same_family: Annotated[
        bool, typer.Option("--allow-same-family", help="Accept a judge that may favour the model.")
    ] = False,
    temperature: Annotated[float | None, typer.Option(metavar="X", help="For live calls.")] = None,
    max_tokens: Annotated[int | None, typer.Option(metavar="N", help="For live calls.")] = None,
    max_cost: Annotated[
        float | None, typer.Option(metavar="USD", help="Stop calling models at this spend.")
    ] = None,
    retry_errors: Annotated[
        bool, typer.Option("--retry-errors", help="Call the model only for the last run's errors.")
    ] = False,
) -> None:
    """Score responses and decide: exit 0 for Ship, 1 for Block, 3 for Needs Review.

    OUT is a path, or - for standard output.
    """
    if not (live or judge_model):
        # A run is a great many small objects that all stay alive, so there is no garbage to find.
        gc.disable()
    if live and responses:
        raise InputError("--live and --responses are two sources of responses. Give one.")
    _require(live, "--live", trials=trials > 1, temperature=temperature, max_tokens=max_tokens)
    _require(judge_model, "--judge-model", rubric=rubric, allow_same_family=allow_same_family)
    _require(
        live or judge_model, "--live or --judge-model", max_cost=max_cost, retry_errors=retry_errors
    )
    targets = {"json": json, "csv": csv, "html": html, "markdown": markdown, "junit": junit}
    outputs: Outputs = {kind: out for kind, out in targets.items() if out is not None}  # type: ignore[misc]
    refuse_bad_outputs(outputs, (cases, responses, prompt_file))
    prompt = _prompt(prompt_file, label, model)
    file = read_cases(Source.from_path(cases))
    active = _active_cases(file)
    attempts, response_findings = ([], []) if live else _attempts(file, active, responses)
    findings = [file.findings, *response_findings]
    notes = [note for found in findings for note in found.report_notes]

    project = None
    if save:
        from evalgate_core.cli.check_project import SavingProject

        project = SavingProject(prompt, active)
    forbidden = project.forbidden if project else ()
    work = judge = None
    if live or judge_model:
        from evalgate_core.cli.live import ModelWork

        session = project.session if project else None
        work = ModelWork(
            prompt,
            active,
            None if live else attempts,
            session,
            workers=workers,
            trials=trials,
            judge_model=judge_model,
            rubric=rubric,
            allow_same_family=allow_same_family,
            temperature=temperature,
            max_tokens=max_tokens,
            max_cost=max_cost,
            project_forbidden=forbidden,
        )
        attempts = work.run(retry_errors=retry_errors)
        judge = work.job.judge_info(session)

    if project:
        project.begin_saving(file.cases)
    run = evaluate(
        attempts,
        source="live" if live else "uploaded",
        prompt=prompt,
        gate="strict" if strict else "standard",
        active_cases=project.active_cases if project else None,
        project_forbidden=forbidden,
        judge=judge,
        holds=[hold for found in findings for hold in found.holds],
        notes=[*notes, *(project.notes if project else ())],
        called_with=work.called_with if work else (),
    )
    _deliver(run, outputs, project, paid_for=work is not None)
    if work:
        work.delivered(run)
    _leave_to_the_system(run, file, attempts)
    raise typer.Exit(EXIT_STATUS[run.verdict.decision])


def _leave_to_the_system(*objects: object) -> None:
    """Freeing a large run piece by piece, only to exit, would take a tenth of the whole time."""
    cycle: list[object] = [*objects]
    cycle.append(cycle)
    gc.freeze()


def _require(present: object, needed: str, **options: object) -> None:
    """An option that would do nothing is refused, so that nobody believes it applied."""
    for name, value in options.items():
        if not present and value is not None and value is not False:
            raise InputError(f"--{name.replace('_', '-')} needs {needed}.")


def _prompt(path: Path | None, label: str, model: str) -> Prompt:
    text = ""
    if path:
        with Source.from_path(path).text() as stream:
            # A checkout on Windows must not look like a new version.
            text = stream.read().replace("\r\n", "\n")
    try:
        name = path.stem if path else UNSPECIFIED_PROMPT
        return Prompt(name=name, label=label, text=text, model=model)
    except ValidationError as error:
        raise InputError(f"The prompt's {explain(error)}.") from None


def _report(findings: Findings) -> None:
    findings.raise_problems()
    for message in findings.messages:
        say(f"{findings.file}: {message}")


def _active_cases(file: CaseFile) -> list[Case]:
    if idle := [quote(case.name) for case in file.cases if case.status != "active"]:
        file.findings.note(f"Not run: {count(len(idle), 'draft or archived case')} ({some(idle)}).")
    _report(file.findings)
    active = [case for case in file.cases if case.status == "active"]
    if not active:
        raise InputError(f"{file.findings.file} has no active case, so there is nothing to score.")
    return active


def _attempts(
    file: CaseFile, active: list[Case], path: Path | None
) -> tuple[list[Attempt], list[Findings]]:
    """With the findings on the responses file, if there is one."""
    responses, findings = file.responses, []
    if path:
        response_file = read_responses(Source.from_path(path), file.cases)
        responses = combine(responses, response_file)
        _report(response_file.findings)
        findings = [response_file.findings]
    elif not responses:
        say(f"{file.findings.file} holds no response. Give --responses FILE, or --live.")
    return attempts_for(active, responses), findings


def _deliver(run: Run, outputs: Outputs, project: "SavingProject | None", paid_for: bool) -> None:
    """Does all that can be done. Any failure exits 2, so that it is not mistaken for a decision."""
    failures = write_reports(run, outputs)
    if project:
        try:
            project.save(run)
        except (EvalGateError, OSError) as error:
            failures.append(f"The run was not saved. {error}")
    if failures and paid_for:
        failures.append("The models' answers are kept: run this again, and none is paid for twice.")
    print_summary(run, err="-" in outputs.values())
    if failures:
        decision = DECISION_WORDS[run.verdict.decision]
        raise EvalGateError("\n".join([*failures, f"The decision was {decision}."]))
