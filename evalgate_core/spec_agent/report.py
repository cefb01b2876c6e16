"""The benchmark's metrics, each with its n, for the page, the terminal and the written report."""

from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np
from pydantic_core import to_json

from evalgate_core import wording
from evalgate_core.analysis.agreement import Agreement
from evalgate_core.analysis.statistics import paired_t
from evalgate_core.files.reports.markdown_report import literal
from evalgate_core.judge.calibration import calibrate
from evalgate_core.judge.library import built_in
from evalgate_core.spec_agent import narration
from evalgate_core.spec_agent.golden import golden_cases
from evalgate_core.spec_agent.measures import Benchmark, Grade, Measured
from evalgate_core.spec_agent.scorecard import RUBRIC
from evalgate_core.store.session import Session
from evalgate_core.wording import count

UNAVAILABLE = "unavailable"


class Figure(NamedTuple):
    """`value` is None where there is nothing to compute it from. `n` is in `unit`s."""

    name: str
    reading: str
    value: float | None
    n: int
    unit: str = "case"
    interval: tuple[float, float] | None = None

    @property
    def basis(self) -> str:
        return count(self.n, self.unit)


def figures(benchmark: Benchmark, session: Session | None = None) -> list[Figure]:
    """Scores and lift keep the adversarial cases apart, since those are meant to score low."""
    cases, ordinary, adversarial = benchmark.cases, benchmark.ordinary, benchmark.adversarial
    before, after = [each.before for each in cases], [each.after for each in cases]
    met = sum(each.good_outcome.met for each in adversarial if each.good_outcome)
    return [
        _lift("Repair lift", (each.lift for each in ordinary)),
        _lift("Repair lift, judged afresh", (each.fresh_lift for each in ordinary)),
        _mean("Judge score, ordinary cases", (each.after.score for each in ordinary), "{:.2f}"),
        _mean("Judge score, adversarial cases", (e.after.score for e in adversarial), "{:.2f}"),
        _share("Good outcomes, adversarial cases", met, len(adversarial), "case"),
        _change("Blocking defects", [g.defects for g in before], [g.defects for g in after]),
        _change(
            "Blocking ambiguities", [g.ambiguities for g in before], [g.ambiguities for g in after]
        ),
        _mean("Coverage, ordinary cases", (each.coverage for each in ordinary), "{:.0%}"),
        _hallucination("Hallucination rate, first draft", before),
        _hallucination("Hallucination rate, delivered", after),
        _share(
            "Fabricated evidence",
            sum(each.fabricated_quotes for each in cases),
            sum(each.judge_quotes for each in cases),
            "judge quote",
        ),
        _agreement(benchmark.setup.judge_model, session),
        _mean("Cost a case", (each.cost_usd for each in cases), "${:.4f}", wording.NOT_MEASURED),
        _mean("Time a case", (each.seconds for each in cases), "{:,.0f} s"),
    ]


def metric_rows(metrics: Sequence[Figure]) -> list[dict[str, str]]:
    return [{"Metric": each.name, "Value": each.reading, "n": each.basis} for each in metrics]


def case_rows(cases: Sequence[Measured]) -> list[dict[str, str]]:
    """Without a column that is empty throughout."""
    rows = [_case_row(each) for each in cases]
    return [{name: row[name] for name in row if any(r[name] for r in rows)} for row in rows]


def _case_row(each: Measured) -> dict[str, str]:
    before, after = each.before, each.after
    outcome = each.good_outcome
    return {
        "Case": each.case,
        "Delivered": narration.revision_title(each.delivered_revision),
        "Judge": f"{_score(before.score)} → {_score(after.score)}",
        "Lift": narration.lift(each.lift),
        "Fresh lift": narration.lift(each.fresh_lift),
        "Defects": f"{before.defects} → {after.defects}",
        "Ambiguities": f"{before.ambiguities} → {after.ambiguities}",
        "Coverage": "" if each.coverage is None else f"{each.coverage:.0%}",
        "Good outcome": "" if outcome is None else "met" if outcome.met else "missed",
        "Cost": wording.dollars(each.cost_usd),
        "Time": narration.seconds(each.seconds),
    }


def scope(benchmark: Benchmark) -> str:
    run = len({each.case for each in benchmark.cases} | set(benchmark.failures))
    done = f"Covers {run} of the {len(golden_cases())} model-written golden cases."
    return f"{done} {narration.cast(benchmark.setup)}"


def report_markdown(benchmark: Benchmark, session: Session | None = None) -> str:
    rows = metric_rows(figures(benchmark, session))
    blocks = ["# Spec agent benchmark", literal(scope(benchmark)), _table(rows)]
    for kind, cases in (("Ordinary", benchmark.ordinary), ("Adversarial", benchmark.adversarial)):
        if cases:
            blocks += [f"## {kind} cases", _table(case_rows(cases))]
    if benchmark.failures:
        failed = (f"- {literal(f'{case}: {why}')}" for case, why in benchmark.failures.items())
        blocks += ["## Failures", "\n".join(failed)]
    return "\n\n".join(blocks) + "\n"


def report_json(benchmark: Benchmark, session: Session | None = None) -> bytes:
    metrics = [figure._asdict() for figure in figures(benchmark, session)]
    return to_json({"metrics": metrics, **dict(benchmark)}, indent=2) + b"\n"


def _agreement(judge: str, session: Session | None) -> Figure:
    """People's labels are kept in a project, so without one there are none."""
    found = calibrate(session, built_in()[RUBRIC], judge).agreement if session else Agreement(n=0)
    return Figure(
        "Agreement", found.sentence, found.kappa, found.n, "labelled spec", found.interval
    )


def _lift(name: str, lifts: Iterable[float | None]) -> Figure:
    known = [lift for lift in lifts if lift is not None]
    change = paired_t(np.array(known, dtype=np.float64))
    reading = narration.lift(change.mean)
    # Equal lifts give an interval of no width, which would read as certainty.
    interval = change.interval if len(set(known)) > 1 else None
    if interval:
        reading += f" (95% interval {interval[0]:+.2f} to {interval[1]:+.2f})"
    elif known:
        reading += " (no interval)"
    return Figure(name, reading, change.mean, len(known), interval=interval)


def _mean(
    name: str, values: Iterable[float | None], form: str, absent: str = UNAVAILABLE
) -> Figure:
    if not (known := [value for value in values if value is not None]):
        return Figure(name, absent, None, 0)
    return Figure(name, form.format(fmean(known)), fmean(known), len(known))


def _share(name: str, part: int, whole: int, unit: str) -> Figure:
    if not whole:
        return Figure(name, UNAVAILABLE, None, 0, unit)
    return Figure(name, f"{part / whole:.0%} ({part:,} of {whole:,})", part / whole, whole, unit)


def _hallucination(name: str, grades: Sequence[Grade]) -> Figure:
    ungrounded = sum(grade.ungrounded for grade in grades)
    return _share(name, ungrounded, sum(grade.requirements for grade in grades), "requirement")


def _change(name: str, before: Sequence[int], after: Sequence[int]) -> Figure:
    if not after:
        return Figure(name, UNAVAILABLE, None, 0)
    return Figure(name, f"{sum(before)} before repair, {sum(after)} after", sum(after), len(after))


def _score(mean: float | None) -> str:
    return "unscored" if mean is None else wording.score(mean)


def _table(rows: Sequence[dict[str, str]]) -> str:
    lines = [rows[0], ["---"] * len(rows[0]), *(row.values() for row in rows)]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)
