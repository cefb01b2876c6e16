"""Run's third source of responses: the model itself."""

import streamlit as st

from evalgate_core.domain.parameters import Parameters
from evalgate_core.domain.prompts import Prompt
from evalgate_core.judge import background, library
from evalgate_core.judge.plan import Plan, plan_judging
from evalgate_core.models.access import why_unavailable
from evalgate_core.models.responding import wanted
from evalgate_core.wording import count
from evalgate_ui.live import fields
from evalgate_ui.live.monitor import monitor, watch
from evalgate_ui.run.setup import RunSetup
from evalgate_ui.states import empty_state, errors_shown
from evalgate_ui.text import escape


def live_panel(setup: RunSetup) -> None:
    session = setup.session
    if monitor(session, background.current_task(session)):
        return
    if reason := why_unavailable("model", session.email):
        empty_state("Live runs are off", reason, icon=":material/power_off:")
        return
    with st.container(border=True), errors_shown():
        _form(setup)


def _form(setup: RunSetup) -> None:
    session, prompt = setup.session, setup.prompt.prompt
    prices = fields.served("model", session.email)
    names = list(prices)
    model = st.selectbox(
        "Model",
        names,
        index=names.index(prompt.model) if prompt.model in prices else None,
        placeholder="Choose from the endpoint's list",
    )
    if model is None:
        return
    other = f" This version names {prompt.model}; the run records the model that answered."
    differs = prompt.model not in ("", model)
    st.caption(escape(fields.price_words(prices[model]) + (other if differs else "")))
    judge = fields.judge_fields(session, model)
    with st.container(horizontal=True):
        trials = st.number_input("Trials a case", 1, 100, 1)
        parameters = fields.parameter_fields(Parameters(), key="live")
        workers = fields.workers_field()
        usual = fields.usual_cap(session, model, judge.model if judge else None)
        cap = fields.cap_field(usual, key="live_cap")
    with st.container(horizontal=True, vertical_alignment="center"):
        clicked = st.button("Call the model", type="primary", icon=":material/play_arrow:")
        judged = ", then three to the judge for each response with a rubric" if judge else ""
        st.caption(f"{count(len(setup.case_ids) * trials, 'call')}{judged}.")
    if not clicked:
        return
    attempts = wanted([stored.case for stored in setup.cases], trials)
    judging = None
    if judge:
        judging = plan_judging(
            judge.model,
            model,
            attempts,
            library.latest(session),
            judge.rubric,
            allow_same_family=judge.allow_same_family,
        )
    plan = Plan(
        parameters=parameters,
        workers=workers,
        cap_usd=cap,
        judging=judging,
        prompt=Prompt(**dict(prompt) | {"model": model}),
        prompt_id=setup.prompt.id,
        gate=setup.gate,
        active_cases=setup.active_cases,
        project_forbidden=setup.project_forbidden,
    )
    watch(background.start(session, plan, attempts))
