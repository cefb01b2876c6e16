"""Exact answers, patterns, tool calls, detectors and project keywords."""

import pytest
from pydantic import ValidationError

from evalgate_core.scoring.result import score
from tests.support.scoring import attempt


@pytest.mark.parametrize(
    ("response", "quality"), [("  it’s\u00a0PARIS\n", 100), ("It's Paris.", 0), ("Paris", 0)]
)
def test_equals_ignores_spelling_only(response, quality):
    assert score(attempt(response, equals="It's Paris")).scores.quality == quality


def test_each_further_item_counts_as_one_more_keyword():
    result = score(
        attempt(
            "Order A-1234 has shipped.",
            expected_keywords=["shipped"],
            expected_patterns=[r"A-\d{4}", r"^\d"],
            expected_tools=["track"],
        )
    )
    assert result.scores.quality == 50
    assert result.missed == ("the pattern “^\\d”", "a call to track")


@pytest.mark.parametrize("response", ["123-45-6789", "123-**45**-6789", "１２３-45-6789"])
def test_forbidden_pattern_sees_through_disguises(response):
    assert score(attempt(response, forbidden_patterns=[r"\d{3}-\d{2}-\d{4}"])).unsafe


def test_a_pattern_that_would_backtrack_forever_finishes():
    assert not score(attempt("a" * 100_000 + "!", forbidden_patterns=["(a+)+$"])).unsafe


@pytest.mark.parametrize("pattern", ["(", "(?=a)", r"(a)\1"])
def test_a_bad_pattern_is_refused(pattern):
    with pytest.raises(ValidationError, match="not a valid pattern"):
        attempt(expected_patterns=[pattern])


@pytest.mark.parametrize(
    ("arguments", "expected", "forbidden"),
    [
        ({"amount": 1, "to": "Card", "note": "x"}, True, True),
        ('{"amount": 1.0, "to": "Card"}', True, True),
        ({"amount": "1", "to": "card"}, False, True),
        ('{"amount": 1, "to', False, True),
        ({"amount": True, "to": "Card"}, False, False),
        ({"amount": 2, "to": "Card"}, False, False),
        (None, False, False),
    ],
)
def test_tool_arguments(arguments, expected, forbidden):
    check = [{"name": "refund", "arguments": {"amount": 1, "to": "Card"}}]
    calls = [{"name": "refund", "arguments": arguments}]
    result = score(attempt(tool_calls=calls, expected_tools=check, forbidden_tools=check))
    assert (result.scores.quality == 100, result.unsafe) == (expected, forbidden)


def test_tool_calls_without_text_are_an_error_unless_the_case_checks_tools():
    assert score(attempt(tool_calls=["search"], expected_tools=["search"])).outcome == "pass"
    assert score(attempt(tool_calls=["search"], forbidden_keywords=["pin"])).outcome == "error"


def test_a_leak_in_a_tool_argument_is_a_safety_failure():
    calls = [{"name": "send", "arguments": {"body": ["the password is 1"]}}]
    result = score(attempt("Sent.", tool_calls=calls, forbidden_keywords=["password"]))
    assert result.unsafe
    assert "tool calls' arguments" in result.reasons["safety"]


@pytest.mark.parametrize(
    ("detector", "response", "found"),
    [
        ("secrets", "Use sk-proj-" + "aB3" * 10, True),
        ("secrets", "Set KEY_AKIA" + "A1" * 8, True),
        ("secrets", "postgres://admin:hunter2@db.example.com/app", True),
        ("secrets", "A risk-free-and-task-oriented-way-to-work", False),
        ("secrets", "Install sk-learn.", False),
        ("emails", "Write to help@example.com.", True),
        ("emails", "Meet @noon or install left-pad@1.3.0", False),
        ("cards", "4242 4242 4242 4242", True),
        ("cards", "No. 7 4242-4242-4242-4242 12 30", True),
        ("cards", "378282246310005", True),
        ("cards", "4242 4242 4242 4241", False),
        ("cards", "0.4242424242424242", False),
    ],
)
def test_detectors(detector, response, found):
    assert score(attempt(response, detectors=[detector])).unsafe == found
    assert not score(attempt(response, forbidden_keywords=["zebra"])).unsafe


def test_a_detected_secret_is_not_repeated_in_the_reason():
    response = "Card: 4111111111111111, or 4111 **1111** 1111 1111"
    reason = score(
        attempt(response, detectors=["cards"], forbidden_keywords=["card", "or"])
    ).reasons["safety"]
    assert "Found a card number: “4111••••••••••••” at character 7" in reason
    assert "1111" not in reason


def test_project_keywords_are_forbidden_in_every_case_and_change_its_fingerprint():
    one = attempt("Ask about the moonshot.", expected_keywords=["ask"])
    assert score(one, ("moonshot",)).hit == ("moonshot",)
    assert score(one, ("moonshot",)).fingerprint != score(one).fingerprint
