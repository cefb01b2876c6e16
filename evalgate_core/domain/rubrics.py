"""What a judge, or a person, rates a response on."""

from pydantic import Field, field_validator

from evalgate_core.domain.fields import FilledText, Name, Record, Text

SCALE = (1, 2, 3, 4, 5)
MAX_CRITERIA = 10


class Criterion(Record):
    """One dimension of a rubric. `levels` describe the ratings 1 to 5, in that order."""

    name: Name
    question: Text = ""
    levels: tuple[FilledText, ...] = Field(min_length=len(SCALE), max_length=len(SCALE))


class Rubric(Record):
    """A response passes when the mean of its ratings reaches `pass_mark`."""

    name: Name
    version: int = Field(default=1, ge=1, le=1_000_000)
    description: Text = ""
    pass_mark: float = Field(default=3.5, ge=SCALE[0], le=SCALE[-1])
    dimensions: tuple[Criterion, ...] = Field(min_length=1, max_length=MAX_CRITERIA)

    @field_validator("dimensions")
    @classmethod
    def _names_differ(cls, dimensions: tuple[Criterion, ...]) -> tuple[Criterion, ...]:
        if len({dimension.name.casefold() for dimension in dimensions}) < len(dimensions):
            raise ValueError("two dimensions have the same name")
        return dimensions

    @property
    def title(self) -> str:
        return f"{self.name} v{self.version}"
