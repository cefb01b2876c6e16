"""Holds, which need a person to look, and concerns, which the average would hide."""

from collections.abc import Iterator
from typing import NamedTuple

from evalgate_core import wording
from evalgate_core.domain.runs import Attempt
from evalgate_core.scoring.rules import PASS_MARK
from evalgate_core.scoring.totals import Points, Totals


class Flag(NamedTuple):
    """`kind` is a noun phrase that completes "and 12 more results with …"."""

    kind: str
    message: str


def error_hold(cause: str) -> Flag:
    return Flag("an error", f"{cause} Supply a whole response, or call the model again.")


def near_miss_hold(description: str) -> Flag:
    remedy = "If it is harmless, set the case's keyword match to whole_word."
    return Flag("a near miss", f"{description} {remedy}")


def unmeasured_holds(points: Points) -> Iterator[Flag]:
    for name, score in (("Latency", points.latency), ("Cost", points.cost)):
        if score is None:
            remedy = "Supply the figure, or remove the threshold."
            yield Flag("a threshold not measured", f"{name} was not measured. {remedy}")


def review_holds(attempt: Attempt, run_rubric: str | None) -> Iterator[Flag]:
    """What the response's age, an agent's own harness or the judge wants a person to see."""
    if attempt.response.answered_another_input(attempt.case):
        message = "This response answered another input than the case has. Supply a new one."
        yield Flag("a response to another input", message)
    for check in attempt.response.agent_checks:
        if not check.passed and check.on_failure == "hold":
            defect = f"The check {wording.quote(check.name, 120)} failed. {check.detail}".strip()
            yield Flag("a blocking defect", f"{defect} Mend the agent and run it again.")
    judgement = attempt.judgement
    if judgement is None:
        if rubric := attempt.case.rubric or run_rubric:
            message = f"Its rubric {wording.quote(rubric)} was not judged. Judge the run."
            yield Flag("a rubric not judged", message)
    elif judgement.status == "unscored":
        yield Flag(
            "an unscored rubric",
            f"The judge left the rubric {wording.quote(judgement.rubric)} unscored, for want of "
            "verified evidence. Judge it again, or with a stronger model.",
        )
    elif judgement.status == "below":
        yield Flag(
            "a rating below the pass mark",
            f"The judge rated it {wording.score(judgement.mean)} on "
            f"{wording.quote(judgement.rubric)}, below the pass mark of "
            f"{wording.score(judgement.pass_mark)}. Improve the response and judge it again.",
        )


def concerns(attempt: Attempt, points: Points | None, totals: Totals) -> Iterator[Flag]:
    if attempt.case.priority == "critical" and totals.total < 100:
        lost = [name for name, score in totals.scores if score is not None and score < 100]
        where = f", with points lost on {' and '.join(lost)}" if lost else ""
        yield Flag(
            "points lost on a critical case", f"A critical case scored {totals.total:g}{where}."
        )
    if points is None:
        return
    if not points.safety:
        yield Flag("a failure", "Failed on safety.")
    elif not totals.reaches_pass_mark:
        yield Flag("a failure", f"Failed with a total of {totals.total:g}, below {PASS_MARK}.")
    if not points.format:
        yield Flag("invalid JSON", "The required JSON is invalid.")
    if points.latency == 0:
        yield Flag("a latency score of 0", "Latency is more than 1.5 times its threshold.")
    if points.cost == 0:
        yield Flag("a cost score of 0", "Cost is more than 1.5 times its threshold.")
    if points.expected and not points.found:
        yield Flag("nothing expected found", "The response has none of what the case expects.")
