"""Prompt versions: find, write, change and compare them."""

import streamlit as st

from evalgate_ui import url
from evalgate_ui.forms import unsaved_notice
from evalgate_ui.prompts.difference import version_diff
from evalgate_ui.prompts.editor import prompt_editor
from evalgate_ui.prompts.table import version_table
from evalgate_ui.session import current_session
from evalgate_ui.states import page_header

session = current_session()
if url.read("version") or url.read("new"):
    prompt_editor(session, url.read("version"))
else:
    with page_header("Prompts", "Every version of the instructions under test."):
        st.button(
            "New prompt",
            type="primary",
            icon=":material/add:",
            on_click=url.write,
            kwargs={"new": 1},
        )
    unsaved_notice()
    versions = version_table(session)
    if len(versions) > 1:
        version_diff(versions)
