"""The PRD with each requirement's provenance, the stories, and the interview."""

from collections.abc import Sequence

import streamlit as st

from evalgate_core.spec_agent import document
from evalgate_core.spec_agent.checks.requirements import has_provenance, quote_spans
from evalgate_core.spec_agent.contracts import Requirement, Spec, Turn
from evalgate_core.spec_agent.document import Section
from evalgate_ui.text import bullets, escape, literal_text

VERIFIED = ":green-badge[:material/check: verified]"
FABRICATED = ":red-badge[:material/close: fabricated]"
_UNSOURCED = ":red-badge[:material/close: source not verified]"


def prd(spec: Spec) -> None:
    st.subheader(escape(spec.prd.title), anchor=False)
    left, right = st.columns([3, 2], gap="medium")
    with left:
        st.markdown("**Requirements**")
        st.caption("Open one to see its criteria, and the interview turns that it came from.")
        for requirement in spec.requirements:
            _requirement(spec, requirement)
        sections([document.copy_section(spec.requirements)])
    with right:
        sections(document.prd_sections(spec.prd))


def stories(spec: Spec) -> None:
    for story in spec.stories:
        with st.container(border=True):
            st.markdown(
                f"**{escape(story.id)}** :gray[for] {escape(', '.join(story.requirement_ids))}  \n"
                f":gray[As] {escape(story.role)}  \n:gray[I want] {escape(story.want)}  \n"
                f":gray[So that] {escape(story.benefit)}\n{bullets(story.criteria)}"
            )


def sections(outline: Sequence[Section]) -> None:
    for heading, items in outline:
        lines = []
        for item in items:
            lines += [bullets([item.text]), *(f"  {bullets([line])}" for line in item.details)]
        if lines:
            st.markdown(f"**{heading}**\n" + "\n".join(lines))


def chat(turns: Sequence[Turn]) -> None:
    for turn in turns:
        icon = "person" if turn.speaker == "user" else "account_tree"
        with st.chat_message(turn.speaker, avatar=f":material/{icon}:"):
            st.text(f"{turn.id}. {turn.text}")


def _requirement(spec: Spec, requirement: Requirement) -> None:
    badge = VERIFIED if has_provenance(spec, requirement) else _UNSOURCED
    with st.expander(f"{escape(document.requirement_line(requirement))} {badge}"):
        st.markdown(bullets(requirement.acceptance_criteria))
        spans, turns = quote_spans(spec, requirement), {turn.id: turn for turn in spec.interview}
        if not spans:
            quoted = escape(f"“{requirement.quote}”")
            st.markdown(f":red[Its quote is not in a user's turn that it cites:] {quoted}")
        for number in dict.fromkeys(requirement.source_turn_ids):
            if turn := turns.get(number):
                st.caption(f"Turn {number}, the {turn.speaker}")
                literal_text(turn.text, [(*spans[number], "quote")] if number in spans else [])
            else:
                st.caption(f"Turn {number} does not exist.")
