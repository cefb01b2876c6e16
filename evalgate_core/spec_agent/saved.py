"""Traces, benchmarks and their EvalGate runs in the user's project."""

from collections.abc import Sequence
from uuid import UUID

from evalgate_core.domain.runs import Run
from evalgate_core.spec_agent.gate import gate_run
from evalgate_core.spec_agent.measures import Benchmark, measure
from evalgate_core.spec_agent.trace import Trace
from evalgate_core.store import specs
from evalgate_core.store.errors import NotFoundError
from evalgate_core.store.runs import save_checked_run
from evalgate_core.store.session import Session
from evalgate_core.wording import count, shorten


def status_of(trace: Trace) -> specs.SpecStatus:
    if trace.delivered:
        return "delivered"
    if trace.failure:
        return "failed"
    return "waiting" if trace.waits_for_person else "running"


def save_trace(session: Session, trace: Trace, after: Trace | None = None) -> None:
    """`after` is the trace as last saved, so that two tabs never overwrite each other."""
    row = specs.SpecRow(
        id=trace.id,
        title=shorten(trace.idea, 100),
        status=status_of(trace),
        steps=len(trace.steps),
        trace=trace.model_dump_json(),
    )
    specs.save_spec(session, row, len(after.steps) if after else None)


def load_trace(session: Session, trace_id: UUID) -> Trace:
    return Trace.model_validate_json(specs.get_spec(session, trace_id))


def store_trace(session: Session, trace: Trace) -> None:
    """Saves a trace from a file, which the project may hold already in an earlier state."""
    try:
        stored = load_trace(session, trace.id)
    except NotFoundError:
        stored = None
    is_earlier = stored and stored == trace.first(len(stored.steps))
    save_trace(session, trace, after=stored if is_earlier else None)


def save_gate_run(session: Session, traces: Sequence[Trace]) -> Run:
    """Its cases stay out of the registry, where other prompts' runs would count them as missed."""
    run = gate_run(traces, session)
    save_checked_run(session, run, cases=())
    return run


def save_benchmark(session: Session, traces: Sequence[Trace]) -> Run:
    for trace in traces:
        store_trace(session, trace)
    run, benchmark = save_gate_run(session, traces), measure(traces)
    title = f"{run.prompt.title}, {count(len(traces), 'golden case')}"
    specs.save_benchmark(session, benchmark.id, title, benchmark.model_dump_json())
    return run


def latest_benchmark(session: Session) -> Benchmark | None:
    record = specs.latest_benchmark(session)
    return Benchmark.model_validate_json(record) if record else None
