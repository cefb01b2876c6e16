"""The parts of the Compare page."""

import json
from typing import Any, get_args

import pandas as pd
import streamlit as st

from evalgate_core.analysis import charts, findings
from evalgate_core.analysis.compare import Change, Comparison, Shift, compare_runs
from evalgate_core.analysis.metrics import percent
from evalgate_core.domain.cases import Category
from evalgate_core.domain.prompts import Prompt
from evalgate_core.domain.runs import RunSummary
from evalgate_core.files.reports.facts import has_trials
from evalgate_core.store import explore
from evalgate_core.store.session import Session
from evalgate_core.wording import count, score
from evalgate_ui import url
from evalgate_ui.diff import text_diff
from evalgate_ui.evidence.result import result_detail
from evalgate_ui.evidence.runs import run_picker, version_name
from evalgate_ui.evidence.tables import pick_row
from evalgate_ui.paging import Pager
from evalgate_ui.text import bullets, escape

PAGE = 200


def comparison_of(session: Session, baseline: RunSummary, candidate: RunSummary) -> Comparison:
    """Runs never change, so the last comparison is kept for as long as the same two are chosen."""
    pair = (baseline.id, candidate.id)
    if st.session_state.get("compared", (None,))[0] != pair:
        sides = [explore.comparison_side(session, run) for run in (baseline, candidate)]
        st.session_state["compared"] = (pair, compare_runs(*sides))
    comparison: Comparison = st.session_state["compared"][1]
    return comparison


def pickers(newest: list[RunSummary], baseline: RunSummary | None, candidate: RunSummary) -> None:
    """A baseline is offered only runs of the candidate's kind, simulated or real."""

    def choose_baseline(run_id: str) -> None:
        url.write(baseline=run_id, candidate=candidate.id)

    def choose_candidate(run_id: str) -> None:
        run = next((run for run in newest if str(run.id) == run_id), candidate)
        suits = baseline and baseline.simulated == run.simulated and baseline.id != run.id
        url.write(candidate=run_id, baseline=baseline.id if baseline and suits else None)

    others = [r for r in newest if r.simulated == candidate.simulated and r.id != candidate.id]
    left, right = st.columns(2)
    with left:
        advice = (
            "By default, the last complete Ship before the candidate, or else the run before it."
        )
        run_picker("Baseline", "baseline", others, baseline, help=advice, store=choose_baseline)
    with right:
        run_picker("Candidate", "candidate", newest, candidate, store=choose_candidate)


def findings_panel(comparison: Comparison) -> None:
    alarms, cautions = findings.alarms(comparison), findings.cautions(comparison)
    for alarm in alarms:
        lead, _, names = alarm.partition(": ")
        st.error(f"**{lead}:** {escape(names)}", icon=":material/gpp_bad:")
    if not alarms and not comparison.paired:
        st.warning(findings.all_clear(comparison), icon=":material/warning:")
    elif not alarms:
        calm = st.info if cautions or comparison.trend == "worse" else st.success
        calm(findings.all_clear(comparison), icon=":material/shield:")
    alert, icon = {
        "worse": (st.error, ":material/trending_down:"),
        "better": (st.success, ":material/trending_up:"),
        "undetected": (st.info, ":material/trending_flat:"),
    }[comparison.trend]
    lead, _, detail = findings.average_sentence(comparison).partition(": ")
    alert(f"**{lead}:** {detail}", icon=icon)
    if cautions:
        st.warning(bullets(cautions))


def statistics(comparison: Comparison) -> None:
    mean, interval, p = comparison.mean_difference, comparison.interval, comparison.mcnemar_p
    if mean is None or p is None:
        return
    spread = f"95% interval {findings.span(interval)}" if interval else "One case has no interval"
    figures = [("Paired difference", findings.signed(mean), spread)]
    for side, rate in comparison.pass_rates.items():
        low, high = map(percent, rate.interval)
        figures.append((f"Pass rate, {side}", percent(rate.rate), f"95% Wilson: {low} to {high}"))
    flips = f"{len(comparison.regressed):,} regressed, {len(comparison.fixed):,} fixed"
    figures.append(("Exact McNemar p", findings.p_value(p), flips))
    for column, (label, value, note) in zip(st.columns(4), figures, strict=True):
        with column.container(border=True, gap=None, height="stretch"):
            st.metric(label, value)
            st.caption(note)


def shifts(comparison: Comparison) -> None:
    st.caption(
        "Each interval stands alone. Among this many, one may exclude zero by chance. "
        "A score that is missing in either run leaves its case out of that dimension."
    )
    by_category = sorted(comparison.by_category, key=lambda s: get_args(Category).index(s.name))
    panels = {"By dimension": comparison.by_dimension, "By category": by_category}
    for column, (title, found) in zip(st.columns(2), panels.items(), strict=True):
        with column.card(title):
            if not found:
                st.caption("Nothing was scored in both runs.")
                continue
            spec = charts.with_rows(charts.shifts(), [_shift_row(shift) for shift in found])
            st.vega_lite_chart(spec=spec, width="stretch", height=32 * len(found) + 110)
            st.table(pd.DataFrame(map(_shift_line, found)), border="horizontal", hide_index=True)


def changed_cases(
    session: Session, changes: list[Change], baseline: RunSummary, candidate: RunSummary, word: str
) -> None:
    if not changes:
        st.caption(f"No paired case got {word}.")
        return
    pager = Pager("changes", (baseline.id, candidate.id, word))
    start = pager.cursor or 0
    shown = changes[start : start + PAGE]
    key = f"changes_{baseline.id}_{candidate.id}_{word}_{start}"
    change = shown[pick_row(pd.DataFrame(map(_change_row, shown)), key, visible=8)]
    following = start + PAGE if start + PAGE < len(changes) else None
    pager.controls(following, f"{count(len(changes), 'case')}. Click one to read both responses.")
    sides = {"Baseline": baseline, "Candidate": candidate}
    for column, (title, run) in zip(st.columns(2), sides.items(), strict=True):
        with column:
            trials = explore.case_trials(session, run.id, change.name)
            worst = ", its worst trial" if len(trials) > 1 else ""
            st.markdown(f"**{title}**{worst}")
            if trials:
                result_detail(trials[0], run.project_forbidden, has_trials(run))
            else:
                st.caption("This run does not have the case.")


def prompts(before: Prompt, after: Prompt) -> None:
    st.caption(escape(f"From {version_name(before)} to {version_name(after)}"))
    if before.text or after.text:
        text_diff(before.text, after.text)
    else:
        st.caption("No prompt text was recorded with either run.")
    if before.tools != after.tools:
        st.caption("The declared tools differ too.")
        text_diff(json.dumps(before.tools, indent=2), json.dumps(after.tools, indent=2))


def left_out(comparison: Comparison) -> None:
    rows = findings.left_out(comparison)
    if not rows:
        st.caption("Every case is the same in both runs.")
        return
    pager = Pager("left_out", len(rows))
    start = pager.cursor or 0
    table = pd.DataFrame(rows[start : start + PAGE], columns=["Case", "Why it is left out"])
    st.dataframe(table, hide_index=True)
    following = start + PAGE if start + PAGE < len(rows) else None
    pager.controls(following, f"{count(len(rows), 'case')} kept out of the statistics.")


def _change_row(change: Change) -> dict[str, str]:
    before = change.baseline
    return {
        "Case": change.name,
        "What happened": change.note.capitalize(),
        "Priority": change.priority,
        "Baseline": "not paired" if before is None else score(before),
        "Candidate": score(change.candidate),
        "Change": "" if before is None else findings.signed(change.candidate - before),
    }


def _shift_line(shift: Shift) -> dict[str, str]:
    return {
        "": shift.name.title(),
        "Cases": f"{shift.cases:,}",
        "Baseline": score(shift.baseline),
        "Candidate": score(shift.candidate),
        "Change": findings.signed(shift.difference),
    }


def _shift_row(shift: Shift) -> dict[str, Any]:
    low, high = shift.interval or (shift.difference, shift.difference)
    trend = {"worse": "Worse", "better": "Better", "undetected": "Not detected"}[shift.trend]
    figures = {"difference": shift.difference, "low": low, "high": high, "cases": shift.cases}
    return {"name": shift.name.title(), "trend": trend, **figures}
