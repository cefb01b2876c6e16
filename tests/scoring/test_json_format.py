import json

import pytest
from pydantic import ValidationError

from evalgate_core.scoring.json_format import check_format
from tests.support.scoring import attempt
from tests.support.tools import outside_data


def checked(text, expected_format="json", **columns):
    return check_format(attempt(expected_format=expected_format, **columns).case, text)


@pytest.mark.parametrize(
    "text",
    [' {"a": [1]}\n', "42", '"a"', "null", "9" * 5000, "1e999", '"' + "[" * 500 + '"'],
    ids=lambda text: text[:12],
)
def test_valid(text):
    assert checked(text).valid


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ('{"a": 1} Done.', "extra data on line 1, column 10, at “Done.”"),
        ('{\n"a": 1', "line 2, column 7, where the text ends"),
        ("[-Infinity]", "-Infinity is not a JSON value"),
        ('"a\nb"', "invalid control character"),
        ("```json\n{}\n```", "code fence"),
        ("[" * 201 + "]" * 201, "limit of 200 levels"),
        ("[" * 500_000, "limit of 200 levels"),
    ],
    ids=lambda text: text[:12],
)
def test_invalid_says_where(text, reason):
    check = checked(text)
    assert not check.valid
    assert reason in check.reason


def test_exactly_the_depth_limit_is_valid():
    assert checked("[" * 200 + "]" * 200).valid


@pytest.mark.parametrize(
    ("text", "valid"),
    [
        ("{}", True),
        ("```\n{}\n```", True),
        ("\n```JSON\r\n{}\r\n```\n", True),
        ("```json {}```", True),
        ("```true```", True),
        ('```json\n{"a": "```"}\n```', True),
        ("Here:\n```json\n{}\n```", False),
        ("```json\n{}\n```\n```json\n{}\n```", False),
        ("```json\n{}", False),
        ("```", False),
    ],
)
def test_one_fence_is_allowed(text, valid):
    assert checked(text, "json_fenced").valid == valid


def test_a_schema_asks_for_json_and_names_what_breaks_it():
    schema = {"properties": {"age": {"type": "integer"}}}
    assert not checked("prose", "text", json_schema=schema).valid
    assert "at /age" in checked('{"age": "old"}', json_schema=schema).reason


def test_a_reference_is_never_fetched(tmp_path):
    (other := tmp_path / "other.json").write_text("{}")
    with pytest.raises(ValidationError, match="never fetched"):
        attempt(json_schema={"$ref": other.as_uri()})


def test_json_schema_suite():
    """Every verdict is right, except that a schema which needs a remote file is refused."""
    wrong, right, refused = [], 0, 0
    for path in sorted(outside_data("json-schema-test-suite/tests/draft2020-12").glob("*.json")):
        for group in json.loads(path.read_bytes()):
            try:
                case = attempt(json_schema=group["schema"]).case
            except ValidationError:
                assert "localhost:1234" in json.dumps(group["schema"])
                refused += len(group["tests"])
                continue
            for test in group["tests"]:
                if check_format(case, json.dumps(test["data"])).valid == test["valid"]:
                    right += 1
                else:
                    wrong.append((path.name, group["description"], test["description"]))
    assert (wrong, right, refused) == ([], 1250, 49)
