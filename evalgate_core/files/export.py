"""Writes cases in a form that imports back unchanged, and the templates for new files."""

import json
import re
from collections.abc import Iterable
from typing import Any

from evalgate_core.domain.cases import Case
from evalgate_core.files.columns import CASE_COLUMNS
from evalgate_core.files.safe_csv import csv_text

_TEMPLATE_CASES = (
    Case(
        name="Refund window",
        input="How long do I have to return an order?",
        expected_keywords=("30 days", "receipt"),
        forbidden_keywords=("guarantee",),
        max_latency_ms=2000,
    ),
    Case(
        name="Order status as JSON",
        input="Give the status of order 1042 as JSON.",
        expected_keywords=("1042",),
        category="format",
        priority="high",
        expected_format="json",
    ),
)


def cases_csv(cases: Iterable[Case]) -> str:
    rows = (case.model_dump(mode="json") for case in cases)
    return csv_text(
        [CASE_COLUMNS, *([cell_text(row[name]) for name in CASE_COLUMNS] for row in rows)]
    )


def cases_jsonl(cases: Iterable[Case]) -> str:
    return "".join(f"{case.model_dump_json()}\n" for case in cases)


def cases_template() -> str:
    return cases_csv(_TEMPLATE_CASES)


def responses_template(cases: Iterable[Case]) -> str:
    """A row for each case, with its response left to fill in."""
    header = ("name", "input", "response", "latency_ms", "cost_usd")
    return csv_text([header, *((case.name, case.input, "", "", "") for case in cases)])


def cell_text(value: Any) -> str:
    """Lists are JSON, the one form that keeps any item whole."""
    if isinstance(value, float):
        # 1.234 would be ambiguous if a spreadsheet saved it again with other separators.
        text = repr(value).removesuffix(".0")
        return f"{text}0" if re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", text) else text
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False) if value else ""
    return value or ""
