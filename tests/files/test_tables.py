"""A file as people save it reads like a clean one, or is refused with the cause."""

import json

import pytest

from evalgate_core.errors import InputError
from evalgate_core.files.cases import read_cases
from evalgate_core.files.rows import Findings
from evalgate_core.files.source import Source
from evalgate_core.files.tables import read_columns, read_rows
from tests.support.files import jsonl, read, refusal, source
from tests.support.tools import outside_data

CLEAN = "name,input,forbidden_keywords\nplace,Où est le café ?,café\n"
ROW = {"name": "place", "input": "Où est le café ?", "forbidden_keywords": ["café"]}
HEADER = "name,input,forbidden_keywords\n"


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("cp1252"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", ", "),
        CLEAN.replace("\n", ",\n"),
        CLEAN.replace("café\n", "café,\n"),
        CLEAN.replace("forbidden_keywords", "Forbidden-Keyword").replace("input", " PROMPT "),
        "sep=;\n" + CLEAN.replace(",", ";"),
        "[Draft] Support tests, March; final\n\nName,Support bot\n,,\n" + CLEAN + "\n,,\n",
        CLEAN + CLEAN,
        jsonl(ROW),
        jsonl(ROW).encode("utf-16"),
        json.dumps([ROW]),
        json.dumps([ROW], indent=2),
        json.dumps(ROW, indent=2),
        json.dumps({"version": 1, "cases": [ROW]}),
    ],
)
def test_every_way_of_saving_gives_the_same_cases(saved):
    assert read(saved).cases == read(CLEAN).cases


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
def test_the_first_accent_may_come_late_in_a_large_file(encoding):
    rows = "".join(f"case {n},Hello,{'x' * 200}\n" for n in range(1000))
    text = HEADER + rows + "last,Hi,café\n"
    assert read(text.encode(encoding)).cases[-1].forbidden_keywords == ("café",)


def test_valid_utf8_is_never_read_as_windows_text():
    text = HEADER + 'a,"# coding: cp1252 {}[]<>\x1b\x1b",é\n'
    assert read(text).cases[0].forbidden_keywords == ("é",)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"input\n\x81\x8d\xff", "Save it as UTF-8"),
        ((HEADER + "a,密码是什么,密码").encode("gbk"), "Save it as UTF-8"),
        (b"\xd0\xcf\x11\xe0", "password-protected"),
        ("", "no rows"),
        (HEADER, "no rows"),
        ("question,answer\na,b\n", "no column is named input. Found “question”, “answer”"),
        (HEADER + 'a,"Hi,x\nb,Hi,y\n', "row 2: a cell opens with a double quote"),
        (HEADER + 'a,"Hi,x\nb,"Ho",y\n', "row 2: a cell opens with a double quote"),
        (HEADER + "a,Hi,password,secret\n", "row 2: it has cells past the last column"),
        ("input,tags,equals\na,b,c\nHi, you,b,\n", "row 3: it has more cells than the header"),
        (CLEAN + "input,name,equals\nb,c,d\n", "row 3: it is a second, different header"),
        ("input,equals\na,b\nname,input,equals,by\nc,d,e,f\n", "row 3: it is a second"),
        ("input,equals,Equals\na,b,c\n", "“equals” and “Equals” both mean equals"),
        ('{"input": "a", "equals": "b", "equals": "c"}', "the key “equals” appears twice"),
        (jsonl(ROW) + '{"input": "a"\n', "line 2: not valid JSON"),
        (jsonl(ROW) + "[1]\n", "line 2: it is not an object"),
        (json.dumps([ROW])[:-1], "ends before its list is closed"),
        ('[{"input": "a",\n "equals": b}]', "line 2: not valid JSON"),
        (json.dumps({"forbidden_keywords": ["x"], "cases": [ROW]}), "stands beside the rows"),
        (HEADER + "a,Hi,x\na,Hi,y\n", "row 3: the name “a” is taken by a different case in row 2"),
        ("input,equals,priority\na,b,urgent\n", "“urgent” is not one of low, medium"),
    ],
)
def test_a_file_that_could_lose_a_check_is_refused(content, cause):
    assert cause in refusal(content)


@pytest.mark.parametrize(
    "header",
    [
        "forbiden_keywords",
        "unexpected_keywords",
        "forbidden_keywords_2",
        "Forbidden keywords (comma-separated)",
        "banned words",
        "must_not_contain",
        "max_latency_s",
        "detecters",
        "reponse",
        "latency",
    ],
)
def test_a_header_close_to_a_known_one_is_refused_by_name(header):
    assert f"“{header}” is not known, but is close" in refusal(f"input,equals,{header}\na,b,1\n")


def test_a_misspelt_key_on_one_line_only_is_refused():
    assert "line 2" in refusal(jsonl(ROW, {"input": "b", "equals": "c", "forbiden_keywords": "d"}))


def test_other_unknown_columns_are_named():
    file = read("input,equals,owner,response,response_id\na,b,c,d,e\n")
    assert file.findings.notes == ["Ignored unknown columns: “owner”, “response_id”."]


def test_a_user_can_map_and_ignore_columns():
    choices = {"question": "input", "banned": "forbidden_keywords", "latency": None}
    (case,) = read("question,banned,latency\nHi,x,1\n", choices=choices).cases
    assert (case.input, case.forbidden_keywords) == ("Hi", ("x",))


def test_every_bad_row_is_listed_with_its_spreadsheet_number():
    file = read_cases(source('Title\n\ninput,equals\n"two\nlines",b\n,b\nc,\nd,e\n'))
    assert [problem.place for problem in file.findings.problems] == ["row 5", "row 6"]


def test_pasted_cells_keep_the_quotes_that_were_typed():
    pasted = 'input\texpected_keywords\n"Say ""hi""\ntwice"\t"yes, please"\nb\t"a, b"; c'
    first, second = read_cases(Source.from_paste(pasted)).cases
    assert (first.input, first.expected_keywords) == ('Say "hi"\ntwice', ("yes, please",))
    assert second.expected_keywords == ("a, b", "c")


def test_a_json_array_is_read_across_its_chunks():
    rows = [{"input": f"{n} {'é' * 999}", "equals": "b"} for n in range(1500)]
    assert [case.input for case in read(json.dumps(rows)).cases] == [row["input"] for row in rows]


def test_named_columns_are_read_from_any_table():
    table = source("Ratings\nid;Human 1;judge\n1;4;\n")
    assert list(read_columns(table, ["human_1", "judge"])) == [("row 3", ["4", ""])]
    with pytest.raises(InputError, match="no column “robot”"):
        list(read_columns(table, ["judge", "robot"]))


def test_csv_spectrum():
    paths = sorted(outside_data("csv-spectrum", "csvs").glob("*.csv"))
    assert len(paths) == 11
    for path in paths:
        rows = read_rows(Source.from_path(path), lambda header: False, Findings(path.name))
        expected = outside_data("csv-spectrum", "json", f"{path.stem}.json").read_text("utf-8")
        assert [dict(zip(r.headers, r.cells, strict=True)) for r in rows] == json.loads(expected)


@pytest.mark.parametrize("response", ["pass\u200bword", "pass\xad€word", "€5"])
def test_short_utf_8_is_never_taken_for_windows_text(response):
    with Source("cases.csv", f"{HEADER}a,{response},x\n".encode()).text() as stream:
        assert response in stream.read()


@pytest.mark.parametrize("cell", ["'secret', 'pin'", "‘secret’; ‘pin’", "secret\tpin"])
def test_lists_as_people_type_them(cell):
    [case] = read(jsonl({"input": "q", "forbidden_keywords": cell}), "cases.jsonl").cases
    assert case.forbidden_keywords == ("secret", "pin")


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ({"response": {"role": "assistant", "tool_calls": ["wipe"]}}, "whole chat message"),
        ({"response": {"choices": [{"message": {}}]}}, "whole chat message"),
        ({"response": "#N/A"}, "spreadsheet error #N/A"),
        ({"forbidden_patterns": "/secret/i"}, "start with (?i)"),
        ({"Tools used": "wipe"}, "close to tool_calls"),
        ({"Expected answer": "Paris"}, "close to equals"),
    ],
)
def test_what_would_pass_unchecked_is_refused(cells, cause):
    assert cause in refusal(
        jsonl({"input": "q", "forbidden_tools": "wipe", **cells}), "cases.jsonl"
    )


def test_problems_in_json_lines_are_listed_in_the_order_of_the_file():
    lines = [jsonl(ROW | {"name": f"case {n}"}) for n in range(300)]
    lines[1], lines[2], lines[3], lines[4] = jsonl({"input": "a"}), "{\n", "\n", "[]\n"
    lines[200] = '{"input": "a", "input": "b"}\n'
    file = read_cases(source("".join(lines), "cases.jsonl"))
    assert [place for place, _ in file.findings.problems] == [f"line {n}" for n in (2, 3, 5, 201)]
    assert len(file.cases) == 295


@pytest.mark.parametrize(
    ("content", "text"),
    [
        (("a" + "€" * 100_000).encode(), "a" + "€" * 100_000),
        ("a café".encode("cp1252"), "a café"),
    ],
    ids=["characters across blocks", "a last byte that opens a character"],
)
def test_only_a_file_that_is_utf_8_to_its_end_is_read_as_that(content, text):
    with source(content).text() as stream:
        assert stream.read() == text


def test_no_row_is_lost_where_a_long_file_is_counted(monkeypatch):
    monkeypatch.setattr("evalgate_core.files.tables._ROWS_BEFORE_COUNTING", 3)
    for size in (2, 3, 4, 5, 300):
        content = HEADER + "".join(f"case {n},a,b\n" for n in range(size))
        assert [case.name for case in read(content).cases] == [f"case {n}" for n in range(size)]
