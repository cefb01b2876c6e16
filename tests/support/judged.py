"""Judged runs, labels and an unfinished job, made without a model."""

from uuid import uuid4

from evalgate_core.domain.judgements import JudgeInfo, Judgement, Rating
from evalgate_core.domain.prompts import Prompt
from evalgate_core.domain.rubrics import Criterion, Rubric
from evalgate_core.judge.plan import Plan
from evalgate_core.scoring.gate import evaluate
from evalgate_core.store import labels, live, rubrics
from evalgate_core.store.runs import save_run
from tests.support.scoring import attempt
from tests.support.scripted_endpoint import JUDGE

LEVELS = ("Awful.", "Poor.", "Fair.", "Good.", "Superb.")
TONE = Rubric(name="tone", dimensions=[Criterion(name="warmth", levels=LEVELS)])


def save_judged(session, scores, rubric=TONE, judge=JUDGE, text="Answer"):
    """A run in which the judge gave `Answer N` the Nth of the scores, on every dimension."""
    attempts = []
    for n, score in enumerate(scores):
        judgement = Judgement(
            rubric=rubric.name,
            rubric_version=rubric.version,
            pass_mark=rubric.pass_mark,
            judge_model=judge,
            ratings=[
                Rating(dimension=d.name, score=score, spread=0, samples=())
                for d in rubric.dimensions
            ],
        )
        attempts.append(attempt(f"{text} {n}", judgement, name=f"c{n}", forbidden_keywords=["zzz"]))
    run = evaluate(attempts, source="uploaded", judge=JudgeInfo(model=judge, rubric=rubric.name))
    rubrics.add_rubric(session, rubric)
    save_run(session, run)
    return run


def label(session, scores, rubric=TONE, judge=JUDGE):
    """Gives `Answer N` the Nth of the scores, as a person would, while there are any."""
    skipped = []
    while item := labels.next_to_label(session, rubric, judge, skipped):
        n = int(item.response.split()[-1])
        if n < len(scores):
            labels.add_label(session, rubric, item.digest, [scores[n]] * len(rubric.dimensions))
        else:
            skipped.append(item.digest)


def fill_judge_tables(session, mark):
    rubric = TONE.model_copy(update={"name": mark})
    run = save_judged(session, [4, 2], rubric, judge=mark, text=mark)
    label(session, [3], rubric, judge=mark)
    plan = Plan(prompt=Prompt(text=mark))
    claim = live.Claim(session, plan.id, uuid4())
    claim.begin(plan.model_dump_json(), size=1)
    claim.keep({0: run.results[0].attempt})
