"""What importing a case file would do to the cases that a project already has."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from pydantic import ValidationError

from evalgate_core.domain.cases import Case
from evalgate_core.errors import explain
from evalgate_core.files.cases import CaseFile
from evalgate_core.files.columns import CASE_COLUMNS
from evalgate_core.files.rows import Problem
from evalgate_core.wording import quote


class Change(NamedTuple):
    before: Case
    after: Case

    @property
    def columns(self) -> list[str]:
        return [c for c in CASE_COLUMNS if getattr(self.before, c) != getattr(self.after, c)]


@dataclass
class ImportPlan:
    added: list[Case] = field(default_factory=list)
    changed: list[Change] = field(default_factory=list)
    unchanged: int = 0
    problems: list[Problem] = field(default_factory=list)

    @property
    def cases_to_write(self) -> list[Case]:
        return [*self.added, *(change.after for change in self.changed)]


def plan_import(file: CaseFile, existing: Iterable[Case]) -> ImportPlan:
    """A blank cell clears its field. A column that the file lacks leaves its field alone, so a
    narrower file never strips a case of its other checks."""
    by_name = {case.name: case for case in existing}
    columns = [column for column in CASE_COLUMNS if column in file.headers.values()]
    plan = ImportPlan()
    for case in file.cases:
        if (before := by_name.get(case.name)) is None and (
            case.has_check or case.status != "active"
        ):
            plan.added.append(case)
            continue
        before = (
            before or case
        )  # Deleted since the file was read: refused below, for want of a check.
        try:
            after = Case(**dict(before) | {column: getattr(case, column) for column in columns})
        except ValidationError as error:
            plan.problems.append(Problem(f"the case {quote(case.name)}", explain(error)))
            continue
        if after == before:
            plan.unchanged += 1
        else:
            plan.changed.append(Change(before, after))
    return plan
