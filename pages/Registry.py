"""Test cases: find, write, import, change and try them."""

import streamlit as st

from evalgate_ui import url
from evalgate_ui.imports.cases import import_cases_panel
from evalgate_ui.registry.editor import case_editor
from evalgate_ui.registry.project_keywords import project_keywords
from evalgate_ui.registry.table import case_table
from evalgate_ui.session import current_session
from evalgate_ui.states import page_header

VIEWS = {"Cases": case_table, "Import": import_cases_panel, "Project keywords": project_keywords}

session = current_session()
if url.read("case") or url.read("new"):
    case_editor(session, url.read("case"))
else:
    with page_header("Registry", "The inputs that a prompt is tested on, and what to check."):
        st.button(
            "New case", type="primary", icon=":material/add:", on_click=url.write, kwargs={"new": 1}
        )
    view, tab = url.tab(list(VIEWS))
    with tab:
        VIEWS[view](session)
