"""Carries what is typed from its box to the database, and holds it for as long as that fails."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from uuid import UUID
from zlib import adler32

import streamlit as st
from pydantic import ValidationError

from evalgate_core.domain.responses import Response
from evalgate_core.drafting import edited, is_users_own
from evalgate_core.errors import EvalGateError, explain
from evalgate_core.files.cells import as_tool_calls
from evalgate_core.store.drafts import load_drafts, save_drafts
from evalgate_core.store.errors import NotFoundError, SignedOutError
from evalgate_core.store.session import Session
from evalgate_ui.figures import figure_text, read_figure
from evalgate_ui.session import current_session


class DraftId(NamedTuple):
    prompt_id: UUID
    case_id: UUID

    def key(self, part: str) -> str:
        """The widget's key. journal.js finds the boxes by it."""
        return f"draft_{part}_{self.prompt_id.hex}_{self.case_id.hex}"


@dataclass
class Edits:
    """Lives apart from the widgets, whose state Streamlit drops once they leave the screen.

    `settled` has the checksum of each box's last saved text, for the browser's journal.
    `set_aside` holds text that lost out to another tab's or browser's, to show beside the box.
    `asked` says which input each box was shown beside.
    `redrawn` says that a box on screen has just been given other text than it held.
    """

    shown: dict[tuple[DraftId, str], Any] = field(default_factory=dict)
    unsaved: dict[DraftId, dict[str, Any]] = field(default_factory=dict)
    problems: dict[DraftId, str] = field(default_factory=dict)
    settled: dict[str, int] = field(default_factory=dict)
    seen_text: dict[DraftId, str] = field(default_factory=dict)
    set_aside: dict[DraftId, str] = field(default_factory=dict)
    asked: dict[DraftId, str] = field(default_factory=dict)
    redrawn: bool = False

    def show(self, draft_id: DraftId, draft: Response, part: str) -> str:
        """Gives the part's widget its current value, and returns the widget's key."""
        value = self.unsaved.get(draft_id, {}).get(part, box_text(draft, part))
        if draft_id not in self.unsaved:
            self.seen_text[draft_id] = draft.text
        key = draft_id.key(part)
        if (on_screen := st.session_state.get(key)) != value:
            st.session_state[key] = value
            self.redrawn |= part == "text" and on_screen is not None
        self.shown[draft_id, part] = value
        return key

    def collect(self) -> None:
        """Compares every box, since a quick second click can cut one box's callback short."""
        for (draft_id, part), before in list(self.shown.items()):
            key = draft_id.key(part)
            if key not in st.session_state:
                self.shown.pop((draft_id, part), None)
            elif (value := st.session_state[key]) != before:
                self.unsaved.setdefault(draft_id, {})[part] = value
                self.shown[draft_id, part] = value

    def settle(self, draft_id: DraftId) -> None:
        """Stops holding an edit, once it is saved or the user has cleared it."""
        self.problems.pop(draft_id, None)
        for part, text in self.unsaved.pop(draft_id, {}).items():
            self.settled[draft_id.key(part)] = checksum(text)

    def drop_set_aside(self, draft_id: DraftId) -> None:
        self.settled[draft_id.key("text")] = checksum(self.set_aside.pop(draft_id, ""))

    def save(self, session: Session) -> None:
        for draft_id, changes in list(self.unsaved.items()):
            sent = dict(changes)
            try:
                self._save(session, draft_id, sent)
            except SignedOutError:
                raise
            except NotFoundError:
                pass  # Its prompt version was deleted, which deletes that version's drafts.
            except (EvalGateError, ValueError) as error:
                cause = explain(error) if isinstance(error, ValidationError) else str(error)
                self.problems[draft_id] = cause.replace("text: ", "the response ", 1)
                continue
            if changes == sent:
                self.settle(draft_id)

    def _save(self, session: Session, draft_id: DraftId, changes: Mapping[str, Any]) -> None:
        prompt_id, case_id = draft_id
        before = load_drafts(session, prompt_id, [case_id]).get(case_id, Response())
        fields = {part: _read(part, text) for part, text in changes.items()}
        if "text" in fields or before.asked is None:
            fields["asked"] = self.asked.get(draft_id, before.asked)
        after = edited(before, fields)
        unseen = before.text != self.seen_text.get(draft_id)
        if unseen and is_users_own(before) and before.text not in after.text:
            self.set_aside[draft_id] = before.text
        save_drafts(session, prompt_id, {case_id: after})
        self.seen_text[draft_id] = after.text


def current_edits() -> Edits:
    edits: Edits = st.session_state.setdefault("run_edits", Edits())
    return edits


def save_edits() -> None:
    """The boxes' callback, which also runs when the click that left the box switches page."""
    edits = current_edits()
    edits.collect()
    edits.save(current_session())


def checksum(text: str) -> int:
    return adler32(text.encode(errors="replace"))


def box_text(draft: Response, part: str) -> str:
    if part == "text":
        return draft.text
    if part != "tool_calls":
        return figure_text(getattr(draft, part))
    calls = [call.model_dump(exclude_none=True) for call in draft.tool_calls]
    return json.dumps(calls, ensure_ascii=False) if calls else ""


def _read(part: str, text: str) -> Any:
    if part == "text":
        return text
    return as_tool_calls(text) if part == "tool_calls" else read_figure(text, part)
