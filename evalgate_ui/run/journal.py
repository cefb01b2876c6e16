"""Brings back text that never reached the server. The browser's half is journal.js."""

from pathlib import Path
from uuid import UUID, uuid4
from zlib import adler32

import streamlit as st

from evalgate_core.domain.responses import Response
from evalgate_core.store.drafts import load_drafts
from evalgate_core.store.session import Session
from evalgate_ui.run.edits import DraftId, current_edits
from evalgate_ui.session import current_session
from evalgate_ui.states import flash

_KEY = "run_journal"
_SCRIPT = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")


def keep_journal(session: Session) -> None:
    saved = {
        f"{prompt_id.hex}_{case_id.hex}": adler32(text.encode(errors="replace"))
        for (prompt_id, case_id), text in current_edits().settled_text.items()
    }
    visit = st.session_state.setdefault("run_visit", uuid4().hex)
    st.components.v2.component("run_journal", js=_SCRIPT)(
        key=_KEY,
        data={"user": session.user_id.hex, "visit": visit, "saved": saved},
        on_recovered_change=_recover,
    )


def _recover() -> None:
    session, edits = current_session(), current_edits()
    restored = False
    for name, text in (st.session_state[_KEY].get("recovered") or {}).items():
        prompt_id, case_id = draft_id = DraftId(*map(UUID, name.split("_")))
        draft = load_drafts(session, prompt_id, [case_id]).get(case_id, Response())
        if text == draft.text:
            edits.settled_text[draft_id] = text
            continue
        edits.unsaved.setdefault(draft_id, {})["text"] = text
        edits.seen_text.pop(draft_id, None)
        restored = True
    if restored:
        flash("Restored the text that you were typing.")
