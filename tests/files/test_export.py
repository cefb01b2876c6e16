import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evalgate_core.domain.cases import Case
from evalgate_core.domain.fields import is_blank
from evalgate_core.files.cases import read_cases
from evalgate_core.files.changes import plan_import
from evalgate_core.files.export import cases_csv, cases_jsonl, cases_template
from evalgate_core.files.safe_csv import guard_cell, unguard_cell
from tests.support.files import read, source

TEXT = st.text(st.sampled_from("'=+-@\t\r\n \",;|[]0a") | st.characters(), max_size=12)
FILLED = (TEXT | st.sampled_from(["input", "name", "null"])).filter(lambda text: not is_blank(text))
JSON = st.dictionaries(
    TEXT, TEXT | st.integers() | st.floats(0, 9) | st.lists(st.none()), max_size=2
)
CASES = st.builds(
    Case,
    name=FILLED,
    input=FILLED,
    expected_keywords=st.lists(FILLED, min_size=1, max_size=3),
    equals=st.none() | TEXT,
    status=st.sampled_from(["draft", "active", "archived"]),
    expected_format=st.sampled_from(["text", "json_fenced"]),
    max_cost_usd=st.none() | st.floats(0, 1e15) | st.just(1.234),
    forbidden_patterns=st.sampled_from([(), ("[123]", " a\nb ")]),
    expected_tools=st.lists(st.fixed_dictionaries({"name": FILLED, "arguments": st.none() | JSON})),
    json_schema=st.sampled_from([None, "true", {"maximum": 1.5}]),
    detectors=st.sampled_from([(), ("cards", "emails")]),
    vars=JSON,
    rubric=st.none() | FILLED,
)


@pytest.mark.parametrize("export", [cases_csv, cases_jsonl])
@given(cases=st.lists(CASES, min_size=1, max_size=3, unique_by=lambda case: case.name))
def test_an_export_imports_back_unchanged(export, cases):
    assert read(export(cases)).cases == cases


@given(CASES)
def test_no_exported_cell_is_a_formula(case):
    _, row = csv.reader(io.StringIO(cases_csv([case]), newline=""))
    assert not any(cell.lstrip().startswith(("=", "+", "-", "@")) for cell in row)


@given(TEXT)
def test_the_formula_guard_is_undone_exactly(text):
    assert unguard_cell(guard_cell(text)) == text


def test_the_template_imports_with_nothing_to_say():
    file = read(cases_template())
    assert (len(file.cases), file.findings.messages) == (2, [])


def test_a_narrower_file_keeps_other_checks_and_a_blank_cell_clears_its_own():
    stored = read("name,input,equals,forbidden_keywords,tags\na,Hi,x,pin,old\nb,Ho,y,,\n").cases
    plan = plan_import(read("name,input,equals,tags\na,Hi,z,\nb,Ho,y,\nc,Ha,y,\n"), stored)
    (change,) = plan.changed
    assert (change.columns, change.after.forbidden_keywords) == (["equals", "tags"], ("pin",))
    assert ([case.name for case in plan.added], plan.unchanged) == (["c"], 1)


def test_a_file_without_checks_edits_a_registered_case_and_adds_none():
    stored = read("name,input,equals\na,Hi,x\n").cases
    file = read_cases(source("name,input\na,Hello\nb,Ho\n"), registered={"a"})
    assert [problem.place for problem in file.findings.problems] == ["row 3"]
    (change,) = plan_import(file, stored).changed
    assert (change.after.input, change.after.equals, change.after.status) == (
        "Hello",
        "x",
        "active",
    )
    assert "has no check" in plan_import(file, []).problems[0].cause
