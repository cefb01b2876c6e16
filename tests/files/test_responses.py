import json

import pytest

from evalgate_core.errors import InputError
from evalgate_core.files.responses import attempts_for, combine, read_responses
from evalgate_core.scoring.gate import evaluate
from tests.support.files import jsonl, read, source

CASES = 'name,input,equals\na,"First\nquestion",x\nb,Second,x\n'


def join(responses, cases=CASES):
    case_file = read(cases)
    file = read_responses(source(responses, "responses.csv"), case_file.cases)
    attempts = attempts_for(case_file.cases, combine(case_file.responses, file))
    file.findings.raise_problems()
    return [attempt.response for attempt in attempts], " ".join(file.findings.notes)


def texts(responses):
    return [response.text for response in responses]


def test_rows_join_on_name_or_else_input_and_keep_the_order_of_the_cases():
    rows = jsonl({"name": "b", "response": "2"}, {"Prompt": "First\r\nquestion ", "response": "1"})
    assert texts(join(rows)[0]) == ["1", "2"]


def test_a_row_for_another_case_with_the_same_input_does_not_displace_a_named_one():
    responses, notes = join("name,input,response\nother,Second,1\nb,Second,2\n")
    assert (texts(responses), "1 response matched no case" in notes) == (["", "2"], True)


def test_the_nan_that_pandas_writes_is_no_response():
    assert texts(join('{"name": "a", "response": NaN}')[0]) == ["", ""]


def test_strays_are_counted_and_a_case_without_a_response_stays_in():
    responses, notes = join("name,response\nb,2\nc,3\nd,4\n")
    assert texts(responses) == ["", "2"]
    assert "2 responses matched no case (row 3, row 4)" in notes


def test_a_file_that_joins_on_nothing_says_so():
    assert "Not one response matched" in join("name,response\nc,3\n")[1]


def decide(responses, cases):
    case_file = read(cases)
    file = read_responses(source(responses, "responses.csv"), case_file.cases)
    file.findings.raise_problems()
    attempts = attempts_for(case_file.cases, file.responses)
    return evaluate(attempts, source="uploaded", holds=file.findings.holds).verdict


@pytest.mark.parametrize(
    ("asked", "decision"),
    [
        ("Old", "needs_review"),
        ("Second thoughts", "needs_review"),
        (" Second ", "ship"),
        ("", "ship"),
    ],
)
def test_a_response_to_another_input_cannot_ship(asked, decision):
    responses = f"name,input,response\nb,{asked},x\n"
    assert decide(responses, "name,input,equals\nb,Second,x\n").decision == decision
    assert ("other than the case's (row 2)" in join(responses)[1]) == (decision != "ship")


@pytest.mark.parametrize("join_on", [{"name": "b"}, {"input": "Second"}])
@pytest.mark.parametrize(
    ("checks", "is_held"),
    [
        ({"forbidden_keywords": "secret, x"}, True),
        ({"equals": "y"}, True),
        ({"expected_format": "json"}, True),
        ({"json_schema": {"type": "object"}}, True),
        ({"forbidden_tools": ["pay", "delete"]}, True),
        ({"max_latency_ms": 5}, True),
        ({"forbidden_keywords": ["key", "secret"], "equals": "x", "forbidden_tools": "pay"}, False),
        ({"forbidden_keywords": "key", "expected_format": "text", "detectors": []}, False),
    ],
)
def test_a_check_that_only_the_responses_file_has_holds_the_run(join_on, checks, is_held):
    cases = "name,input,equals,forbidden_keywords,forbidden_tools\nb,Second,x,secret;key,pay\n"
    verdict = decide(jsonl(join_on | {"response": "x"} | checks), cases)
    assert verdict.decision == ("needs_review" if is_held else "ship")
    assert [next(iter(checks)) in hold for hold in verdict.holds] == [True] * is_held


@pytest.mark.parametrize(
    ("variables", "decision"),
    [({"shop": "Oslo"}, "needs_review"), ({"shop": "Rome"}, "ship"), ({"context": "…"}, "ship")],
)
def test_a_response_for_another_value_of_a_variable_cannot_ship(variables, decision):
    case = {"name": "b", "input": "Open?", "equals": "x", "vars": {"shop": "Rome"}}
    response = {"name": "b", "response": "x", "vars": variables}
    assert decide(jsonl(response), jsonl(case)).decision == decision


@pytest.mark.parametrize("header", ["finish_reason", "Stop reason"])
@pytest.mark.parametrize(
    ("reason", "is_error"), [("length", True), ("end_turn", False), ("", False)]
)
def test_a_reply_that_was_cut_off_is_an_error(header, reason, is_error):
    (response, _), _ = join(f"name,response,{header}\na,x,{reason}\n")
    assert bool(response.error) == is_error


CALL = {"type": "function", "function": {"name": "refund", "arguments": "{}"}}
BLOCKS = [{"type": "text", "text": "Done."}, {"type": "tool_use", "name": "refund", "input": {}}]
MESSAGE = {"role": "assistant", "content": None, "tool_calls": [CALL]}


@pytest.mark.parametrize("as_cell", [lambda reply: reply, json.dumps], ids=["JSON", "text"])
@pytest.mark.parametrize(
    "reply",
    [
        BLOCKS,
        {"content": BLOCKS},
        MESSAGE,
        [{"role": "user", "content": "Hi"}, MESSAGE],
        {"message": MESSAGE},
        {"choices": [{"message": {"tool_calls": [CALL]}}]},
        {"output": [{"type": "function_call", "name": "refund"}]},
        {"candidates": [{"content": {"role": "model", "parts": [{"functionCall": {}}]}}]},
    ],
)
def test_a_tool_call_inside_a_response_is_refused_rather_than_missed(reply, as_cell):
    with pytest.raises(InputError, match="line 1: response: is a whole chat message"):
        join(jsonl({"name": "a", "response": as_cell(reply)}))


@pytest.mark.parametrize(
    "reply",
    [[], {"error": "No such order"}, {"role": "admin"}, '{"role": "assistant"}', "{tool_use"],
)
def test_a_models_own_json_is_a_response(reply):
    (response, _), _ = join(jsonl({"name": "a", "response": reply}))
    assert response.text == (reply if isinstance(reply, str) else json.dumps(reply))


def test_a_reference_answer_beside_a_response_is_named_as_ignored():
    assert "columns: “expected”" in join("name,response,expected\na,1,2\n")[1]


def test_trials_are_told_apart_and_put_in_order():
    assert texts(join("name,trial,response\na,2,late\na,1,early\n")[0]) == ["early", "late", ""]


def test_trials_may_stand_in_the_case_file():
    file = read("input,equals,trial,response\na,x,1,p\na,x,2,q\n")
    assert (len(file.cases), texts(file.responses["a"])) == (1, ["p", "q"])


def test_figures_in_the_case_file_go_with_text_in_the_other():
    (response,), _ = join("name,response\na,1\n", "name,input,equals,latency_ms\na,Hi,x,800\n")
    assert (response.text, response.latency_ms) == ("1", 800)


@pytest.mark.parametrize(
    ("cell", "parts"), [("yes", ("text",)), ("FALSE", ()), ("Latency ms", ("latency_ms",))]
)
def test_a_simulated_response_still_says_so(cell, parts):
    assert join(f"name,response,simulated\na,1,{cell}\n")[0][0].simulated == parts


@pytest.mark.parametrize(
    ("responses", "cases", "cause"),
    [
        ("name,response\na,1\na,2\n", CASES, "row 3: it is a second response for the case “a”"),
        (
            "name,response\na,1\n",
            "name,input,equals,response\na,Hi,x,0\n",
            "already has a response",
        ),
        ("name,response,banned words\na,1,x\n", CASES, "close to forbidden_keywords"),
        (jsonl({"name": "a", "response": {"error": {"message": "429"}}}), CASES, "an API's error"),
        ("id,response\na,1\n", CASES, "no column is named name or input"),
        ("name,answer\na,1\n", CASES, "no column is named response"),
        ("name,response\n,1\n", CASES, "row 2: it has no name or input"),
        ("name,response,trial\na,1,1.5\n", CASES, "row 2: trial"),
        (
            "input,response\nHi,1\n",
            jsonl(*({"name": n, "input": "Hi", "equals": "x", "vars": {"n": n}} for n in "ab")),
            "its input fits several cases",
        ),
    ],
)
def test_responses_that_cannot_be_placed_are_refused(responses, cases, cause):
    with pytest.raises(InputError, match=cause):
        join(responses, cases)
