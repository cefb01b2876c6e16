"""Reading rubrics, and writing one. An edit is always a new version."""

from typing import Any

import streamlit as st

from evalgate_core.domain.fields import is_blank
from evalgate_core.domain.rubrics import MAX_CRITERIA, SCALE, Rubric
from evalgate_core.errors import InputError
from evalgate_core.judge import library
from evalgate_core.store.session import Session
from evalgate_core.wording import quote
from evalgate_ui.states import errors_shown, flash
from evalgate_ui.text import escape

_SHOWN = "rubric_shown"


def rubrics_view(session: Session, rubrics: list[Rubric]) -> None:
    by_title = {rubric.title: rubric for rubric in rubrics}
    titles, shown = list(by_title), st.session_state.get(_SHOWN)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        index = titles.index(shown) if shown in titles else 0
        rubric = by_title[st.selectbox("Rubric", titles, index=index)]
        newest = {one.name: one for one in rubrics}
        if st.button("Edit", icon=":material/edit:"):
            _editor(session, rubric, newest)
        if st.button("New rubric", icon=":material/add:"):
            _editor(session, None, newest)
        st.download_button(
            "Download",
            rubric.model_dump_json(indent=2),
            "rubric.json",
            icon=":material/download:",
            help="For `evalgate check --rubric FILE`.",
        )
    st.caption(
        f"{escape(rubric.description)} A response passes when the mean of its ratings is at "
        f"least **{rubric.pass_mark:g}**."
    )
    columns = st.columns(min(3, len(rubric.dimensions)))
    for number, dimension in enumerate(rubric.dimensions):
        column = columns[number % len(columns)]
        with column.card(escape(dimension.name), caption=escape(dimension.question) or None):
            levels = zip(SCALE, dimension.levels, strict=True)
            st.markdown("  \n".join(f"**{n}** &nbsp; {escape(level)}" for n, level in levels))


@st.dialog("Rubric", width="large", dismissible=False)
def _editor(session: Session, base: Rubric | None, newest: dict[str, Rubric]) -> None:
    dimensions = base.dimensions if base else ()
    with st.container(horizontal=True):
        name = st.text_input("Name", base.name if base else "", disabled=base is not None)
        pass_mark = st.number_input("Pass mark", 1.0, 5.0, base.pass_mark if base else 3.5, 0.5)
        size = st.number_input("Dimensions", 1, MAX_CRITERIA, len(dimensions) or 1)
    description = st.text_input("What is rated", base.description if base else "")
    entered = []
    for number in range(size):
        old = dict(dimensions[number]) if number < len(dimensions) else {}
        with st.container(border=True):
            entered.append(_dimension_fields(number + 1, old))
    with st.container(horizontal=True):
        version = newest[base.name].version + 1 if base else 1
        saved = st.button(f"Save as version {version}", type="primary")
        if st.button("Cancel"):
            st.rerun()
    if not saved:
        return
    with errors_shown():
        rubric = Rubric(
            name=name,
            version=version,
            description=description,
            pass_mark=pass_mark,
            dimensions=tuple(entered),
        )
        if not base and rubric.name in newest:
            raise InputError(f"There is a rubric {quote(rubric.name)} already. Edit that one.")
        library.save_rubric(session, rubric)
        st.session_state[_SHOWN] = rubric.title
        flash(f"Saved {rubric.title}.")
        st.rerun()


def _dimension_fields(number: int, old: dict[str, Any]) -> Any:
    left, right = st.columns([2, 3])
    name = left.text_input(f"Dimension {number}", old.get("name", ""))
    question = left.text_input(f"Question {number}", old.get("question", ""))
    levels = right.text_area(
        f"Levels of dimension {number}: five lines, from 1 (worst) to 5",
        "\n".join(" ".join(level.split()) for level in old.get("levels", ())),
        height=150,
    )
    lines = [line.strip() for line in levels.splitlines() if not is_blank(line)]
    return {"name": name, "question": question, "levels": lines}
