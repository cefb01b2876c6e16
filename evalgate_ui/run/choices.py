"""Choosing a run's prompt version, cases, gate and source. Each choice outlasts a page switch."""

from typing import get_args
from uuid import UUID

import streamlit as st

from evalgate_core.domain.cases import Category, Priority
from evalgate_core.domain.runs import Gate
from evalgate_core.store.cases import ACTIVE_CASES, CaseFilter, case_names, list_tags
from evalgate_core.store.live import unfinished_job_id
from evalgate_core.store.prompts import StoredPrompt
from evalgate_core.store.session import Session
from evalgate_core.wording import count
from evalgate_ui import url
from evalgate_ui.forms import spelled
from evalgate_ui.listing import filter_box, search_box

_PROMPT, _SCOPE, _BY_HAND, _GATE = "run_prompt", "run_scope", "run_cases", "run_gate"
_SOURCE, _PROMPT_IN_URL, _NEWEST = "run_source", "run_prompt_in_url", "run_newest_version"
ALL, BY_FILTER, BY_HAND = "All active", "By filter", "By hand"
PASTE, UPLOAD, LIVE = "Paste or simulate", "Upload a file", "Call a model"
_SOURCES = {"upload": UPLOAD, "live": LIVE}


def preselect(prompt_id: UUID | None, case_ids: list[UUID] | None, gate: Gate) -> None:
    """Call before the choices are drawn. None for the cases means all."""
    if prompt_id:
        st.session_state[_PROMPT] = st.query_params["prompt"] = str(prompt_id)
    st.session_state[_SCOPE] = ALL if case_ids is None else BY_HAND
    st.session_state[_BY_HAND] = case_ids or []
    st.session_state[_GATE] = gate
    st.session_state[_SOURCE] = PASTE


def choose_prompt(versions: list[StoredPrompt]) -> StoredPrompt:
    """Also kept in the URL, so that a refresh comes back to the same version's drafts."""
    by_id = {str(version.id): version for version in versions}
    newest = versions[0]
    arriving = "prompt" not in st.query_params
    if arriving and newest.created_at > st.session_state.get(_NEWEST, newest.created_at):
        st.session_state[_PROMPT] = str(newest.id)  # A version saved just now is the one to run.
    st.session_state[_NEWEST] = newest.created_at
    linked = st.query_params.get("prompt")
    if linked in by_id and linked != st.session_state.get(_PROMPT_IN_URL):
        st.session_state[_PROMPT] = linked
    chosen = st.selectbox(
        "Prompt version",
        by_id,
        format_func=lambda key: _describe(by_id[key]),
        key=_PROMPT,
        persist_state="session",
    )
    st.session_state[_PROMPT_IN_URL] = chosen
    if linked != chosen:
        st.query_params["prompt"] = chosen
    return by_id[chosen]


def choose_scope() -> str:
    st.session_state.setdefault(_SCOPE, ALL)
    scope = st.segmented_control(
        "Cases", [ALL, BY_FILTER, BY_HAND], key=_SCOPE, required=True, persist_state="session"
    )
    return scope or ALL


def choose_gate() -> Gate:
    """Also kept in the URL: a refresh must not turn the strict gate into the standard one."""
    st.session_state.setdefault(_GATE, "strict" if url.read("gate") == "strict" else "standard")
    gate: Gate | None = st.segmented_control(
        "Gate",
        get_args(Gate),
        format_func=str.capitalize,
        key=_GATE,
        required=True,
        persist_state="session",
        help="The strict gate also holds the run for every concern, such as one failed case.",
    )
    url.write(gate=gate == "strict" and gate)
    return gate or "standard"


def choose_source(session: Session) -> str:
    """A first visit opens on a live run that is unfinished, since its answers are paid for."""
    if _SOURCE not in st.session_state:
        usual = LIVE if unfinished_job_id(session) else PASTE
        st.session_state[_SOURCE] = _SOURCES.get(url.read("source") or "", usual)
    source = st.segmented_control(
        "Responses", [PASTE, UPLOAD, LIVE], key=_SOURCE, required=True, persist_state="session"
    )
    url.write(source=next((word for word, label in _SOURCES.items() if label == source), None))
    return source or PASTE


def choose_cases(session: Session, scope: str, active: dict[UUID, str]) -> list[UUID]:
    if scope == ALL:
        return list(active)
    if scope == BY_FILTER:
        chosen = list(case_names(session, _filter(session)))
    else:
        chosen = st.multiselect(
            "Cases to run",
            active,
            format_func=active.__getitem__,
            key=_BY_HAND,
            persist_state="session",
            placeholder="Type a case's name",
        )
    st.caption(f"{len(chosen):,} of {count(len(active), 'active case')}")
    return chosen


def _filter(session: Session) -> CaseFilter:
    with st.container(horizontal=True):
        return CaseFilter(
            search=search_box("run", "Name, input, keyword or tag"),
            categories=filter_box("run", "Category", get_args(Category), spelled),
            priorities=filter_box("run", "Priority", get_args(Priority), spelled),
            tags=filter_box("run", "Tag", list_tags(session)),
            statuses=ACTIVE_CASES.statuses,
        )


def _describe(version: StoredPrompt) -> str:
    prompt = version.prompt
    notes = [note for note in (prompt.model, prompt.status == "draft" and "draft") if note]
    return f"{prompt.title} ({', '.join(notes)})" if notes else prompt.title
