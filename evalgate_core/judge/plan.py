"""What a live or judged run is to do, settled before anything is paid for."""

from collections.abc import Sequence
from typing import Self
from uuid import UUID, uuid4

from pydantic import Field

from evalgate_core.domain.fields import Figure, Record
from evalgate_core.domain.parameters import Parameters
from evalgate_core.domain.prompts import Prompt
from evalgate_core.domain.rubrics import Rubric
from evalgate_core.domain.runs import Attempt, Gate, Run, Source
from evalgate_core.errors import InputError
from evalgate_core.judge.library import pick
from evalgate_core.models.families import require_other_family

# Marks a judgement whose unscored dimensions are still to be rated again.
REOPENED = "Judging it again was stopped."


class Judging(Record):
    """`run_rubric` is for cases that name none. `override` is the note of a waived family rule."""

    model: str
    run_rubric: str | None
    rubrics: dict[str, Rubric]
    override: str | None

    def rubric_for(self, attempt: Attempt) -> Rubric | None:
        return self.rubrics.get(attempt.case.rubric or self.run_rubric or "")

    def reopened(self, attempt: Attempt) -> Attempt:
        """Ready to be judged again. What this judge has scored on this rubric stays."""
        rubric, old = self.rubric_for(attempt), attempt.judgement
        made_by = old and (old.judge_model, old.rubric, old.rubric_version)
        if not rubric or not old or made_by != (self.model, rubric.name, rubric.version):
            return attempt._replace(judgement=None)
        if old.status != "unscored":
            return attempt
        return attempt._replace(judgement=old.model_copy(update={"problems": (REOPENED,)}))


class Plan(Record):
    """A plan that only judges never `fetches`. The fields from `id` on are those of its run."""

    fetches: bool = True
    parameters: Parameters = Parameters()
    workers: int = Field(default=8, ge=1, le=256)
    cap_usd: Figure | None = None
    judging: Judging | None = None
    id: UUID = Field(default_factory=uuid4)
    prompt: Prompt
    prompt_id: UUID | None = None
    source: Source = "live"
    gate: Gate = "standard"
    active_cases: int | None = None
    project_forbidden: tuple[str, ...] = ()
    parent_id: UUID | None = None
    holds: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    called_with: tuple[Parameters, ...] = ()

    @property
    def all_parameters(self) -> tuple[Parameters, ...]:
        """Those that its run inherits, and then its own."""
        return self.parameters.after(self.called_with) if self.fetches else self.called_with

    @classmethod
    def following(cls, run: Run, **fields: object) -> Self:
        """For a new run that is linked to a saved one, and decided on the same terms."""
        inherited = {
            "prompt": run.prompt,
            "source": run.source,
            "gate": run.gate,
            "active_cases": run.active_cases,
            "project_forbidden": run.project_forbidden,
            "parent_id": run.id,
            "holds": run.source_holds,
            "notes": run.source_notes,
            "called_with": run.called_with,
        }
        return cls.model_validate(inherited | fields)


def plan_judging(
    model: str,
    writer: str,
    attempts: Sequence[Attempt],
    known: dict[str, Rubric],
    run_rubric: str | None = None,
    *,
    allow_same_family: bool = False,
) -> Judging:
    names = {attempt.case.rubric for attempt in attempts} | {run_rubric}
    if not (rubrics := pick(known, filter(None, names))):
        raise InputError(
            "No case names a rubric, so there is nothing to judge. "
            f"Choose one for the whole run (--rubric): {', '.join(known)}."
        )
    override = require_other_family(writer, model, override=allow_same_family)
    return Judging(model=model, run_rubric=run_rubric, rubrics=rubrics, override=override)
