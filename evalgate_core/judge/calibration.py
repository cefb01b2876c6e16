"""A judge against a person, and what every judged report says about its judge."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean

from evalgate_core.analysis.agreement import Agreement, Pair, confusion, measure_agreement
from evalgate_core.domain.judgements import Judgement
from evalgate_core.domain.rubrics import SCALE, Rubric
from evalgate_core.judge.library import all_versions
from evalgate_core.judge.sampling import count_fabricated
from evalgate_core.store.labels import Labelled, list_labelled
from evalgate_core.store.session import Session
from evalgate_core.wording import count


@dataclass(frozen=True)
class Calibration:
    """Of one judge model on one version of a rubric. An unscored dimension pairs with nothing."""

    rubric: Rubric
    labelled: list[Labelled]

    @cached_property
    def agreement(self) -> Agreement:
        return measure_agreement([_pairs(one) for one in self.labelled])

    @property
    def by_dimension(self) -> dict[str, Agreement]:
        return {
            dimension.name: measure_agreement([_pairs(one, only=n) for one in self.labelled])
            for n, dimension in enumerate(self.rubric.dimensions)
        }

    @property
    def matrix(self) -> list[list[int]]:
        return confusion([_pairs(one) for one in self.labelled], SCALE)

    @property
    def false_passes(self) -> tuple[int, int]:
        """How many responses the judge passed of those that the person failed, and of how many."""
        failed = [one for one in self.labelled if not self._passes(one.person)]
        return sum(self._passes(one.judge) for one in failed), len(failed)

    def largest_disagreements(self, most: int) -> list[Labelled]:
        def gaps(one: Labelled) -> list[int]:
            return sorted((abs(p - j) for p, j in _pairs(one) if p != j), reverse=True)

        return sorted(filter(gaps, self.labelled), key=gaps, reverse=True)[:most]

    def _passes(self, ratings: Sequence[int | None]) -> bool:
        scores = [score for score in ratings if score is not None]
        return len(scores) == len(ratings) and fmean(scores) >= self.rubric.pass_mark


def calibrate(session: Session, rubric: Rubric, judge_model: str) -> Calibration:
    return Calibration(rubric, list_labelled(session, rubric, judge_model))


def judge_notes(
    session: Session | None, judgements: Iterable[Judgement], override: str | None = None
) -> tuple[str, ...]:
    """For `JudgeInfo.notes`. `override` is what `require_other_family` gave."""
    judgements = list(judgements)
    notes = [override] if override else []
    fabricated, scores = count_fabricated(judgements)
    if scores:
        notes.append(
            f"Fabrication rate {fabricated / scores:.1%}: {fabricated:,} of the judge's "
            f"{count(scores, 'score')} had no verified quote and were left out."
        )
    known = {(rubric.name, rubric.version): rubric for rubric in all_versions(session)}
    used = {(one.rubric, one.rubric_version, one.judge_model) for one in judgements}
    for name, version, model in sorted(used):
        rubric = known.get((name, version))
        if not (session and rubric):
            notes.append(
                f"The judge is not calibrated on {name} v{version}: "
                "this run was made outside a project, where a person's labels are kept."
            )
            continue
        agreement = calibrate(session, rubric, model).agreement
        state = "not calibrated" if agreement.kappa is None else "calibrated"
        notes.append(f"The judge is {state} on {rubric.title}. {agreement.sentence}")
    return tuple(notes)


def _pairs(one: Labelled, only: int | None = None) -> list[Pair]:
    return [
        (person, judge)
        for n, (person, judge) in enumerate(zip(one.person, one.judge, strict=False))
        if judge is not None and only in (None, n)
    ]
