"""The agent as a LangGraph graph, which continues any trace from where it stops."""

import operator
import time
from collections.abc import Iterator
from datetime import UTC, datetime
from functools import partial
from threading import Event
from typing import Annotated

from langgraph.graph import END, START, StateGraph
from langsmith import tracing_context
from pydantic import BaseModel

from evalgate_core.models.replies import ModelError
from evalgate_core.spec_agent.steps import Agent
from evalgate_core.spec_agent.trace import Step, StepName, Trace

# Each node, and those that may follow it. Any may also end the run: by failing, or to await a
# person. The critique returns to the requirements, since only there can provenance be mended.
EDGES: dict[StepName, list[StepName]] = {
    "interview": ["answer", "requirements"],
    "answer": ["interview"],
    "requirements": ["prd"],
    "prd": ["stories", "prototype"],
    "stories": ["evaluate"],
    "prototype": ["evaluate"],
    "evaluate": ["router"],
    "router": ["critique", "finalize"],
    "critique": ["requirements"],
    "finalize": [],
}
_PARALLEL: tuple[StepName, ...] = ("stories", "prototype")


class State(BaseModel):
    """The trace that this pass began with, and the steps that it has added."""

    start: Trace
    steps: Annotated[list[Step], operator.add] = []

    @property
    def trace(self) -> Trace:
        return self.start.then(*self.steps)

    @property
    def has_failed(self) -> bool:
        return any(step.error for step in self.steps)


def advance(agent: Agent, trace: Trace, stop: Event | None = None) -> Iterator[Trace]:
    """Yields the trace after each step, until it is delivered, fails or waits for a person.

    Once `stop` is set, the steps under way end and are yielded, and no other starts.
    """
    graph = _build(agent, stop or Event()).compile()
    # LangGraph would otherwise send every interview to LangSmith when that is configured.
    with tracing_context(enabled=False):
        for update in graph.stream(State(start=trace), stream_mode="updates"):
            for added in filter(None, update.values()):
                trace = trace.then(*added["steps"])
                yield trace


def take_step(agent: Agent, name: StepName, trace: Trace, revision: int) -> Step:
    """A model's failure becomes a step too, so that what it cost and what came before are kept."""
    started_at, clock = datetime.now(UTC), time.perf_counter()
    output = error = None
    try:
        output, usage = agent.do(name, trace, revision)
    except ModelError as failure:
        error, usage = str(failure), failure.usage
    return Step(
        name=name,
        revision=revision,
        started_at=started_at,
        seconds=round(time.perf_counter() - clock, 3),
        model=trace.setup.model_for(name) if error or usage.calls else None,
        usage=usage,
        output=output,
        error=error,
    )


def _build(agent: Agent, stop: Event) -> StateGraph[State]:
    def due(state: State) -> list[str]:
        if stop.is_set() or state.has_failed or state.trace.waits_for_person:
            return [END]
        return [*state.trace.due] or [END]

    def node(name: StepName, state: State) -> dict[str, list[Step]] | None:
        if name not in due(state):
            return None  # The join, reached after a branch failed or the run was stopped.
        return {"steps": [take_step(agent, name, state.trace, state.trace.revision)]}

    graph = StateGraph(State)
    graph.add_conditional_edges(START, due, [*EDGES, END])
    for name, following in EDGES.items():
        graph.add_node(name, partial(node, name))
        if name in _PARALLEL:
            # Branches that end in the same round run `evaluate` once, after the slower.
            graph.add_edge(name, "evaluate")
        else:
            graph.add_conditional_edges(name, due, [*following, END])
    return graph
