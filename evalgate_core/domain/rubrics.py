"""What a judge, or a person, rates a response on."""

from typing import Self

from pydantic import Field, field_validator, model_validator

from evalgate_core.domain.fields import FilledText, Name, Record, Text
from evalgate_core.wording import count, quote

SCALE = (1, 2, 3, 4, 5)
MAX_CRITERIA = 10


class Criterion(Record):
    """One dimension of a rubric. `levels` describe the ratings 1 to 5, in that order."""

    name: Name
    question: Text = ""
    levels: tuple[FilledText, ...]

    @model_validator(mode="after")
    def _has_every_level(self) -> Self:
        if len(self.levels) != len(SCALE):
            raise ValueError(
                f"{quote(self.name)} describes {count(len(self.levels), 'level')}, "
                "and needs one for each rating from 1 to 5"
            )
        return self


class Rubric(Record):
    """A response passes when the mean of its ratings reaches `pass_mark`."""

    name: Name
    version: int = Field(default=1, ge=1, le=1_000_000)
    description: Text = ""
    pass_mark: float = Field(default=3.5, ge=SCALE[0], le=SCALE[-1])
    dimensions: tuple[Criterion, ...]

    @field_validator("dimensions")
    @classmethod
    def _few_and_distinct(cls, dimensions: tuple[Criterion, ...]) -> tuple[Criterion, ...]:
        if not 1 <= len(dimensions) <= MAX_CRITERIA:
            raise ValueError(f"a rubric has from 1 to {MAX_CRITERIA}, not {len(dimensions)}")
        if len({dimension.name.casefold() for dimension in dimensions}) < len(dimensions):
            raise ValueError("two dimensions have the same name")
        return dimensions

    @property
    def title(self) -> str:
        return f"{self.name} v{self.version}"
