"""A trace at any point of its run. The live page and the replay both draw this."""

from functools import partial

import streamlit as st

from evalgate_core.spec_agent import document, exports, narration
from evalgate_core.spec_agent.contracts import Prd, Prototype, Requirements, Stories
from evalgate_core.spec_agent.golden import golden_cases, outcome
from evalgate_core.spec_agent.trace import Delivery, InterviewOver, Revision, Trace, revision_name
from evalgate_ui.diff import text_diff
from evalgate_ui.spec import documents
from evalgate_ui.spec.flow import flow
from evalgate_ui.spec.scorecard import scorecard
from evalgate_ui.spec.wireframe import wireframe
from evalgate_ui.text import escape

_TABS = ("PRD", "Stories", "Prototype", "Scorecard", "Changes", "Interview")


def run_view(trace: Trace, is_moving: bool) -> None:
    if delivered := trace.delivered:
        _verdict(trace, delivered)
    flow(trace, is_moving or trace.waits_for_person)
    if not trace.outputs(InterviewOver):
        documents.chat(trace.interview)
    elif trace.revisions:
        _result(trace)
    if trace.outputs(InterviewOver) and len(trace.revisions) == trace.revision:
        _so_far(trace)


def _verdict(trace: Trace, delivered: Revision) -> None:
    card, first = delivered.scorecard, trace.revisions[0].scorecard
    said = f"**Delivered {revision_name(delivered.number)}, with "
    said += f"{narration.blocking(card)}.** "
    said += escape(narration.why_delivered(trace.outputs(Delivery)[0]))
    if card.blocking_defects or card.judgement.status != "pass":
        st.warning(said, icon=":material/warning:")
    else:
        st.success(said, icon=":material/check_circle:")
    if (case := golden_cases().get(trace.case or "")) and (good := outcome(case, delivered.spec)):
        verdict = "met" if good.met else "missed"
        st.info(f"**Adversarial case, {verdict}: {good.title}.** {escape(good.detail)}")
    passed = sum(check.passed for check in card.checks)
    figures = {
        "Checks passed": f"{passed} of {len(card.checks)}",
        "Blocking check defects": f"{first.check_defects} → {card.check_defects}",
        "Judge's mean": narration.judge_mean(card.score),
        "Repair lift": narration.lift(trace.lift),
    }
    for column, (label, value) in zip(st.columns(len(figures)), figures.items(), strict=True):
        column.metric(label, value, border=True)


def _result(trace: Trace) -> None:
    revisions, delivered = trace.revisions, trace.delivered
    names = [
        narration.revision_title(each.number)
        + (" (delivered)" if delivered and each.number == delivered.number else "")
        for each in revisions
    ]
    with st.container(horizontal=True, vertical_alignment="center"):
        chosen = st.segmented_control(
            "Revision",
            names,
            default=names[delivered.number if delivered else -1],
            required=True,
            key=f"spec_revision_{trace.id}_{len(revisions)}_{bool(delivered)}",
            label_visibility="collapsed",
        )
        revision = revisions[names.index(chosen)]
        st.space("stretch")
        _downloads(trace, revision)
    spec = revision.spec
    views = (
        partial(documents.prd, spec),
        partial(documents.stories, spec),
        partial(wireframe, spec.prototype, f"spec_screen_{trace.id}_{revision.number}"),
        partial(scorecard, revision.scorecard),
        partial(_changes, revisions, revision.number),
        partial(documents.chat, spec.interview),
    )
    for tab, view in zip(st.tabs(_TABS, key="spec_tab", on_change="rerun"), views, strict=True):
        if tab.open:
            with tab:
                view()


def _changes(revisions: list[Revision], number: int) -> None:
    if number:
        text_diff(revisions[number - 1].scorecard.text, revisions[number].scorecard.text)
    else:
        st.caption("This is the first draft, so there is nothing before it.")


def _downloads(trace: Trace, revision: Revision) -> None:
    grade = exports.grade_of(revision)
    files = {
        "PRD (Markdown)": ("prd.md", partial(exports.prd_markdown, revision.spec, grade)),
        "Stories (Markdown)": (
            "stories.md",
            partial(exports.stories_markdown, revision.spec, grade),
        ),
        "Prototype (HTML)": ("prototype.html", partial(exports.prototype_html, revision.spec)),
    }
    with st.popover("Download", icon=":material/download:"):
        for label, (name, content) in files.items():
            st.download_button(label, content, name, on_click="ignore", width="stretch")
        whole = partial(exports.spec_json, trace, revision)
        st.download_button(
            "Whole spec (JSON)", whole, "spec.json", on_click="ignore", width="stretch"
        )


def _so_far(trace: Trace) -> None:
    """The parts of a revision that is not graded yet, which a failure must not hide."""
    now, outline = trace.revision, []
    if written := trace.output(Requirements, now):
        outline.append(document.requirements_section(written.requirements))
    if prd := trace.output(Prd, now):
        outline += document.prd_sections(prd)
    if stories := trace.output(Stories, now):
        outline.append(document.stories_section(stories.stories))
    if prototype := trace.output(Prototype, now):
        outline.append(document.screens_section(prototype))
    if outline:
        with st.card(f"Written so far of {revision_name(now)}"):
            documents.sections(outline)
    if not now:
        with st.expander("The interview", expanded=not outline):
            documents.chat(trace.interview)
