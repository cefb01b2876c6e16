"""How a run is named in a list, on an axis and in a picker."""

from collections.abc import Sequence
from typing import Any
from uuid import UUID

import streamlit as st

from evalgate_core.domain.runs import RunSummary
from evalgate_core.store.errors import NotFoundError
from evalgate_core.store.runs import RUN_IS_GONE, get_summary
from evalgate_core.store.session import Session
from evalgate_core.wording import count, score
from evalgate_ui import url
from evalgate_ui.badges import cell
from evalgate_ui.links import link
from evalgate_ui.states import empty_state
from evalgate_ui.times import format_time, local


def decision_cell(run: RunSummary) -> str:
    said = f" ({', '.join(run.qualifiers)})" if run.qualifiers else ""
    return cell(run.verdict.decision) + said


def run_name(run: RunSummary) -> str:
    return " · ".join(
        filter(None, (run.prompt.title, run.prompt.model, format_time(run.created_at)))
    )


def steps(newest_first: Sequence[RunSummary]) -> dict[UUID, dict[str, str]]:
    """Each run's place on a chart's axis, oldest first, and its name in a tooltip."""
    places = {}
    for place, run in enumerate(reversed(newest_first)):
        moment = local(run.created_at)
        step = f"{place:04}|{moment.day} {moment:%b}|{moment:%H:%M}"
        places[run.id] = {"step": step, "run": run_name(run) + " (simulated)" * run.simulated}
    return places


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
    # The id keeps apart two runs of one minute, which the picker would take for the same option.
    labels = {
        str(run.id): f"{decision_cell(run)} · {score(run.verdict.average)} · {run_name(run)} · "
        f"{count(run.tally.cases, 'case')} · {run.id.hex[:6]}"
        for run in (*runs, *filter(None, [chosen]))
    }
    binding = url.bound(name, str(chosen.id) if chosen else None, options.pop("store", None))
    st.selectbox(label, list(labels), format_func=labels.__getitem__, **binding, **options)


def no_runs_yet(advice: str) -> None:
    with empty_state("No runs yet", advice):
        link("Run", "Start a run")
        link("Home", "Load the demo from the dashboard")
