import pytest

from evalgate_core.files.cells import as_items, as_patterns, as_tool_calls
from tests.support.files import read, refusal


@pytest.mark.parametrize(
    ("cell", "items"),
    [
        ("a, b; c|d\r\ne", ["a", "b", "c", "d", "e"]),
        ("$2,500, refund", ["$2,500", "refund"]),
        ("1,2,2500", ["1", "2", "2500"]),
        ('"yes, please"; thanks', ["yes, please", "thanks"]),
        ("a, “yes, please” , b", ["a", "yes, please", "b"]),
        ('5" nail, 6" nail', ['5" nail', '6" nail']),
        ('"say ""hi"", twice"', ['say "hi", twice']),
        ('["a, b", 2.50, true]', ["a, b", "2.50", "true"]),
        ("['a, b', \"it's\"]", ["a, b", "it's"]),
        ("[REDACTED], [NAME]", ["[REDACTED]", "[NAME]"]),
        ("- one\n- two", ["one", "two"]),
        ("密码，账号", ["密码", "账号"]),
        ("N/A, null, 0042", ["N/A", "null", "0042"]),
    ],
)
def test_list_cells(cell, items):
    assert as_items(cell) == items


@pytest.mark.parametrize("cell", ['["a", "b"', "[a, b]", "[“a”, “b”]", '"a, b', [["a"]], {"a": 1}])
def test_a_list_that_would_become_other_keywords_is_refused(cell):
    with pytest.raises(ValueError, match=r"list|quote|item of text"):
        as_items(cell)


@pytest.mark.parametrize(
    ("cell", "patterns"),
    [
        ("a{1,2}|b;c\r\nd", ["a{1,2}|b;c", "d"]),
        ("[123]", ["[123]"]),
        ("""["']""", ["""["']"""]),
        (r'["\\d", "b"]', [r"\d", "b"]),
    ],
)
def test_patterns_split_on_line_breaks_only(cell, patterns):
    assert as_patterns(cell) == patterns


@pytest.mark.parametrize("cell", [r'["\d+", "b"]', "['abc', 'b']", "['a', 'b']"])
def test_a_broken_list_of_patterns_is_not_read_as_a_character_class(cell):
    with pytest.raises(ValueError, match="looks like a list"):
        as_patterns(cell)


@pytest.mark.parametrize(
    "call",
    [
        '{"name": "find", "arguments": {"id": 1.5}}',
        [{"id": "c1", "type": "function", "function": {"name": "find", "arguments": {"id": 1.5}}}],
        [{"type": "tool_use", "name": "find", "input": {"id": 1.5}}],
        [{"name": "find", "inputParameters": {"id": 1.5}, "output": "x"}],
    ],
)
def test_tool_calls_in_each_vendors_form(call):
    assert as_tool_calls(call) == [{"name": "find", "arguments": {"id": 1.5}}]


@pytest.mark.parametrize(
    ("cell", "cause"),
    [("find(id=1)", "not a tool name"), ('"{""name"": ""a"", ""argumnets"": {}}"', "argumnets")],
)
def test_tool_arguments_are_never_dropped(cell, cause):
    assert cause in refusal(f"input,forbidden_tools\na,{cell}\n")


def thresholds(separator, *cells):
    rows = "".join(f'case {n}{separator}"{cell}"\n' for n, cell in enumerate(cells))
    return f"input{separator}max_latency_ms\n{rows}"


@pytest.mark.parametrize(
    ("separator", "cells", "values"),
    [
        (";", ["0,012", "1.234,5", "2 000 ms", "1e3"], [0.012, 1234.5, 2000, 1000]),
        (",", ["1.234", "1,234.5", "1,234,567"], [1.234, 1234.5, 1234567]),
        (";", ["1.234", "0,5"], [1234, 0.5]),
        (";", ["1,234", "0,5"], [1.234, 0.5]),
        ("\t", ["1,234", "1.234", "0.5"], [1234, 1.234, 0.5]),
    ],
)
def test_figures_follow_the_files_own_decimal_mark(separator, cells, values):
    assert [case.max_latency_ms for case in read(thresholds(separator, *cells)).cases] == values


@pytest.mark.parametrize(("separator", "cell"), [(",", "1,234"), (";", "1.234"), ("\t", "1,234")])
def test_an_ambiguous_figure_is_refused(separator, cell):
    assert f"“{cell}” could be 1234 or 1.234" in refusal(thresholds(separator, cell))


@pytest.mark.parametrize("cell", ["2 s", "-1", "nan", "N/A", "$5", "1,2,3"])
def test_a_threshold_that_is_not_a_number_is_refused(cell):
    assert "is not a number of milliseconds" in refusal(thresholds(",", cell))
