"""The latest benchmark: its metrics, before and after repair by case, and each case's figures."""

import altair as alt
import streamlit as st

from evalgate_core.analysis import charts
from evalgate_core.spec_agent import report, saved
from evalgate_core.spec_agent.measures import Benchmark, recorded_benchmarks
from evalgate_core.store.session import Session
from evalgate_ui.links import link
from evalgate_ui.text import bullets, escape
from evalgate_ui.times import format_time

_STAGES = ("First draft", "Delivered")
_HEADLINE = ("Repair lift", "Repair lift, judged afresh", "Blocking defects", "Fabricated evidence")


def latest_benchmark(session: Session) -> None:
    if benchmark := saved.latest_benchmark(session):
        link("Report", "Open its release decision", run=benchmark.id)
    else:
        st.info(
            "These benchmarks ship with EvalGate. To see your own here, run "
            "`evalgate spec benchmark --writer-model NAME --judge-model NAME --save`."
        )
        shipped = {
            f"{each.setup.writer_model}, judged by {each.setup.judge_model}": each
            for each in sorted(recorded_benchmarks(), key=lambda b: b.finished_at, reverse=True)
        }
        benchmark = shipped[st.selectbox("Writer and judge", shipped)]
    st.caption(escape(f"{format_time(benchmark.finished_at)}. {report.scope(benchmark)}"))
    if benchmark.failures:
        st.error(bullets(f"{case}: {why}" for case, why in benchmark.failures.items()))

    figures = report.figures(benchmark, session)
    headline = [figure for figure in figures if figure.name in _HEADLINE]
    for column, figure in zip(st.columns(len(headline)), headline, strict=True):
        with column.card(figure.name, caption=f"n = {figure.basis}"):
            st.markdown(f"#### {escape(figure.reading)}", anchors=False)
    _charts(benchmark)
    with st.card("Every metric"):
        st.table(
            [{k: escape(v) for k, v in row.items()} for row in report.metric_rows(figures)],
            hide_index=True,
            border="horizontal",
        )
    for kind, cases in (("Ordinary", benchmark.ordinary), ("Adversarial", benchmark.adversarial)):
        if cases:
            with st.card(f"{kind} cases", caption="First draft → delivered"):
                st.dataframe(report.case_rows(cases), hide_index=True)


def _charts(benchmark: Benchmark) -> None:
    rows = [
        {
            "case": each.case,
            "stage": stage,
            "defects": grade.defects,
            "score": grade.score,
            "ordinary": each.good_outcome is None,
        }
        for each in benchmark.cases
        for stage, grade in zip(_STAGES, (each.before, each.after), strict=True)
    ]
    scored = [row for row in rows if row["ordinary"] and row["score"] is not None]
    left, right = st.columns(2)
    with left.card("Blocking defects that the checks found"):
        st.vega_lite_chart(spec=charts.with_rows(_bars("defects"), rows), width="stretch")
    with right.card("The judge's mean, ordinary cases"):
        if scored:
            st.vega_lite_chart(spec=charts.with_rows(_bars("score", 5), scored), width="stretch")
        else:
            st.caption("The judge left every ordinary case unscored.")


@charts.built_once
def _bars(field: str, top: int | None = None) -> alt.Chart:
    colours = alt.Scale(domain=_STAGES, range=[charts.GREY, charts.BLUE])
    scale = alt.Scale(domain=[0, top]) if top else alt.Scale()
    chart: alt.Chart = (
        alt.Chart(alt.NamedData("rows"), height=alt.Step(16))
        .mark_bar()
        .encode(
            x=alt.X(f"{field}:Q", title=None, scale=scale, axis=alt.Axis(tickMinStep=1)),
            y=alt.Y("case:N", title=None, sort=None, axis=alt.Axis(labelLimit=200)),
            yOffset=alt.YOffset("stage:N", sort=_STAGES),
            color=alt.Color("stage:N", title=None, scale=colours, legend=alt.Legend(orient="top")),
            tooltip=["case:N", "stage:N", f"{field}:Q"],
        )
    )
    return chart
