"""How a run is named in a list, on an axis and in a picker."""

from collections.abc import Iterable, Sequence
from typing import Any
from uuid import UUID

import streamlit as st

from evalgate_core.domain.prompts import Prompt
from evalgate_core.domain.runs import RunSummary
from evalgate_core.store.errors import NotFoundError
from evalgate_core.store.runs import RUN_IS_GONE, get_summary
from evalgate_core.store.session import Session
from evalgate_core.wording import count, score
from evalgate_ui import url
from evalgate_ui.badges import cell
from evalgate_ui.links import link
from evalgate_ui.states import empty_state
from evalgate_ui.times import Stamp, stamps


def decision_cell(run: RunSummary) -> str:
    said = f" ({', '.join(run.qualifiers)})" if run.qualifiers else ""
    return cell(run.verdict.decision) + said


def version_name(prompt: Prompt) -> str:
    return f"{prompt.title} · {prompt.model}" if prompt.model else prompt.title


def run_times(runs: Iterable[RunSummary]) -> dict[UUID, Stamp]:
    moments = {run.id: run.created_at for run in runs}
    return dict(zip(moments, stamps(moments.values()), strict=True))


def steps(newest_first: Sequence[RunSummary]) -> dict[UUID, dict[str, str]]:
    """Each run's place on a chart's axis, oldest first, and its name in a tooltip."""
    times = run_times(newest_first)
    labels = {run_id: f"{time.day}|{time.clock}" for run_id, time in times.items()}
    if len(set(labels.values())) < len(labels):
        labels = {run_id: f"{label}|{_short(run_id)}" for run_id, label in labels.items()}
    return {
        run.id: {
            "step": f"{place:04}|{labels[run.id]}",
            "run": _name(run, times[run.id]) + " (simulated)" * run.simulated,
        }
        for place, run in enumerate(reversed(newest_first))
    }


def named_run(session: Session, name: str) -> RunSummary | None:
    """The run that the URL names. If that is gone, the page ends: no other run may stand in."""
    if (text := url.read(name)) is None:
        return None
    try:
        return get_summary(session, UUID(text))
    except (ValueError, NotFoundError):
        with empty_state("Run not found", RUN_IS_GONE, ":material/search_off:"):
            st.button("Show the latest", on_click=url.write, kwargs={name: None})
        st.stop()


def run_picker(
    label: str, name: str, runs: Sequence[RunSummary], chosen: RunSummary | None, **options: Any
) -> None:
    """Writes the choice to the URL as `name`. `chosen` is offered even if `runs` lacks it."""
    offered = (*runs, *filter(None, [chosen]))
    times = run_times(offered)
    # The id keeps apart two runs of one second, which the picker would take for the same option.
    labels = {
        str(run.id): f"{decision_cell(run)} · {score(run.verdict.average)} · "
        f"{_name(run, times[run.id])} · {count(run.tally.cases, 'case')} · {_short(run.id)}"
        for run in offered
    }
    binding = url.bound(name, str(chosen.id) if chosen else None, options.pop("store", None))
    st.selectbox(label, list(labels), format_func=labels.__getitem__, **binding, **options)


def no_runs_yet(advice: str) -> None:
    with empty_state("No runs yet", advice):
        link("Run", "Start a run")
        link("Home", "Load the demo from the dashboard")


def _name(run: RunSummary, time: Stamp) -> str:
    return f"{version_name(run.prompt)} · {time}"


def _short(run_id: UUID) -> str:
    return run_id.hex[:6]
