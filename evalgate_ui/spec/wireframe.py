"""The prototype drawn straight from its spec, with buttons that navigate, and its map."""

from html import escape as escape_html

import streamlit as st

from evalgate_core.spec_agent.contracts import Prototype, Screen
from evalgate_core.wording import quote, shorten
from evalgate_ui.spec.styled import styled_html
from evalgate_ui.text import escape

# White text on filled boxes reads in both themes.
_CURRENT, _OTHER, _LOST = "#4353d9", "#5d6679", "#b4232a"
_MAP_LOOK = """rankdir=LR; bgcolor=transparent; edge [color="#7d8799"]
node [shape=box, style="rounded,filled", penwidth=0, fontcolor=white, fontsize=11]"""


@st.fragment
def wireframe(prototype: Prototype, key: str) -> None:
    """`key` tells this prototype's place from any other's."""
    if not prototype.screens:
        st.caption("The prototype has no screens.")
        return
    ids = list(dict.fromkeys(screen.id for screen in prototype.screens))
    if st.session_state.get(key) not in ids:
        st.session_state[key] = prototype.entry if prototype.entry in ids else ids[0]
    screen = prototype.screen(st.session_state[key]) or prototype.screens[0]
    reachable = prototype.reachable()

    left, right = st.columns([2, 3])
    with left.container(border=True, key="wireframe"):
        _screen(prototype, screen, key)
    with right.card("Map of the screens"):
        st.graphviz_chart(screen_map(prototype, screen.id))
        if prototype.entry not in ids:
            st.error(f"The entry screen {escape(quote(prototype.entry))} does not exist.")
        elif lost := [name for name in ids if name not in reachable]:
            st.error(f"Cannot be reached: {escape(', '.join(lost))}", icon=":material/link_off:")
        st.selectbox("Jump to a screen", ids, key=key)


def _screen(prototype: Prototype, screen: Screen, key: str) -> None:
    elements = "".join(f'<p class="{e.kind}">{escape_html(e.text)}</p>' for e in screen.elements)
    styled_html(f'<div class="eg-wire"><b>{escape_html(screen.title)}</b>{elements}</div>')
    for number, action in enumerate(screen.actions):
        is_broken = prototype.screen(action.target) is None
        st.button(
            escape(action.label) or "(no label)",
            key=f"{key}_{prototype.screens.index(screen)}_{number}",
            width="stretch",
            disabled=is_broken,
            on_click=st.session_state.update,
            args=({key: action.target},),
        )
        if is_broken:
            st.caption(f":red[Leads nowhere:] no screen is named {escape(quote(action.target))}.")
    notes = [*screen.requirement_ids, *["final screen"] * screen.final]
    st.caption(escape(" · ".join(notes)))


def screen_map(prototype: Prototype, current: str) -> str:
    """Graphviz source. Nodes are numbered, so a model's text is only ever a quoted label."""
    reachable = prototype.reachable()
    targets = [action.target for screen in prototype.screens for action in screen.actions]
    names = dict.fromkeys([*(screen.id for screen in prototype.screens), *targets])
    nodes = {name: f"n{number}" for number, name in enumerate(names)}
    lines = [_MAP_LOOK]
    for name, node in nodes.items():
        note = "entry" if name == prototype.entry else ""
        if name not in reachable:
            note = "cannot be reached" if prototype.screen(name) else "does not exist"
        colour = _LOST if name not in reachable else _CURRENT if name == current else _OTHER
        label = _dot_text(name) + (f"\\n({note})" if note else "")
        lines.append(f'{node} [label="{label}", fillcolor="{colour}"]')
    edges = (f"{nodes[s.id]} -> {nodes[a.target]}" for s in prototype.screens for a in s.actions)
    return "digraph {\n" + "\n".join([*lines, *dict.fromkeys(edges)]) + "\n}"


def _dot_text(text: str) -> str:
    return shorten(text, 30).replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")
