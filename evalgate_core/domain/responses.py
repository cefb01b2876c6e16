"""What came back for a case, whether pasted, simulated, uploaded or live."""

from typing import Literal

from pydantic import Field

from evalgate_core.domain.cases import Case
from evalgate_core.domain.fields import Figure, Name, Record, Text
from evalgate_core.domain.tools import ToolCall

SimulatedPart = Literal["text", "latency_ms", "cost_usd"]


class AgentCheck(Record):
    """A check that an agent's own harness made. Each counts as one quality item.

    `on_failure` says what else a failure does: nothing, hold the run, or fail safety.
    """

    name: Name
    passed: bool
    detail: Text = ""
    on_failure: Literal["score", "hold", "block"] = "score"


class Response(Record):
    """`Response()` stands for one that is absent. `error` says why a call failed or was cut off.

    A response that is kept while its case can be edited records that case's `asked`.
    """

    text: Text = ""
    latency_ms: Figure | None = None
    cost_usd: Figure | None = None
    error: Text | None = None
    tool_calls: tuple[ToolCall, ...] = ()
    trial: int = Field(default=1, ge=1, le=1_000_000)
    simulated: tuple[SimulatedPart, ...] = ()
    agent_checks: tuple[AgentCheck, ...] = ()
    asked: str | None = None

    def answered_another_input(self, case: Case) -> bool:
        return self.asked is not None and self.asked != case.asked
