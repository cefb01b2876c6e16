"""The graph's steps, lit as they run, with the router's choice and the critique."""

from collections.abc import Sequence
from html import escape as escape_html

import streamlit as st

from evalgate_core import wording
from evalgate_core.models.replies import Usage
from evalgate_core.spec_agent import narration
from evalgate_core.spec_agent.scorecard import Scorecard
from evalgate_core.spec_agent.trace import STAGES, Critique, Route, Step, Trace, revision_name
from evalgate_ui.spec.styled import styled_html
from evalgate_ui.text import bullets

_MARKS = {"done": "✓ ", "failed": "✕ ", "active": "● ", "pending": ""}


def flow(trace: Trace, is_moving: bool) -> None:
    with st.card("Steps", caption=narration.spending(trace) if trace.steps else None):
        for revision in range(trace.revision + 1):
            styled_html(_row(trace, revision, is_moving))
            _critique(trace, revision)
        if trace.steps:
            with st.expander("Every step's model, time, tokens and cost", type="compact"):
                st.dataframe([_log_row(step) for step in trace.steps], hide_index=True)


def _row(trace: Trace, revision: int, is_moving: bool) -> str:
    opening: list[tuple[str, ...]] = [] if revision else [("interview",)]
    stages = [*opening, *STAGES, (trace.last_step(revision),)]
    due = trace.due if is_moving and revision == trace.revision else []
    active = [_node(name) for name in due]
    steps = [step for step in trace.own_steps if step.revision == revision]
    columns = [
        "".join(
            _chip(name, [step for step in steps if _node(step.name) == name], name in active)
            for name in stage
        )
        for stage in stages
    ]
    drawn = '<span class="eg-arrow">→</span>'.join(
        f'<div class="eg-stage">{c}</div>' for c in columns
    )
    if route := trace.output(Route, revision):
        drawn += (
            f'<p class="eg-route"><b>Router: {route.choice}.</b> {escape_html(route.reason)}</p>'
        )
    name = narration.revision_title(revision)
    return f'<div class="eg-flow"><span class="eg-flow-name">{name}</span>{drawn}</div>'


def _node(step_name: str) -> str:
    return "interview" if step_name == "answer" else step_name


def _chip(name: str, steps: Sequence[Step], is_active: bool) -> str:
    state = "pending" if not steps else "failed" if steps[-1].error else "done"
    state = "active" if is_active else state
    notes = []
    if any(step.model for step in steps):
        cost = sum((step.usage for step in steps), Usage()).cost_usd
        took = narration.seconds(sum(step.seconds for step in steps))
        notes.append(took if cost is None else f"{took} · {wording.dollars(cost)}")
    match steps[-1].output if steps else None:
        case Scorecard() as card:
            notes.append(f"judge {narration.judge_mean(card.score)}")
        case Route(choice=choice):
            notes.append(choice)
    if steps and not notes and name in ("requirements", "prd", "stories", "prototype"):
        notes.append("unchanged")
    small = "".join(f"<small>{escape_html(note)}</small>" for note in notes)
    return f'<div class="eg-step {state}">{_MARKS[state]}{narration.step_title(name)}{small}</div>'


def _critique(trace: Trace, revision: int) -> None:
    if critique := trace.output(Critique, revision):
        found = wording.count(len(critique.defects), "defect")
        label = f"The critique of {revision_name(revision)}: {found}"
        with st.expander(label, expanded=not trace.delivered, type="compact"):
            st.markdown(bullets(critique.defects))


def _log_row(step: Step) -> dict[str, object]:
    return {
        "Step": narration.step_title(step.name),
        "Revision": step.revision,
        "Model": step.model or "",
        "Seconds": round(step.seconds, 1),
        "Tokens in": step.usage.input_tokens,
        "Tokens out": step.usage.output_tokens,
        "Cost": wording.dollars(step.usage.cost_usd) if step.model else "",
        "Result": narration.step_summary(step),
    }
