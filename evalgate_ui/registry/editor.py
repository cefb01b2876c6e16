"""One case: its fields on the left, and on the right how it would score a response."""

from functools import partial
from typing import Any, get_args

import streamlit as st

from evalgate_core.domain.cases import (
    Case,
    Category,
    Format,
    KeywordMatch,
    Priority,
    Status,
    name_from_input,
)
from evalgate_core.files.cells import as_items, as_patterns, as_tool_calls
from evalgate_core.judge import library
from evalgate_core.store import cases, projects
from evalgate_core.store.cases import StoredCase
from evalgate_core.store.errors import NotFoundError
from evalgate_core.store.session import Session
from evalgate_core.wording import quote, shorten
from evalgate_ui import url
from evalgate_ui.figures import figure_text, read_figure
from evalgate_ui.forms import Fields, Form, as_json_text, spelled
from evalgate_ui.links import link
from evalgate_ui.registry import cells
from evalgate_ui.registry.try_out import try_response
from evalgate_ui.session import current_session
from evalgate_ui.states import empty_state, flash, page_header
from evalgate_ui.text import escape
from evalgate_ui.times import format_time

_DETECTORS = {"secrets": "Keys and tokens", "emails": "Email addresses", "cards": "Card numbers"}
_THRESHOLDS = {"max_latency_ms": "Latency threshold (ms)", "max_cost_usd": "Cost threshold (USD)"}
_TOOLS_HELP = 'A name a line, or JSON: `[{"name": "refund", "arguments": {"order": 7}}]`.'


class CaseForm(Form[StoredCase]):
    def __init__(self, address: str, stored: StoredCase | None) -> None:
        super().__init__(address, stored)
        # Read once, so that the form stays on screen while the database is unreachable.
        self.project_forbidden = projects.get_project(current_session()).forbidden_keywords
        self.rubrics = list(library.latest(current_session()))

    def fields_of(self, stored: StoredCase | None) -> Fields:
        case = stored.case if stored else Case.model_construct(name="", input="")
        return case.model_dump(mode="json")

    def write(self, seen: StoredCase | None, fields: Fields) -> StoredCase:
        name = fields["name"].strip() or name_from_input(fields["input"]) or "New case"
        case = Case.model_validate(fields | {"name": name})
        session = current_session()
        return cases.edit_case(session, seen, case) if seen else cases.create_case(session, case)

    def reload(self, stored: StoredCase) -> StoredCase:
        return cases.get_case(current_session(), stored.id)

    def link_back(self) -> None:
        if self.stored:
            name = self.stored.case.name
            link("Registry", escape(shorten(name, 40)), case=name)
        else:
            link("Registry", "A new case", new=1)


def case_editor(session: Session, name: str | None) -> None:
    """`name` is None for a new case."""
    try:
        form = CaseForm.open(repr(name), lambda: None if name is None else _find(session, name))
    except NotFoundError as error:
        with empty_state("No such case", str(error), ":material/search_off:"):
            st.button("Show all cases", on_click=_leave)
        return

    stored = form.stored
    about = f"{escape(name)} · changed {escape(format_time(stored.updated_at))}" if stored else ""
    with page_header("Edit case" if stored else "New case", about or "An input and its checks."):
        unsaved = st.empty()
        if stored:
            link("Results", "History", case=name)
        st.button("Cancel", on_click=_leave, args=[form])
        asked = st.button("Save case", type="primary", icon=":material/check:")
    outcome = st.container()
    fields, trial = st.columns([11, 9])
    with fields:
        _basics(form)
        _checks(form)
        _further_checks(form)
    with (
        trial.container(key="try_response"),
        st.card("Try a response", caption="Scored by the form as it stands.", height="content"),
    ):
        try_response(form, form.project_forbidden)
    with unsaved:
        form.unsaved_badge()
    with outcome:
        if saved := form.save(asked):
            flash(f"Saved {quote(saved.case.name)}.")
            _leave()
            st.rerun()


def _basics(form: CaseForm) -> None:
    with st.card("Case", height="content"):
        form.entry(st.text_input, "name", "Name", placeholder="Made from the input if left empty")
        form.entry(st.text_area, "input", "Input", placeholder="What the user says")
        with st.container(horizontal=True):
            form.choice("category", "Category", get_args(Category), format_func=spelled)
            form.choice("priority", "Priority", get_args(Priority), format_func=spelled)
            form.choice("status", "Status", get_args(Status), format_func=spelled)
        form.entry(
            st.text_input,
            "tags",
            "Tags",
            lambda tags: cells.items_text(tags, ", "),
            as_items,
            placeholder="billing, regression",
        )


def _checks(form: CaseForm) -> None:
    with st.card("Checks", caption="An active case needs at least one.", height="content"):
        _pair(
            form,
            "keywords",
            cells.items_text,
            as_items,
            help=cells.LIST_HELP,
            placeholder="One a line",
        )
        with st.container(horizontal=True):
            form.choice("expected_format", "Expected format", get_args(Format), format_func=spelled)
            form.choice(
                "keyword_match",
                "Keyword match",
                get_args(KeywordMatch),
                format_func=spelled,
                help="Smart also matches regular English endings, and holds the run for a near "
                "miss of a forbidden keyword. Whole word does neither.",
            )
        with st.container(horizontal=True):
            for name, label in _THRESHOLDS.items():
                read = partial(read_figure, column=name)
                form.entry(st.text_input, name, label, figure_text, read, placeholder="None")


def _further_checks(form: CaseForm) -> None:
    def section(title: str, *names: str) -> Any:
        return st.expander(title, expanded=any(form.opened[name] for name in names))

    with section("Exact answer and patterns", "equals", "expected_patterns", "forbidden_patterns"):
        form.entry(st.text_area, "equals", "Exact answer", lambda text: text or "", height=68)
        _pair(
            form, "patterns", cells.patterns_text, as_patterns, placeholder="One RE2 pattern a line"
        )
    with section("JSON Schema and leak detectors", "json_schema", "detectors"):
        form.entry(st.text_area, "json_schema", "JSON Schema", cells.schema_text, height="content")
        form.choices("detectors", "Block if it leaks", list(_DETECTORS), format_func=_DETECTORS.get)
    with section("Tool calls", "expected_tools", "forbidden_tools"):
        _pair(form, "tools", cells.tools_text, as_tool_calls, help=_TOOLS_HELP)
    with section("Rubric and variables", "rubric", "vars"):
        form.choice(
            "rubric",
            "Rubric",
            [None, *form.rubrics],
            format_func=lambda name: name or "None",
            help="A case with a rubric holds the run until a judge has passed it.",
        )
        form.entry(
            st.text_area,
            "vars",
            "Variables",
            as_json_text,
            cells.read_vars,
            placeholder='{"customer": "Ada"}',
            help="A JSON object. In a live run each fills its `{{slot}}` in the prompt.",
        )


def _pair(form: CaseForm, kind: str, show: Any, read: Any, **look: Any) -> None:
    with st.container(horizontal=True):
        for name in (f"expected_{kind}", f"forbidden_{kind}"):
            form.entry(st.text_area, name, spelled(name), show, read, **look)


def _find(session: Session, name: str) -> StoredCase:
    if stored := cases.find_case(session, name):
        return stored
    raise NotFoundError(f"No case is named {quote(name)}. It may have been renamed or deleted.")


def _leave(form: CaseForm | None = None) -> None:
    if form:
        form.close()
    url.write(case=None, new=None)
