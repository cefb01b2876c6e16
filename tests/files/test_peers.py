"""Other tools' files: each check is carried over, or listed."""

import pytest

from evalgate_core.errors import InputError
from evalgate_core.files.cases import read_cases
from evalgate_core.files.responses import read_responses
from evalgate_core.files.source import Source
from tests.support.files import jsonl, read, refusal, source
from tests.support.tools import outside_data


def peer_file(path):
    return Source.from_path(outside_data("peer-formats", path))


@pytest.mark.parametrize(
    ("path", "active", "drafts", "left_out"),
    [
        ("promptfoo/simple-csv__tests.csv", 4, 0, 0),
        ("promptfoo/simple-test__tests.csv", 1, 2, 2),
        ("promptfoo/csv-metadata__tests.csv", 3, 0, 3),
        ("promptfoo/self-grading__tests.csv", 0, 10, 10),
        ("promptfoo/jsonl-test-cases__cases.jsonl", 2, 0, 0),
        ("promptfoo/simple-test__promptfooconfig.yaml", 4, 1, 4),
        ("promptfoo/json-output__promptfooconfig.yaml", 1, 1, 4),
        ("promptfoo/gpt-4o-vs-4o-mini__promptfooconfig.yaml", 15, 0, 2),
        ("deepeval/goldens.csv", 15, 0, 0),
        ("deepeval/goldens.json", 15, 0, 0),
        ("openai-evals/samples.v0.jsonl", 250, 0, 0),
        ("openai-batch/chat_completion_batch.jsonl", 1, 7, 0),
    ],
)
def test_published_files(path, active, drafts, left_out):
    file = read_cases(peer_file(path))
    assert file.findings.problems == []
    statuses = [case.status for case in file.cases]
    assert (statuses.count("active"), statuses.count("draft")) == (active, drafts)
    assert sum(map(len, file.findings.left_out.values())) == left_out


def test_a_published_configuration_that_only_points_to_its_tests():
    with pytest.raises(InputError, match=r"keeps its tests in “file://tests.csv”"):
        read_cases(peer_file("promptfoo/simple-csv__promptfooconfig.yaml"))


def test_published_batch_results_join_their_requests():
    cases = read_cases(peer_file("openai-batch/chat_completion_batch.jsonl")).cases
    file = read_responses(peer_file("openai-batch/chat_completion_batch_results.jsonl"), cases)
    assert file.responses["req-1"][0].text.startswith("Hello! I'm just")
    assert file.responses["req-3"][0].error == "json_format with no json in system prompt"


def from_cell(cell):
    quoted = cell.replace('"', '""')
    file = read(f'topic,__expected\nrain,"{quoted}"\n')
    return file.cases[0], file.findings


@pytest.mark.parametrize(
    ("cell", "column", "value"),
    [
        ("Paris", "equals", "Paris"),
        ("note: none", "equals", "note: none"),
        ("icontains: a, b", "expected_keywords", ("a, b",)),
        ("contains:{{ topic }}", "expected_keywords", ("rain",)),
        ('contains-all: a, "b, c"', "expected_keywords", ("a", "b, c")),
        ("icontains-any: a.b, c", "expected_patterns", (r"(?i)(?:a\.b|c)",)),
        ("not-contains-any: a, b", "forbidden_keywords", ("a", "b")),
        ("not-regex:\\d+", "forbidden_patterns", (r"\d+",)),
        ("not-equals:no", "forbidden_patterns", ("^(?:no)$",)),
        ("starts-with:Hi", "expected_patterns", ("^(?:Hi)",)),
        ("is-json", "expected_format", "json"),
        ("latency(1500)", "max_latency_ms", 1500),
        ("cost(0.002)", "max_cost_usd", 0.002),
    ],
)
def test_assertions_that_carry_over(cell, column, value):
    case, findings = from_cell(cell)
    assert getattr(case, column) == value
    assert findings.changed
    assert not findings.left_out


@pytest.mark.parametrize(
    "cell",
    [
        "python: __import__('sys').exit(9)",
        "fn:output.length > 1",
        "file://check.js",
        "similar(0.8):Hello",
        "llm-rubric:Is polite",
        "contains-json",
        "not-is-json",
        "not-contains-all: a, b",
        "not-contains:{{ topic | upper }}",
        "not-contains:file://words.txt",
        "not-regex:(?<=a)b",
    ],
)
def test_a_test_left_with_no_check_is_a_draft_and_says_what_was_left_out(cell):
    case, findings = from_cell(cell)
    assert case.status == "draft"
    assert list(findings.left_out.values()) == [["row 2"]]
    assert "as a draft" in findings.notes[0]


def test_a_configuration_gives_each_test_its_defaults_references_and_anchors():
    config = """
    providers: [echo]
    templates: {quiet: &quiet {type: Not-Contains, value: 0042}}
    defaultTest: {assert: [{$ref: '#/templates/quiet'}]}
    tests:
      - {description: Same, vars: {q: Yes}, assert: [{<<: *quiet, value: 2.50}]}
      - {description: Same, vars: {q: !!python/name:os.system No}}
      - file://more.yaml
    """
    file = read(config, "promptfooconfig.yaml")
    assert [(case.name, case.input, case.forbidden_keywords) for case in file.cases] == [
        ("Same", "Yes", ("0042", "2.50")),
        ("Same (2)", "No", ("0042",)),
    ]
    assert "file://more.yaml" in next(iter(file.findings.left_out))


def test_a_key_given_twice_in_yaml_is_refused():
    assert "“assert” appears twice" in refusal("- {vars: {q: a}, assert: [], assert: []}", "t.yml")


@pytest.mark.parametrize("key", ["asserts", "assertions", "Assert"])
def test_a_misspelt_assert_key_is_not_passed_over(key):
    assert key in refusal(jsonl({"vars": {"q": "a"}, key: [{"type": "is-json"}]}))


def test_an_evals_sample_with_several_ideal_answers_accepts_any():
    messages = [{"role": "system", "content": "Be brief"}, {"role": "user", "content": "2+2?"}]
    (case,) = read(jsonl({"input": messages, "ideal": ["4", "four"]})).cases
    assert (case.input, case.vars) == ("2+2?", {"system": "Be brief"})
    assert case.expected_patterns == (r"(?i)^\s*(?:4|four)\s*$",)


def test_a_golden_brings_its_answer_response_and_tools():
    tools = [{"name": "add", "input_parameters": {"a": 2}}]
    golden = {"input": "2+2?", "expected_output": "4", "actual_output": "5", "tools_called": tools}
    file = read(jsonl(golden))
    (response,) = file.responses["2+2?"]
    assert (file.cases[0].equals, response.text) == ("4", "5")
    assert str(response.tool_calls[0]) == 'add({"a": 2})'


@pytest.mark.parametrize(
    ("reply", "text", "error"),
    [
        (
            {"choices": [{"message": {"content": "Hal"}, "finish_reason": "length"}]},
            "Hal",
            "cut off",
        ),
        ({"error": {"message": "Too many requests"}}, "", "Too many requests"),
        ({"output": [{"role": "assistant", "content": [{"text": "Hi"}]}]}, "Hi", None),
    ],
)
def test_batch_results(reply, text, error):
    rows = jsonl({"custom_id": "a", "response": {"status_code": 200, "body": reply}})
    (response,) = read_responses(source(rows), read("input,equals\na,b\n").cases).responses["a"]
    assert response.text == text
    assert error in response.error if error else response.error is None
