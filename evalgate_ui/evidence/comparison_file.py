"""A comparison as a text file, which must make sense to someone who cannot open the app."""

from collections.abc import Iterable, Iterator
from datetime import UTC
from difflib import unified_diff

import streamlit as st

from evalgate_core.analysis import findings
from evalgate_core.analysis.compare import Comparison
from evalgate_core.domain.runs import RunSummary
from evalgate_core.files.reports.comparison_text import lines
from evalgate_core.files.reports.facts import about
from evalgate_core.limits import MAX_CASES


def download_button(comparison: Comparison, baseline: RunSummary, candidate: RunSummary) -> None:
    st.download_button(
        "Download",
        lambda: "\n".join([*_lines(comparison, baseline, candidate), ""]),
        f"evalgate-{baseline.id.hex[:8]}-to-{candidate.id.hex[:8]}.txt",
        "text/plain",
        on_click="ignore",
        icon=":material/download:",
    )


def _lines(comparison: Comparison, baseline: RunSummary, candidate: RunSummary) -> Iterator[str]:
    for side, run in (("Baseline", baseline), ("Candidate", candidate)):
        yield f"{side}: {run.headline}"
        yield f"  {' · '.join(about(run))}"
        yield f"  {run.created_at.astimezone(UTC):%Y-%m-%d %H:%M:%S} UTC · run {run.id}"
    yield ""
    yield from lines(comparison, MAX_CASES)
    # The sentences above name only the first few, and a pair is needed to be listed as worse.
    unpaired = (case for case in comparison.new_safety_failures if case.baseline is None)
    yield from _section("Unsafe, with no pair", (f"{case.name} ({case.note})" for case in unpaired))
    yield from _section("Unsafe in both runs", comparison.still_unsafe)
    left_out = findings.left_out(comparison)
    yield from _section("Left out", (f"{name} ({why.lower()})" for name, why in left_out))
    texts = (baseline.prompt.text.splitlines(), candidate.prompt.text.splitlines())
    yield from _section("The prompts", unified_diff(*texts, "baseline", "candidate", lineterm=""))


def _section(title: str, items: Iterable[str]) -> list[str]:
    listed = [f"  {item}" for item in items]
    return ["", f"{title}:", *listed] if listed else []
