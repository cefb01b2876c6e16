"""What differs between any two prompt versions."""

import streamlit as st

from evalgate_core.store.prompts import StoredPrompt
from evalgate_ui.diff import text_diff
from evalgate_ui.forms import as_json_text


def version_diff(versions: list[StoredPrompt]) -> None:
    """Starts on the newest version and the one before it of the same name."""
    by_id = {stored.id: stored.prompt for stored in versions}
    names = [prompt.name for prompt in by_id.values()]
    earlier = names.index(names[0], 1) if names[0] in names[1:] else 1
    with st.card("Difference between two versions", height="content"):
        with st.container(horizontal=True):
            before, after = (
                by_id[st.selectbox(label, list(by_id), start, lambda key: by_id[key].title)]
                for label, start in (("From", earlier), ("To", 0))
            )
        text_diff(before.text, after.text)
        if before.model != after.model:
            st.caption("Model")
            text_diff(before.model, after.model)
        if before.tools != after.tools:
            st.caption("Tools")
            text_diff(as_json_text(before.tools), as_json_text(after.tools))
