"""What the `spec` commands print and write. Progress goes to standard error."""

from collections.abc import Sequence
from pathlib import Path

from evalgate_core.cli.terminal import say
from evalgate_core.files.reports.output import open_output
from evalgate_core.spec_agent import exports, narration
from evalgate_core.spec_agent.scorecard import CheckResult
from evalgate_core.spec_agent.trace import Critique, Step, Trace, revision_name


def opening(trace: Trace) -> None:
    say(f"{narration.cast(trace.setup)}\nTurn 1: {trace.idea}\n")


def step(done: Step, prefix: str = "") -> None:
    took = narration.seconds(done.seconds) if done.model else ""
    say(f"{prefix}{narration.step_title(done.name):<13} {took:>7}  {narration.step_summary(done)}")
    if isinstance(done.output, Critique) and not prefix:
        for defect in done.output.defects:
            say(f"{'':<23}- {defect}")


def closing(trace: Trace, json: str | None, export: Path | None) -> None:
    delivered = trace.delivered
    write(json, exports.spec_json(trace, delivered))
    if not delivered:
        return
    if export:
        grade = exports.grade_of(delivered)
        write(export / "prd.md", exports.prd_markdown(delivered.spec, grade).encode())
        write(export / "stories.md", exports.stories_markdown(delivered.spec, grade).encode())
        write(export / "prototype.html", exports.prototype_html(delivered.spec).encode())
    card, err = delivered.scorecard, json == "-"
    say(f"\n{card.text}\n", err=err)
    checks(card.checks, err=err)
    say(
        f"\nDelivered {revision_name(delivered.number)}, with "
        f"{narration.blocking(card)}. "
        f"Judge {narration.judge_mean(card.score)}; repair lift {narration.lift(trace.lift)}.\n"
        f"{narration.spending(trace)}.",
        err=err,
    )


def checks(results: Sequence[CheckResult], *, err: bool) -> None:
    for check in results:
        word = "pass" if check.passed else "BLOCK" if check.blocking else "fail"
        colour = None if check.passed else "red" if check.blocking else "yellow"
        say(f"{word:<5} {check.number:>2}  {check.title}", err=err, colour=colour)
        for defect in check.defects:
            say(f"{'':<10}{defect}", err=err)


def write(target: str | Path | None, content: bytes) -> None:
    if target:
        with open_output(target) as out:
            out.write(content)
