"""The grade of one revision: the checks, and apart from them what the judge found."""

from evalgate_core.domain.fields import Record, Text
from evalgate_core.domain.judgements import Judgement
from evalgate_core.judge.sampling import Finding
from evalgate_core.spec_agent.contracts import Part

RUBRIC = "spec"  # One of the judge's built-in rubrics.


class Defect(Record):
    """`problem` also says how to mend it, since the writer is handed it word for word."""

    part: Part
    where: Text
    problem: Text

    def __str__(self) -> str:
        return f"{self.where}: {self.problem}"


class CheckResult(Record):
    number: int
    title: Text
    blocking: bool
    defects: tuple[Defect, ...]

    @property
    def passed(self) -> bool:
        return not self.defects


class Scorecard(Record):
    """`text` is the spec as the judge read it, which every span points into."""

    checks: tuple[CheckResult, ...]
    text: Text
    judgement: Judgement
    ambiguities: tuple[Finding, ...]

    @property
    def score(self) -> float | None:
        return self.judgement.mean

    @property
    def check_defects(self) -> int:
        return sum(len(check.defects) for check in self.checks if check.blocking)

    @property
    def verified_ambiguities(self) -> list[Finding]:
        return [ambiguity for ambiguity in self.ambiguities if ambiguity.span]

    @property
    def blocking_defects(self) -> int:
        return self.check_defects + len(self.verified_ambiguities)
