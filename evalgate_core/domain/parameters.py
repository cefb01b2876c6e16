"""How a model is asked to answer."""

from typing import Self

from pydantic import Field

from evalgate_core.domain.fields import Record


class Parameters(Record):
    """One that is None is not sent, so the endpoint's own default holds."""

    temperature: float | None = Field(default=None, ge=0, le=2)
    max_tokens: int | None = Field(default=None, ge=1)

    def after(self, earlier: tuple[Self, ...]) -> tuple[Self, ...]:
        """What a run was called with once it has also used these. A retry counts if it differs."""
        return earlier if self in earlier[-1:] else (*earlier, self)

    def __str__(self) -> str:
        temperature = f"temperature {self.temperature}".removesuffix(".0")
        if self.temperature is None:
            temperature = "the endpoint’s default temperature"
        if self.max_tokens is None:
            return f"{temperature} and the endpoint’s default token limit"
        return f"{temperature} and a token limit of {self.max_tokens}"
