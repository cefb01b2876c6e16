"""One version of a prompt."""

from typing import Any, get_args
from uuid import UUID

import streamlit as st

from evalgate_core.domain.cases import Status
from evalgate_core.domain.prompts import Prompt
from evalgate_core.files.cells import as_json
from evalgate_core.store import prompts
from evalgate_core.store.errors import NotFoundError
from evalgate_core.store.prompts import StoredPrompt
from evalgate_core.store.session import Session
from evalgate_core.wording import quote, shorten
from evalgate_ui import url
from evalgate_ui.diff import text_diff
from evalgate_ui.forms import Fields, Form, as_json_text, spelled
from evalgate_ui.links import link
from evalgate_ui.session import current_session
from evalgate_ui.states import empty_state, flash, page_header
from evalgate_ui.text import escape

_TOOL_EXAMPLE = '[{"type": "function", "function": {"name": "refund", "parameters": {…}}}]'


class PromptForm(Form[StoredPrompt]):
    def fields_of(self, stored: StoredPrompt | None) -> Fields:
        return (stored.prompt if stored else Prompt.model_construct(name="")).model_dump(
            mode="json"
        )

    def write(self, seen: StoredPrompt | None, fields: Fields) -> StoredPrompt:
        session, prompt = current_session(), Prompt.model_validate(fields)
        if seen:
            return prompts.edit_prompt(session, seen, prompt)
        return prompts.create_prompt(session, prompt)

    def reload(self, stored: StoredPrompt) -> StoredPrompt:
        return prompts.get_prompt(current_session(), stored.id)

    def link_back(self) -> None:
        if self.stored:
            link("Prompts", escape(shorten(self.stored.prompt.title, 40)), version=self.stored.id)
        else:
            link("Prompts", "A new prompt", new=1)


def prompt_editor(session: Session, version: str | None) -> None:
    """`version` is an id from the URL, or None for a new prompt."""
    try:
        form = PromptForm.open(repr(version), lambda: _find(session, version) if version else None)
    except NotFoundError as error:
        with empty_state("No such prompt version", str(error), ":material/search_off:"):
            st.button("Show all versions", on_click=_leave)
        return

    stored = form.stored
    about = escape(stored.prompt.title) if stored else "The instructions under test."
    with page_header("Edit prompt" if stored else "New prompt", about):
        unsaved = st.empty()
        if stored and stored.prompt.status != "archived":
            link("Run", "Run this version", prompt=stored.id)
        st.button("Cancel", on_click=_leave, args=[form])
        asked = st.button("Save prompt", type="primary", icon=":material/check:")
    outcome = st.container()
    if stored and stored.has_run:
        st.info(
            "This version has been run, so new text, model or tools are saved as a new version.",
            icon=":material/info:",
        )
    _fields(form)
    with unsaved:
        form.unsaved_badge()
    with outcome:
        if saved := form.save(asked):
            forked = stored and saved.id != stored.id
            flash(f"Saved {'as the new version ' if forked else ''}{quote(saved.prompt.title)}.")
            _leave()
            st.rerun()


def _fields(form: PromptForm) -> None:
    with st.container(horizontal=True):
        form.entry(st.text_input, "name", "Name", placeholder="Support assistant")
        form.entry(st.text_input, "label", "Version label")
        form.entry(st.text_input, "model", "Model", placeholder="The model that it runs on")
        form.choice("status", "Status", get_args(Status), format_func=spelled)
    text = form.entry(
        st.text_area,
        "text",
        "Prompt text",
        height=320,
        help="In a live run this is the system message, unless it has `{{input}}` or other slots, "
        "which are filled from the case.",
    )
    with st.expander("Tools", expanded=bool(form.opened["tools"])):
        form.entry(
            st.text_area,
            "tools",
            "Tool declarations",
            as_json_text,
            _read_tools,
            height=200,
            placeholder=_TOOL_EXAMPLE,
            help="A JSON list, in OpenAI's function form.",
        )
    if form.stored and text != form.opened["text"]:
        st.caption("Your changes")
        text_diff(form.opened["text"], text)


def _read_tools(text: str) -> list[Any]:
    tools = as_json(text) if text.strip() else []
    tools = tools if isinstance(tools, list) else [tools]
    for number, tool in enumerate(tools, 1):
        match tool:
            case {"function": {"name": str()}} | {"name": str()}:
                continue
        raise ValueError(f"tool {number} has no name. Write {_TOOL_EXAMPLE}")
    return tools


def _find(session: Session, version: str) -> StoredPrompt:
    try:
        prompt_id = UUID(version)
    except ValueError:
        raise NotFoundError("This link names no prompt version.") from None
    return prompts.get_prompt(session, prompt_id)


def _leave(form: PromptForm | None = None) -> None:
    if form:
        form.close()
    url.write(version=None, new=None)
