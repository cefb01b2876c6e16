"""Runs golden cases, keeping each trace in a folder after every step so that nothing is redone."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Event

from evalgate_core.domain.judgements import Judgement
from evalgate_core.errors import InputError
from evalgate_core.spec_agent.files import read_trace, write_trace
from evalgate_core.spec_agent.golden import GoldenCase
from evalgate_core.spec_agent.graph import advance, take_step
from evalgate_core.spec_agent.starting import trace_for
from evalgate_core.spec_agent.steps import Agent
from evalgate_core.spec_agent.trace import Setup, Trace


def run_benchmark(
    agent: Agent,
    setup: Setup,
    cases: Sequence[GoldenCase],
    folder: Path,
    workers: int,
    on_step: Callable[[Trace], None],
) -> list[Trace]:
    """A case that fails is returned as far as it got, and the others go on."""
    traces = [_resumed(trace_for(case, setup), folder) for case in cases]
    stop = Event()

    def finish(start: Trace) -> Trace:
        trace = start
        for trace in _steps(agent, start, stop):
            write_trace(trace, _path(trace, folder))
            on_step(trace)
        return trace

    with ThreadPoolExecutor(workers) as pool:
        try:
            return list(pool.map(finish, traces))
        finally:
            stop.set()  # On Ctrl-C, the steps under way end and are kept, and no other starts.


def _steps(agent: Agent, start: Trace, stop: Event) -> Iterator[Trace]:
    """The agent's own steps, then a fresh judging of both ends of a lift, if there is one."""
    trace = start
    for trace in advance(agent, start, stop):
        yield trace
    if (delivered := trace.delivered) and delivered.number and trace.lift is not None:
        for revision in (0, delivered.number):
            if not (stop.is_set() or trace.output(Judgement, revision)):
                yield (trace := trace.then(take_step(agent, "rejudge", trace, revision)))


def _resumed(new: Trace, folder: Path) -> Trace:
    path = _path(new, folder)
    if not path.exists():
        return new
    kept = read_trace(path)
    changed = {
        "other models or limits": kept.setup != new.setup,
        "other prompts": kept.prompts != new.prompts,
        "another version of the case": (kept.idea, kept.brief) != (new.idea, new.brief),
    }
    if causes := [cause for cause, differs in changed.items() if differs]:
        raise InputError(f"{path} was run with {' and '.join(causes)}. Choose another --folder.")
    return kept


def _path(trace: Trace, folder: Path) -> Path:
    return folder / f"{trace.case}.json"
