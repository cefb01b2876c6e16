"""Plays a recording of real models through the same views as a live run."""

import streamlit as st

from evalgate_core.spec_agent import narration
from evalgate_core.spec_agent.files import recordings
from evalgate_core.spec_agent.trace import Trace
from evalgate_ui import url
from evalgate_ui.spec.run_view import run_view
from evalgate_ui.text import escape

SECONDS_A_STEP = 0.8
_PLAYING = "spec_replay_playing"


def replay() -> None:
    names = list(recordings())
    name = chosen if (chosen := url.read("recording")) in names else names[0]
    trace = recordings()[name]
    # The fresh judging came after the run, as part of the benchmark.
    trace = trace.first(len(trace.own_steps))
    st.selectbox("Recording", names, **url.bound("recording", name), width=320)
    caveat = "These are very small models, so expect defects, and a judge that is often unscored."
    st.caption(escape(f"An unedited recording. {narration.cast(trace.setup)} {caveat}"))
    is_playing = st.session_state.get(_PLAYING) == trace.id
    st.fragment(_player, run_every=SECONDS_A_STEP if is_playing else None)(trace, is_playing)


def _player(trace: Trace, is_playing: bool) -> None:
    key, last = f"spec_replay_{trace.id}", len(trace.steps)
    position = st.session_state.get(key, last)
    st.session_state[key] = position = min(position + is_playing, last)
    with st.container(horizontal=True, vertical_alignment="center"):
        label, icon = ("Pause", "pause") if is_playing else ("Play", "play_arrow")
        pressed = st.button(label, icon=f":material/{icon}:", type="primary")
        st.button("Skip to the end", on_click=st.session_state.update, args=({key: last},))
        slider = st.container()
    if pressed or (is_playing and position == last):
        st.session_state[_PLAYING] = None if is_playing else trace.id
        if not is_playing and position == last:
            st.session_state[key] = 0
        st.rerun()
    slider.slider("Step", 0, last, key=key, label_visibility="collapsed")
    run_view(trace.first(position), is_moving=position < last)
