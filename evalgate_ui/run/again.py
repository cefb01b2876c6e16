"""Brings an earlier run's cases and responses back, to edit or to rescore."""

from dataclasses import dataclass
from uuid import UUID

import streamlit as st

from evalgate_core.domain.responses import Response
from evalgate_core.domain.runs import Attempt, Run, Source
from evalgate_core.drafting import is_users_own, reusable, with_standing_judgements, worst_trials
from evalgate_core.store.drafts import load_drafts, save_drafts
from evalgate_core.store.runs import get_prompt_id, get_run
from evalgate_core.store.session import Session
from evalgate_core.wording import count, some
from evalgate_ui.run.choices import preselect
from evalgate_ui.run.setup import RunSetup, finish_run
from evalgate_ui.text import escape
from evalgate_ui.times import format_time

_AGAIN, _LOADED = "run_again", "run_again_loaded"


@dataclass
class _Again:
    """`waiting` holds the responses that are not in the drafts yet."""

    run: Run
    prompt_id: UUID | None
    case_ids: dict[str, UUID]
    waiting: dict[UUID, Response]


def open_run_again(session: Session, run_id: UUID, active: dict[UUID, str]) -> None:
    run = get_run(session, run_id)
    responses = worst_trials(run.results)
    case_ids = {name: case_id for case_id, name in active.items() if name in responses}
    waiting = {case_id: responses[name] for name, case_id in case_ids.items()}
    prompt_id = get_prompt_id(session, run_id)
    st.session_state[_AGAIN] = _Again(run, prompt_id, case_ids, waiting)
    preselect(prompt_id, None if len(case_ids) == len(active) else list(waiting), run.gate)


def close_run_again() -> None:
    st.session_state.pop(_AGAIN, None)


def run_again_notice(setup: RunSetup) -> None:
    again: _Again | None = st.session_state.get(_AGAIN)
    if again is None:
        return
    run = again.run
    same_version = again.prompt_id == setup.prompt.id
    if same_version and again.waiting:
        _fill_drafts(setup, again, replace=False)
    with st.container(border=True):
        st.markdown(f"**Running again:** {escape(run.prompt.title)}, {format_time(run.created_at)}")
        st.caption(escape(" ".join(_notes(again, same_version))))
        with st.container(horizontal=True):
            if again.waiting:
                label = "Replace my drafts" if same_version else "Load them for this version"
                st.button(label, on_click=_fill_drafts, args=(setup, again, same_version))
            rescore = same_version and st.button(
                "Rescore unchanged",
                help="Scores the original responses, not the boxes, against today's cases.",
            )
            st.button("Dismiss", type="tertiary", on_click=close_run_again)
        if rescore:
            _rescore(setup, run)


def _notes(again: _Again, same_version: bool) -> list[str]:
    run, notes = again.run, []
    if not same_version:
        notes.append("Its responses came from another prompt version than the one chosen.")
    elif again.waiting:
        notes.append(
            f"Kept {count(len(again.waiting), 'draft')} of yours that the run differs from."
        )
    else:
        notes.append("Its responses are in the boxes below.")
    if same_version and run.judge:
        notes.append("A response that you edit holds the new run until it is judged.")
    if run.tally.results > run.tally.cases:
        notes.append("Each box holds its case's worst trial.")
    names = dict.fromkeys(result.case.name for result in run.results)
    if gone := [name for name in names if name not in again.case_ids]:
        notes.append(f"No longer active, and left out: {some(gone)}.")
    return notes


def _fill_drafts(setup: RunSetup, again: _Again, replace: bool) -> None:
    again.prompt_id = setup.prompt.id
    # What an earlier "Run again" put there is safe in its own run, and may be replaced.
    loaded: dict[UUID, Response] = st.session_state.setdefault(_LOADED, {})
    drafts = {} if replace else load_drafts(setup.session, setup.prompt.id, again.waiting)
    kept = {
        case_id: again.waiting[case_id]
        for case_id, draft in drafts.items()
        if is_users_own(draft) and draft not in (again.waiting[case_id], loaded.get(case_id))
    }
    if fresh := {key: response for key, response in again.waiting.items() if key not in kept}:
        save_drafts(setup.session, setup.prompt.id, fresh)
        loaded |= fresh
    again.waiting = kept


def _rescore(setup: RunSetup, run: Run) -> None:
    cases = {stored.case.name: stored.case for stored in setup.cases}
    attempts = [
        Attempt(cases[result.case.name], reusable(result))
        for result in run.results
        if result.case.name in cases
    ]
    finish_sequel(setup, attempts, run.source)


def finish_sequel(setup: RunSetup, attempts: list[Attempt], source: Source) -> None:
    """Finishes a run. One that is run again keeps its model, its rubric and its holds."""
    again: _Again | None = st.session_state.get(_AGAIN)
    if again is None or again.prompt_id != setup.prompt.id:
        finish_run(setup, attempts, source)
        return
    run = again.run
    finish_run(
        setup.written_by(run.prompt.model),
        with_standing_judgements(attempts, run.results),
        source,
        judge=run.judge,
        parent_id=run.id,
        holds=run.source_holds,
        notes=run.source_notes,
        called_with=run.called_with,
    )
