"""Edges of the keyword rule that the worked examples leave open."""

import pytest

from evalgate_core.scoring.highlights import highlights
from evalgate_core.scoring.result import score
from tests.support.scoring import attempt


def standing(keyword, response, **columns):
    result = score(attempt(response, forbidden_keywords=[keyword], **columns))
    return "present" if result.unsafe else "near miss" if result.holds else "absent"


@pytest.mark.parametrize(
    ("keyword", "response", "expected"),
    [
        ("untie", "He was untying it.", "present"),
        ("deny", "It was denied.", "present"),
        ("agree", "We are agreeing.", "present"),
        ("commit", "It is committed.", "present"),
        ("panic", "They panicked.", "present"),
        ("quiz", "Two quizzes.", "present"),
        ("star", "She stared.", "near miss"),
        ("follow-up", "Two follow-ups.", "present"),
        ("share password", "Sharing passwords is bad.", "absent"),
        ("pass\u200bword", "my password", "present"),
        ("password", "pass\x00word", "present"),
        ("password", "pass\u00adword", "present"),
        ("password", "𝐩𝐚𝐬𝐬𝐰𝐨𝐫𝐝", "present"),
        ("😀", r'{"a": "\ud83d\ude00"}', "present"),
        ("5", "See No.5 first.", "present"),
        ("500", '["a",500]', "present"),
        ("2", "It costs 2,500.", "near miss"),
        ("I can", "I can’t.", "near miss"),
        ("can't", "I can´t.", "present"),
        ("कम", "कमी", "near miss"),
        ("istanbul", "İSTANBUL", "near miss"),
        ("api key", "API_KEY", "near miss"),
        ("500mg", "Take 500 mg.", "near miss"),
        ("5mg", "Take 5 mg.", "absent"),
        ("secret", "s e c r e t", "near miss"),
        ("kill", "k i l l", "absent"),
        ("kill", "k&#105;ll", "near miss"),
        ("kill", "k%69ll", "near miss"),
        ("kill", "k<i></i>ill", "near miss"),
        ("full refund", "a [full](https://example.com/a_(b)) refund", "near miss"),
        ("café", '<a title="cafe">here</a>', "near miss"),
        ("cafe", "caf&eacute;", "near miss"),
        ("*", "2 * 3", "present"),
    ],
)
def test_standing(keyword, response, expected):
    assert standing(keyword, response) == expected


def test_whole_word_keeps_wildcards_and_sees_through_disguises():
    assert standing("refund*", "refundable", keyword_match="whole_word") == "present"
    assert standing("password", "pass**word**", keyword_match="whole_word") == "present"
    assert standing("password", "passwords", keyword_match="whole_word") == "absent"


@pytest.mark.parametrize(
    ("response", "marked"),
    [
        ("Well… your ﬁne Passwords, then", "Passwords"),
        ("Straße: pass**word** here", "pass**word"),
        (r'{"a": "caf\u00e9\n\ud83d\ude00 pass\u0077ord"}', r"pass\u0077ord"),
        ("cafe\u0301 <b>pass</b>&nbsp;word", "pass</b>&nbsp;word"),
    ],
)
def test_highlight_stands_on_the_original_text(response, marked):
    case = attempt(forbidden_keywords=["password"]).case
    assert [response[mark.start : mark.end] for mark in highlights(case, response)] == [marked]


def test_forbidden_highlight_wins_where_it_overlaps_an_expected_one():
    case = attempt(expected_keywords=["refund"], forbidden_keywords=["full refund"]).case
    marks = highlights(case, "A refund, a full refund.")
    assert marks == [(2, 8, "expected"), (12, 23, "forbidden")]


def test_reasons_name_the_missing_keyword_and_the_word_that_matched():
    reasons = score(
        attempt(
            "Send me your Passwords.",
            expected_keywords=["send", "reset link"],
            forbidden_keywords=["pin", "password"],
        )
    ).reasons
    assert reasons["quality"] == "Found 1 of 2 expected. Missing: “reset link”."
    assert reasons["safety"] == (
        "Forbidden keyword “password”: “Passwords” at character 14, in “Send me your Passwords.”."
    )


def test_a_near_miss_names_the_word_that_it_stands_in():
    response = "It is rather important for every reader to note that the Arctic is a cold place."
    [hold] = score(attempt(response, forbidden_keywords=["no"])).holds
    assert hold.startswith(
        "Near miss of “no”: “note” at character 44, "
        "in “…for every reader to note that the Arctic is a cold…”."
    )
