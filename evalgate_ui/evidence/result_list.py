"""Results a page at a time, worst first, with the chosen one in full."""

from typing import Any, get_args

import pandas as pd
import streamlit as st

from evalgate_core.analysis.triage import outcome_word, why
from evalgate_core.domain.runs import DIMENSIONS, RunSummary
from evalgate_core.files.reports.facts import JUDGEMENT_WORDS, has_trials
from evalgate_core.store import explore, runs
from evalgate_core.store.explore import Filters, ResultLine, ResultPage, Show
from evalgate_core.store.session import Session
from evalgate_core.wording import NOT_MEASURED, count, score, shorten
from evalgate_ui.badges import LOOKS
from evalgate_ui.evidence import url
from evalgate_ui.evidence.filters import clear_button
from evalgate_ui.evidence.result import result_detail
from evalgate_ui.evidence.runs import decision_cell
from evalgate_ui.evidence.tables import pick_row
from evalgate_ui.links import link
from evalgate_ui.paging import Pager
from evalgate_ui.states import empty_state
from evalgate_ui.text import escape
from evalgate_ui.times import format_time

SHOWS: dict[str, str] = {
    "all": "All",
    "unsafe": "Unsafe",
    "fail": "Failures",
    "error": "Errors",
    "held": "Held",
    "pass": "Passes",
}
# Filters that a link or a click on a chart sets, and what each is called.
NARROWERS = {"case": "Case", "missed": "Missed", "hit": "Found", "lost": "Lost points on"}
_WIDTHS = {"Outcome": 112, "Case": 180, "Total": 56, "Why": 300, "Response": 260}


def result_controls(filters: Filters) -> Filters:
    """Adds the outcome, the search and any narrower filter in the URL to `filters`."""
    show = chosen if (chosen := url.read("show")) in get_args(Show) else None
    with st.container(horizontal=True, vertical_alignment="center"):
        st.segmented_control(
            "Show",
            list(SHOWS),
            format_func=SHOWS.__getitem__,
            required=True,
            label_visibility="collapsed",
            **url.bound("show", show or "all", lambda new: url.write(show=new != "all" and new)),
        )
        search = st.text_input(
            "Search",
            placeholder="Search names, inputs and responses",
            icon=":material/search:",
            label_visibility="collapsed",
            **url.bound("search", url.read("search") or ""),
        )
        narrowed = {name: url.read(name) for name in NARROWERS}
        for name, value in narrowed.items():
            if value:
                label = f"{NARROWERS[name]}: {escape(shorten(value, 40))}"
                st.button(label, icon=":material/close:", on_click=url.write, kwargs={name: None})
    return Filters(**dict(filters) | narrowed | {"show": show, "search": search.strip() or None})


def result_list(session: Session, filters: Filters, only: RunSummary | None = None) -> None:
    """With `only`, the page is about that run, and the columns that name it are left out."""
    pager = Pager("results", filters)
    page = explore.find_results(session, filters, pager.cursor)
    summary = "Worst first." if filters.run else "Newest run first, and worst first within it."
    if page.searched_to:
        summary = f"Searched back to {format_time(page.searched_to)}. **Next** searches older runs."
    if not page.lines:
        _nothing_found(page, pager)
        pager.controls(page.next, summary if page.searched_to else "")
        return
    table = pd.DataFrame(_row(line, page, named=only is None) for line in page.lines)
    widths = dict.fromkeys(map(str.title, DIMENSIONS), 66) | _WIDTHS
    columns = {name: st.column_config.Column(width=width) for name, width in widths.items()}
    listed = hash(tuple((line.run_id, line.position) for line in page.lines))
    line = page.lines[pick_row(table, f"results_{listed}", column_config=columns, placeholder="–")]
    shown = f"{count(len(page.lines), 'result')}{' on this page' * bool(page.next or pager.cursor)}"
    pager.controls(page.next, f"{shown}. {summary} Click a row to read it.")

    run = only or runs.get_summary(session, line.run_id)
    [result] = runs.get_results(session, line.run_id, line.position, 1)
    result_detail(result, run.project_forbidden, has_trials(run))
    with st.container(horizontal=True):
        if only is None:
            link("Report", "Open this run’s report", run=run.id)
        link("Results", "This case’s history", case=line.name)
        link("Registry", "Edit this case", case=line.name)


def _nothing_found(page: ResultPage, pager: Pager) -> None:
    if page.searched_to:
        st.info("No match in the runs searched so far.")
    elif pager.cursor:
        st.info("No more results match.")
    else:
        with empty_state("No results match", "Choose another outcome, or loosen the filters."):
            clear_button(keep="run")


def _row(line: ResultLine, page: ResultPage, named: bool) -> dict[str, Any]:
    run = page.runs[line.run_id]
    symbol = LOOKS["fail" if line.unsafe else line.outcome].symbol
    unscored = None if line.outcome == "error" else NOT_MEASURED
    row: dict[str, Any] = {
        "Outcome": f"{symbol} {outcome_word(line).capitalize()}",
        "Case": f"{line.name} (trial {line.trial})" if has_trials(run) else line.name,
        "Total": score(line.total),
    }
    for name, value in vars(line.scores).items():
        row[name.title()] = unscored if value is None else score(value)
    if any(other.judge_status for other in page.lines):
        mean = "" if line.judge_score is None else f"{score(line.judge_score)}, "
        row["Judge"] = line.judge_status and mean + JUDGEMENT_WORDS[line.judge_status]
    if named:
        row |= {"Prompt": run.prompt.title, "Decision": decision_cell(run)}
        row |= {"Time": format_time(run.created_at)}
    return row | {"Why": shorten(why(line), 300), "Response": shorten(line.response, 160)}
