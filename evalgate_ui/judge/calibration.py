"""A judge's agreement with the person who labelled, and where the two part."""

import streamlit as st

from evalgate_core.analysis.agreement import MIN_LABELLED, Agreement
from evalgate_core.domain.rubrics import SCALE, Rubric
from evalgate_core.judge.calibration import Calibration
from evalgate_core.store.labels import JudgedSet
from evalgate_core.store.runs import get_results
from evalgate_core.store.session import Session
from evalgate_core.wording import count
from evalgate_ui.evidence.result import result_detail
from evalgate_ui.links import link

DISAGREEMENTS = 10
_GREEN, _AMBER = "34 160 90", "230 140 20"


def choose_judged(
    judged: list[JudgedSet], rubrics: list[Rubric]
) -> tuple[JudgedSet, Rubric] | None:
    """`?rubric=NAME` chooses the first with that rubric."""
    known = {(rubric.name, rubric.version): rubric for rubric in rubrics}
    options = {
        f"{one.judge_model} on {rubric.title}": (one, rubric)
        for one in judged
        if (rubric := known.get((one.rubric, one.rubric_version)))
    }
    if not options:
        return None
    names = [rubric.name for _, rubric in options.values()]
    asked = st.query_params.get("rubric")
    index = names.index(asked) if asked in names else 0
    return options[st.selectbox("Judge and rubric", options, index=index)]


def calibration_view(session: Session, judged: JudgedSet, calibration: Calibration) -> None:
    agreement = calibration.agreement
    if agreement.withheld:
        _withheld(judged, calibration)
        return
    is_good = agreement.strength == "strong"
    (st.success if is_good else st.warning)(agreement.sentence, icon=":material/balance:")
    passed, failed = calibration.false_passes
    with st.container(horizontal=True):
        st.metric("Quadratic weighted kappa", _kappa(agreement), border=True)
        st.metric("95% interval", _interval(agreement), border=True)
        st.metric("Judge passed what you failed", f"{passed:,} of {failed:,}", border=True)
        st.metric("Labelled", f"{len(calibration.labelled):,} of {judged.responses:,}", border=True)
    left, right = st.columns(2)
    with left.card("Confusion matrix", caption="Ratings, over all dimensions"):
        st.html(_matrix_html(calibration.matrix))
    with right.card("By dimension"):
        rows = [
            {"Dimension": name, "Kappa": _kappa(one), "Interval": _interval(one), "n": one.n}
            for name, one in calibration.by_dimension.items()
        ]
        st.dataframe(rows, hide_index=True)
    _disagreements(session, calibration)


def _withheld(judged: JudgedSet, calibration: Calibration) -> None:
    """Shows no score of the judge's, so that the first labels are made blind."""
    agreement = calibration.agreement
    with st.card("This judge is not calibrated"):
        st.progress(agreement.n / MIN_LABELLED, agreement.sentence)
        if judged.responses < MIN_LABELLED:
            st.caption(f"It has rated only {count(judged.responses, 'response')}: judge more.")
        if unscored := len(calibration.labelled) - agreement.n:
            st.caption(f"The judge left {count(unscored, 'labelled response')} unscored.")
        st.button(
            "Label responses",
            type="primary",
            on_click=lambda: st.session_state.update(view="Label"),
        )


def _disagreements(session: Session, calibration: Calibration) -> None:
    st.subheader("Largest disagreements", anchor=False)
    if not (largest := calibration.largest_disagreements(DISAGREEMENTS)):
        st.caption("You and the judge agree on every rating.")
        return
    names = [dimension.name for dimension in calibration.rubric.dimensions]
    lines = [
        f"{rank}. "
        + "; ".join(
            f"{name}: you {person}, judge {judge}"
            for name, person, judge in zip(names, one.person, one.judge, strict=False)
            if judge not in (person, None)
        )
        for rank, one in enumerate(largest, 1)
    ]
    shown = largest[lines.index(st.selectbox("Disagreement", lines, label_visibility="collapsed"))]
    result_detail(get_results(session, shown.run_id, shown.position, 1)[0])
    link("Report", "Open its run", run=shown.run_id)


def _kappa(agreement: Agreement) -> str:
    if agreement.kappa is None:
        return "withheld" if agreement.withheld else "undefined"
    return f"{agreement.kappa:.2f}"


def _interval(agreement: Agreement) -> str:
    return "{:.2f} to {:.2f}".format(*agreement.interval) if agreement.interval else "none"


def _matrix_html(matrix: list[list[int]]) -> str:
    """Agreement is green and disagreement amber, each darker for more ratings."""
    most = max(map(max, matrix))
    rows = ["<th></th>" + "".join(f'<th scope="col">Judge {level}</th>' for level in SCALE)]
    for person, counts in zip(SCALE, matrix, strict=True):
        row = f'<th scope="row">You {person}</th>'
        for judge, n in zip(SCALE, counts, strict=True):
            shade = f"rgb({_GREEN if judge == person else _AMBER} / {0.7 * n / most:.2f})"
            row += f'<td style="padding: 0.5rem; background: {shade}">{n:,}</td>'
        rows.append(row)
    body = "".join(f"<tr>{row}</tr>" for row in rows)
    return f'<table style="width: 100%; table-layout: fixed; text-align: center">{body}</table>'
