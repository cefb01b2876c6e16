"""One page of results as a table."""

from typing import Any

import pandas as pd
import streamlit as st

from evalgate_core.analysis.triage import outcome_word, tone, why
from evalgate_core.domain.runs import DIMENSIONS, RunSummary
from evalgate_core.files.reports.facts import JUDGEMENT_WORDS, has_trials
from evalgate_core.store.explore import ResultLine, ResultPage
from evalgate_core.wording import NOT_MEASURED, score, shorten
from evalgate_ui.badges import LOOKS
from evalgate_ui.evidence.runs import decision_cell, run_times, version_name
from evalgate_ui.evidence.tables import pick_row
from evalgate_ui.times import Stamp

_SCORES = ["Total", *map(str.title, DIMENSIONS)]
_WIDTHS = {"Case": 190, "Why": 290, "Response": 150, "Total": 52}


def pick_result(page: ResultPage, across_runs: bool) -> ResultLine:
    times = run_times(page.runs.values())
    rows = [_row(line, page.runs[line.run_id], times[line.run_id]) for line in page.lines]
    judge = ["Judge"] if any(line.judge_status for line in page.lines) else []
    about_run = ["Decision", "Prompt", "Time"]
    if across_runs:
        order = ["Outcome", "Case", "Response", *_SCORES, *judge, *about_run, "Why"]
    else:
        order = ["Outcome", "Case", *_SCORES, *judge, "Why", "Response", *about_run]
    columns = {name: st.column_config.Column(width=width) for name, width in _WIDTHS.items()}
    columns["Outcome"] = _pills({_outcome(line): LOOKS[tone(line)].colour for line in page.lines})
    columns["Decision"] = _pills(
        {decision_cell(run): LOOKS[run.verdict.decision].colour for run in page.runs.values()}
    )
    # Other rows make another table, whose selection starts again at the top.
    key = f"results_{hash(tuple((line.run_id, line.position) for line in page.lines))}"
    table = pd.DataFrame(rows, columns=order)
    return page.lines[pick_row(table, key, column_config=columns, placeholder="–")]


def _pills(colours: dict[str, str]) -> Any:
    width = 7 * max(map(len, colours)) + 26
    return st.column_config.MultiselectColumn(
        options=list(colours), color=list(colours.values()), width=width
    )


def _outcome(line: ResultLine) -> str:
    return f"{LOOKS[tone(line)].symbol} {outcome_word(line).capitalize()}"


def _row(line: ResultLine, run: RunSummary, time: Stamp) -> dict[str, Any]:
    unscored = None if line.outcome == "error" else NOT_MEASURED
    scores = {n.title(): unscored if v is None else score(v) for n, v in vars(line.scores).items()}
    judge_mean = "" if line.judge_score is None else f"{score(line.judge_score)}, "
    return {
        "Outcome": [_outcome(line)],
        "Case": f"{line.name} (trial {line.trial})" if has_trials(run) else line.name,
        "Response": shorten(line.response, 160),
        "Total": score(line.total),
        **scores,
        "Judge": line.judge_status and judge_mean + JUDGEMENT_WORDS[line.judge_status],
        "Why": shorten(why(line), 300),
        "Prompt": version_name(run.prompt),
        "Decision": [decision_cell(run)],
        "Time": str(time),
    }
