"""The keywords that are forbidden in every case of the project."""

import streamlit as st

from evalgate_core.files.cells import as_items
from evalgate_core.store import projects
from evalgate_core.store.projects import Project
from evalgate_core.store.session import Session
from evalgate_core.wording import count
from evalgate_ui.forms import Fields, Form
from evalgate_ui.links import link
from evalgate_ui.registry.cells import LIST_HELP, items_text
from evalgate_ui.session import current_session
from evalgate_ui.states import flash


class KeywordsForm(Form[Project]):
    def fields_of(self, stored: Project | None) -> Fields:
        return {"forbidden_keywords": stored.forbidden_keywords if stored else ()}

    def write(self, seen: Project | None, fields: Fields) -> Project:
        before = seen.forbidden_keywords if seen else None
        return projects.set_forbidden_keywords(
            current_session(), fields["forbidden_keywords"], before
        )

    def reload(self, stored: Project) -> Project:
        return projects.get_project(current_session())

    def link_back(self) -> None:
        link("Registry", "Project keywords", view="Project keywords")


def project_keywords(session: Session) -> None:
    form = KeywordsForm.open("", lambda: projects.get_project(session))
    st.caption("One of these in any response blocks the run. Past runs do not change.")
    form.entry(
        st.text_area,
        "forbidden_keywords",
        "Forbidden in every case",
        items_text,
        as_items,
        help=LIST_HELP,
        placeholder="One a line",
        height=220,
        width=640,
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        asked = st.button("Save keywords", type="primary", icon=":material/check:")
        form.unsaved_badge()
    if saved := form.save(asked):
        flash(f"The project now forbids {count(len(saved.forbidden_keywords), 'keyword')}.")
        st.rerun()
