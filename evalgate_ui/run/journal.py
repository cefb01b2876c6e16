"""Brings back text that never reached the server. The browser's half is journal.js."""

from pathlib import Path
from uuid import UUID, uuid4

import streamlit as st

from evalgate_core.domain.responses import Response
from evalgate_core.store.drafts import load_drafts
from evalgate_core.store.session import Session
from evalgate_ui.run.edits import DraftId, box_text, checksum, current_edits
from evalgate_ui.session import current_session
from evalgate_ui.states import flash

_KEY = "run_journal"
_SCRIPT = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")


def keep_journal(session: Session) -> None:
    visit = st.session_state.setdefault("run_visit", uuid4().hex)
    st.components.v2.component("run_journal", js=_SCRIPT)(
        key=_KEY,
        data={"user": session.user_id.hex, "visit": visit, "saved": current_edits().settled},
        on_recovered_change=_recover,
    )


def _recover() -> None:
    session, edits = current_session(), current_edits()
    restored = False
    for key, copy in (st.session_state[_KEY].get("recovered") or {}).items():
        part, *ids = key.removeprefix("draft_").rsplit("_", 2)
        prompt_id, case_id = draft_id = DraftId(*map(UUID, ids))
        draft = load_drafts(session, prompt_id, [case_id]).get(case_id, Response())
        saved, text = box_text(draft, part), copy["text"]
        if text != saved and checksum(saved) in copy["began"]:
            edits.unsaved.setdefault(draft_id, {})[part] = text
            edits.seen_text[draft_id] = draft.text
            restored = True
        elif text != saved and part == "text":
            edits.set_aside[draft_id] = text  # The draft has changed since. It stays, too.
        else:
            edits.settled[key] = checksum(text)
    if restored:
        flash("Restored what you were typing.")
