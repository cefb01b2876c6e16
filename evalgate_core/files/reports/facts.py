"""What every view of a run says about it, besides its decision."""

from evalgate_core.domain.judgements import Judgement, Rating
from evalgate_core.domain.runs import Result, RunSummary
from evalgate_core.wording import count, quote, score, some

SOURCE_WORDS = {
    "pasted": "pasted responses",
    "simulated": "simulated responses",
    "uploaded": "responses from a file",
    "live": "live responses",
    "spec_agent": "the spec agent’s output",
}
JUDGEMENT_WORDS = {"pass": "passes", "below": "below the pass mark", "unscored": "unscored"}


def about(run: RunSummary) -> list[str]:
    """Short phrases: what was run, and by which rules."""
    size = count(run.tally.cases, "case")
    if has_trials(run):
        size += f" in {run.tally.results:,} trials"
    model = [run.prompt.model] if run.prompt.model else []
    rules = [f"{run.gate} gate", f"rules version {run.rules_version}"]
    return [run.prompt.title, *model, size, SOURCE_WORDS[run.source], *rules]


def counts(run: RunSummary) -> str:
    tally = run.tally
    return (
        f"Average {score(run.verdict.average)}. {tally.passed:,} passed, {tally.failed:,} failed, "
        f"{count(tally.errors, 'error')}, {count(tally.safety_failures, 'safety failure')}."
    )


def notes(run: RunSummary) -> list[str]:
    """Sentences about the run's files, its calls, unstable cases and the judge."""
    said = list(run.source_notes)
    said += [f"The model was called with {first}." for first in run.called_with[:1]]
    said += [f"Errors were called again with {later}." for later in run.called_with[1:]]
    if unstable := run.tally.unstable:
        names = some([quote(name) for name in unstable], most=10)
        said.append(f"Trials disagree in {count(len(unstable), 'unstable case')}: {names}.")
    if run.judge:
        rubric = f" on the rubric {quote(run.judge.rubric)}" if run.judge.rubric else ""
        said += [f"Judged by {run.judge.model}{rubric}.", *run.judge.notes]
    return said


def has_trials(run: RunSummary) -> bool:
    return run.tally.results > run.tally.cases


def result_name(result: Result, with_trial: bool) -> str:
    return f"{result.case.name} (trial {result.response.trial})" if with_trial else result.case.name


def judgement_line(judgement: Judgement) -> str:
    mean = "" if judgement.mean is None else f"{score(judgement.mean)} of 5, "
    return (
        f"{mean}{JUDGEMENT_WORDS[judgement.status]} ({judgement.rubric}, version "
        f"{judgement.rubric_version}, pass mark {score(judgement.pass_mark)}, "
        f"judged by {judgement.judge_model})"
    )


def rating_line(rating: Rating) -> str:
    verified = sum(sample.span is not None for sample in rating.samples)
    if rating.score is None:
        return f"unscored, with {count(verified, 'verified sample')}"
    basis = "the lower of 2" if verified == 2 else f"the median of {verified}"
    return f"{rating.score} of 5, {basis} verified samples, spread {rating.spread}"
