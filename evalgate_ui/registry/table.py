"""The cases that match the search and filters, a page at a time."""

from typing import Any, get_args

import streamlit as st

from evalgate_core.domain.cases import Case, Category, Priority, Status
from evalgate_core.store import cases
from evalgate_core.store.cases import EVERY_CASE, CaseFilter
from evalgate_core.store.session import Session
from evalgate_core.wording import count, dollars, milliseconds, shorten, some
from evalgate_ui.forms import spelled, unsaved_notice
from evalgate_ui.imports.export import export_cases_menu
from evalgate_ui.links import link
from evalgate_ui.listing import filter_box, search_box, tick_table
from evalgate_ui.paging import Pager
from evalgate_ui.registry.bulk import bulk_actions
from evalgate_ui.states import empty_state


def case_table(session: Session) -> None:
    unsaved_notice()
    with st.container(horizontal=True):
        where = CaseFilter(
            search=search_box("cases", "Name, input, keyword or tag"),
            categories=filter_box("cases", "Category", get_args(Category), spelled),
            priorities=filter_box("cases", "Priority", get_args(Priority), spelled),
            statuses=filter_box("cases", "Status", get_args(Status), spelled),
            tags=filter_box("cases", "Tag", cases.list_tags(session)),
        )
    pager = Pager("cases", where)
    page = cases.list_cases(session, where, after=pager.cursor)
    if not page.items:
        pager.step_back()
        _nothing_found(where)
        return

    toolbar, outcome = st.container(horizontal=True, vertical_alignment="center"), st.container()
    ticked = tick_table(
        [_row(stored.case) for stored in page.items],
        "case",
        [stored.case.name for stored in page.items],
        Name=st.column_config.TextColumn(width=230),
        Input=st.column_config.TextColumn(width=230),
        Checks=st.column_config.TextColumn(width=260),
    )
    with toolbar:
        action = bulk_actions(session, [page.items[row] for row in ticked], where, page.matching)
        st.space("stretch")
        export_cases_menu(lambda: (stored.case for stored in cases.all_cases(session, where)))
    with outcome:
        action()
    pager.controls(page.next, count(page.matching, "case"))


def checks_in_brief(case: Case) -> str:
    expected = [*case.expected_keywords, *case.expected_patterns, *case.expected_tools]
    forbidden = [*case.forbidden_keywords, *case.forbidden_patterns, *case.forbidden_tools]
    parts = {
        f"has {_few(expected)}": expected,
        f"never {_few([*forbidden, *case.detectors])}": forbidden or case.detectors,
        "exact answer": case.equals,
        "JSON Schema" if case.json_schema else "JSON": case.needs_json,
        f"≤ {milliseconds(case.max_latency_ms)}": case.max_latency_ms is not None,
        f"≤ {dollars(case.max_cost_usd)}": case.max_cost_usd is not None,
        f"rubric {case.rubric}": case.rubric,
    }
    return " · ".join(words for words, used in parts.items() if used) or "none"


def _few(items: list[object]) -> str:
    return some([shorten(str(item), 30) for item in items], 3)


def _row(case: Case) -> dict[str, Any]:
    return {
        "Name": case.name,
        "Category": spelled(case.category),
        "Priority": spelled(case.priority),
        "Status": spelled(case.status),
        "Input": shorten(case.input, 200),
        "Checks": checks_in_brief(case),
        "Tags": some(case.tags),
    }


def _nothing_found(where: CaseFilter) -> None:
    if where != EVERY_CASE:
        empty_state("No case matches", "Clear the search or a filter.", ":material/search_off:")
        return
    with empty_state("No test cases yet", "Write one, import a file, or start from the demo."):
        link("Registry", "Write a case", new=1)
        link("Registry", "Import a file", view="Import")
        link("Home", "Load the demo on Home")
