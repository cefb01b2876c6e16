"""What a call to a model gives back, what it used up, and how it can fail."""

from dataclasses import dataclass
from typing import Self

from evalgate_core.domain.fields import Record
from evalgate_core.domain.tools import ToolCall
from evalgate_core.errors import EvalGateError


class Usage(Record):
    """Adds up over answered calls. A sum with an unpriced call in it has no cost."""

    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    seconds: float = 0
    cost_usd: float | None = None

    def __add__(self, other: Self) -> "Usage":
        if not self.calls or not other.calls:
            return self if self.calls else other
        cost = None
        if self.cost_usd is not None and other.cost_usd is not None:
            cost = round(self.cost_usd + other.cost_usd, 12)
        return Usage(
            calls=self.calls + other.calls,
            input_tokens=self.input_tokens + other.input_tokens,
            output_tokens=self.output_tokens + other.output_tokens,
            seconds=self.seconds + other.seconds,
            cost_usd=cost,
        )


@dataclass(frozen=True)
class Reply:
    """`fault` says why the reply is not a whole answer: it is empty, cut off or filtered."""

    text: str
    tool_calls: tuple[ToolCall, ...]
    fault: str | None
    usage: Usage


class ModelError(EvalGateError):
    """A call gave nothing usable. `usage` is what was paid for all the same."""

    def __init__(self, message: str, usage: Usage | None = None) -> None:
        super().__init__(message)
        self.usage = usage or Usage()


class BadRequest(ModelError):
    """The endpoint will not take this request as it stands."""


class AccessRefused(ModelError):
    """A bad key or an empty account: every further call would fail the same way."""


class Cancelled(ModelError):
    """The caller stopped before the call was made."""
