"""A trace in words, the same on the page and in the terminal."""

import re

from evalgate_core import wording
from evalgate_core.domain.judgements import Judgement
from evalgate_core.models.families import require_other_family
from evalgate_core.spec_agent.contracts import Prd, Prototype, Requirements, Stories, Turn
from evalgate_core.spec_agent.scorecard import Scorecard
from evalgate_core.spec_agent.trace import (
    Critique,
    Delivery,
    InterviewOver,
    Route,
    Setup,
    Step,
    Trace,
    revision_name,
)
from evalgate_core.wording import count


def step_title(name: str) -> str:
    return {"prd": "PRD", "rejudge": "Fresh judging"}.get(name, name.capitalize())


def revision_title(number: int) -> str:
    return revision_name(number).removeprefix("the ").capitalize()


def step_summary(step: Step) -> str:
    match output := step.output:
        case None:
            return f"Failed. {step.error}"
        case Turn():
            return f"Turn {output.id}: {output.text}"
        case InterviewOver():
            return f"The {output.ended_by} ended the interview."
        case Requirements() | Prd() | Stories() | Prototype():
            return _written(output) if step.model else "Unchanged: nothing was wrong with it."
        case Scorecard():
            passed = sum(check.passed for check in output.checks)
            defects = blocking(output)
            mean = judge_mean(output.score)
            return f"{passed} of {len(output.checks)} checks pass, {defects}, judge {mean}."
        case Route():
            return f"{output.choice.capitalize()}. {output.reason}"
        case Critique():
            return f"{count(len(output.defects), 'defect')} to mend."
        case Delivery():
            return f"Delivers {revision_name(output.revision)}. {why_delivered(output)}"
        case Judgement():
            return f"Judge {judge_mean(output.mean)} for {revision_name(step.revision)}."


def why_delivered(delivery: Delivery) -> str:
    """Where only the checks counted, says so of each figure, since the judge's are shown too."""
    if "only the checks count" not in delivery.reason:
        return delivery.reason
    return re.sub(r"blocking (defects?)", r"\1 in blocking checks", delivery.reason)


def blocking(card: Scorecard) -> str:
    said = count(card.blocking_defects, "blocking defect")
    if found := len(card.verified_ambiguities):
        said += f" ({card.check_defects} from the checks, {found} from the judge)"
    return said


def failure_sentence(step: Step) -> str:
    where = f"{step_title(step.name)} step of {revision_name(step.revision)}"
    return f"{step.model} failed at the {where}. {step.error}"


def cast(setup: Setup) -> str:
    """Names the models, and says so if the judge may favour the writer."""
    user = setup.user_model or "a person"
    line = f"Written by {setup.writer_model}, judged by {setup.judge_model}, answered by {user}."
    override = require_other_family(setup.writer_model, setup.judge_model, override=True)
    return f"{line} {override}" if override else line


def spending(trace: Trace) -> str:
    usage = trace.usage
    tokens = f"{usage.input_tokens:,} tokens in, {usage.output_tokens:,} out"
    return f"{seconds(trace.seconds)}, {tokens}, cost {wording.dollars(usage.cost_usd)}"


def judge_mean(mean: float | None) -> str:
    return "unscored" if mean is None else f"{wording.score(mean)} of 5"


def lift(value: float | None) -> str:
    return "unavailable" if value is None else f"{value:+.2f}"


def seconds(value: float) -> str:
    return f"{value:,.0f} s" if value >= 10 else f"{value:.1f} s"


def _written(part: Requirements | Prd | Stories | Prototype) -> str:
    match part:
        case Requirements():
            return f"{count(len(part.requirements), 'requirement')}."
        case Prd():
            return f"{part.title}, with {count(len(part.open_questions), 'open question')}."
        case Stories():
            return f"{count(len(part.stories), 'story', 'stories')}."
        case Prototype():
            return f"{count(len(part.screens), 'screen')}."
