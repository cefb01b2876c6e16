import datetime

import pytest

from tests.support.files import read, refusal, workbook

HEADER = ["name", "input", "forbidden_keywords", "max_cost_usd"]


def formatted(cell, code):
    return lambda book: setattr(book.active[cell], "number_format", code)


def test_a_table_under_a_title_and_away_from_the_corner():
    rows = [["Support tests"], [], [None, *HEADER], [None, 7, "Hi", 42, 1.234]]
    (case,) = read(workbook(formatted("E4", "$0.00"), Cases=rows)).cases
    assert (case.name, case.forbidden_keywords, case.max_cost_usd) == ("7", ("42",), 1.234)


def test_every_sheet_with_a_header_is_read_and_the_others_are_named():
    book = workbook(
        lambda book: setattr(book["Old"], "sheet_state", "hidden"),
        About=[["Written in March"]],
        Quality=[["input", "equals"], ["a", "b"]],
        Safety=[HEADER, ["leak", "Hi", "password"]],
        Old=[HEADER, ["old", "Hi", "pin"]],
    )
    file = read(book)
    assert [case.name for case in file.cases] == ["a", "leak"]
    assert "hidden sheet “Old”" in file.findings.notes[0]
    assert "sheet “About”" in file.findings.notes[1]


def test_a_sheet_with_a_misspelt_header_is_not_passed_over():
    book = workbook(A=[HEADER, ["a", "Hi", "x"]], B=[["input", "forbiden_keywords"], ["b", "c"]])
    assert "sheet “B”, row 1: the column “forbiden_keywords”" in refusal(book)


def test_a_problem_names_its_sheet():
    book = workbook(A=[HEADER, ["a", "Hi", "x"]], B=[HEADER, [], ["b", "Hi"]])
    assert "sheet “B”, row 3: the case “b” has no check" in refusal(book)


def test_a_merged_cell_checks_every_row_that_it_spans():
    rows = [HEADER, ["a", "Hi", "password", 1], ["b", "Ho", None, 1]]
    file = read(workbook(lambda book: book.active.merge_cells("C2:C3"), Cases=rows))
    assert [case.forbidden_keywords for case in file.cases] == [("password",), ("password",)]


@pytest.mark.parametrize(
    ("value", "code", "cause"),
    [
        (datetime.date(2024, 3, 4), "d-mmm", "a date or time"),
        (42, "0000", "the number 42, which the sheet shows in another form"),
        (0.5, "0%", "the number 0.5, which"),
        (4111111111111110, "General", "only 15 digits"),
        ("#N/A", "General", "the error #N/A"),
        ("=A2", "General", "never been calculated"),
    ],
)
def test_a_keyword_that_the_spreadsheet_changed_is_refused(value, code, cause):
    book = workbook(formatted("C2", code), Cases=[HEADER, ["a", "Hi", value, 1]])
    assert cause in refusal(book)


def test_a_last_column_of_uncalculated_formulas_is_not_blank():
    book = workbook(Cases=[["input", "equals", "forbidden_keywords"], ["a", "b", "=A2"]])
    assert "never been calculated" in refusal(book)


def test_a_date_in_an_unused_column_does_no_harm():
    book = workbook(Cases=[["input", "equals", "added"], ["a", "b", datetime.date(2024, 3, 4)]])
    assert read(book).cases[0].equals == "b"


def test_a_cut_off_workbook_is_refused():
    assert "not a readable XLSX" in refusal(workbook(Cases=[HEADER])[:-200])


def test_a_sheet_that_names_only_a_check_is_not_passed_over():
    book = workbook(A=[HEADER, ["a", "Hi", "x"]], B=[["Question", "Banned words"], ["b", "c"]])
    assert "the column “Banned words”" in refusal(book)
