"""One revision's grade: the twenty checks on one side, the judge on the other."""

import streamlit as st

from evalgate_core.files.reports.fragments import judgement_html, stylesheet
from evalgate_core.spec_agent.scorecard import CheckResult, Scorecard
from evalgate_ui.spec.documents import FABRICATED, VERIFIED
from evalgate_ui.text import bullets, escape, literal_text


def scorecard(card: Scorecard) -> None:
    left, right = st.columns([2, 3])
    passed = [check for check in card.checks if check.passed]
    failed = sorted((c for c in card.checks if not c.passed), key=lambda c: not c.blocking)
    caption = f"{len(passed)} of {len(card.checks)} pass. No model is involved."
    with left.card("The checks", caption=caption):
        for check in failed:
            st.markdown(f"{_line(check)}\n{bullets(check.defects)}")
        st.markdown("  \n".join(map(_line, passed)))
    with right.card("The judge", caption="Three samples. A score counts only with a real quote."):
        st.html(f"{judgement_html(card.judgement)}<style>{stylesheet()}</style>")
        st.markdown("**Blocking ambiguities**")
        for found in card.ambiguities:
            badge = VERIFIED if found.span else FABRICATED
            st.markdown(f"{badge} {escape(f'“{found.quote}”')}  \n:gray[{escape(found.reason)}]")
        if not card.ambiguities:
            st.caption("The judge listed none.")
        with st.expander("What the judge read, with its verified quotes"):
            samples = [sample for rating in card.judgement.ratings for sample in rating.samples]
            spans = [each.span for each in samples] + [each.span for each in card.ambiguities]
            literal_text(card.text, [(*span, "quote") for span in spans if span])


def _line(check: CheckResult) -> str:
    if check.passed:
        mark = ":green[:material/check:]"
    elif check.blocking:
        mark = ":red-badge[:material/block: blocks]"
    else:
        mark = ":orange-badge[:material/warning: fails]"
    return f"{mark} {check.number}\\. {escape(check.title)}"
