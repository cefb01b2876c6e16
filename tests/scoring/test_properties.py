"""What must hold of the rules for any input."""

from fractions import Fraction
from math import floor

from hypothesis import given, settings
from hypothesis import strategies as st

from evalgate_core.batching import MOST_ITEMS
from evalgate_core.domain.fields import is_blank
from evalgate_core.domain.runs import Result
from evalgate_core.scoring.gate import evaluate
from evalgate_core.scoring.highlights import highlights
from evalgate_core.scoring.keywords import Keyword
from evalgate_core.scoring.readings import Readings, sift
from evalgate_core.scoring.result import score
from evalgate_core.scoring.rewrites import (
    INVISIBLES,
    JSON_ESCAPES,
    MARKS,
    SEPARATORS,
    SPELLING,
    WEB_ESCAPES,
)
from tests.support.scoring import attempt

AWKWARD = [
    *"aeinsyAEK059 \n.,'’-_*`~\\\"<>&%[]()/ßİıéǰſΣς退か가\u0301\u11a8\u3099\u200b\xa0\x00ｐﬁ…½",
    *["ie", "ing", "n't", r"\n", r"\u0061", "&amp;", "&#101;", "%65", "<b>", "](x)", "😀"],
]
texts = st.lists(st.sampled_from(AWKWARD), max_size=10).map("".join) | st.text(max_size=8)
keywords = texts.filter(lambda text: not is_blank(text))
WORDS = ["alpha", "beta", "gamma", "delta", "omega", "sigma", "theta"]
words = st.lists(st.sampled_from(WORDS), min_size=1, unique=True)
rows = st.fixed_dictionaries(
    {
        "response": st.lists(st.sampled_from(WORDS), max_size=6).map(" ".join),
        "expected_keywords": words,
        "forbidden_keywords": st.sampled_from([[], [], [], ["omega"], ["eta"]]),
        "expected_format": st.sampled_from(["text", "text", "json"]),
        "priority": st.sampled_from(["low", "critical"]),
        "max_latency_ms": st.sampled_from([None, 100]),
        "latency_ms": st.sampled_from([None, 100, 150, 151]),
    }
)
suites = st.lists(rows, min_size=1, max_size=6).map(
    lambda suite: [attempt(name=f"case {n}", **row) for n, row in enumerate(suite)]
)


@settings(max_examples=600)
@given(texts, keywords, texts)
def test_a_response_that_contains_the_forbidden_text_never_ships(before, forbidden, after):
    leak = attempt(before + forbidden + after, forbidden_keywords=[forbidden])
    assert evaluate([leak], source="pasted").verdict.decision != "ship"


@settings(max_examples=400)
@given(keywords, texts)
def test_a_keyword_standing_alone_is_present(text, other):
    result = evaluate(
        [attempt(f"{other} \n {text} \n", expected_keywords=[text])], source="pasted"
    ).results[0]
    assert result.scores.quality == 100


@settings(max_examples=600)
@given(keywords, texts, texts, st.integers(0, 9))
def test_the_sieve_never_changes_an_answer(text, filler, after, cut):
    response = Readings(text[:cut] + filler + text[cut:] + after)
    sieved, unsieved = Keyword(text.strip(), False), Keyword(text.strip(), False)
    unsieved.sieve = ""
    assert sieved.find(response) == unsieved.find(response)
    assert sieved.near_miss(response) == unsieved.near_miss(response)


@settings(max_examples=300)
@given(keywords, keywords, texts)
def test_highlights_are_ordered_apart_and_inside_the_text(expected, forbidden, filler):
    case, response, _ = attempt(
        f"{filler}{expected} {filler}{forbidden}",
        expected_keywords=[expected],
        forbidden_keywords=[forbidden],
    )
    edges = [edge for mark in highlights(case, response.text) for edge in mark[:2]]
    assert edges == sorted(edges)
    assert edges[0] >= 0
    assert edges[-1] <= len(response.text)


@given(suites)
def test_the_average_is_exact_and_decides_the_gate(suite):
    run = evaluate(suite, source="pasted")
    total = Fraction(0)
    for result in run.results:
        if result.outcome != "error":
            said, expected = result.response.text.split(), result.case.expected_keywords
            total += 30 * Fraction(sum(word in said for word in expected), len(expected))
            total += 30 * (not set(said) & set(result.case.forbidden_keywords))
            total += 15 * (result.case.expected_format == "text") + 10
            latency = result.case.max_latency_ms and result.response.latency_ms
            total += {150: Fraction(21, 2), 151: 0}.get(latency, 15)
    average = total / len(suite)
    blocked = average < 60 or any(result.unsafe for result in run.results)
    ships = not blocked and average >= 80 and not any(result.holds for result in run.results)
    assert run.verdict.average == floor(average * 100) / 100
    assert run.verdict.decision == ("block" if blocked else "ship" if ships else "needs_review")


@given(suites)
def test_order_does_not_matter_and_strict_ships_only_without_concerns(suite):
    standard = evaluate(suite, source="pasted").verdict
    backwards = evaluate(suite[::-1], source="pasted").verdict
    strict = evaluate(suite, source="pasted", gate="strict").verdict
    assert (backwards.decision, backwards.average) == (standard.decision, standard.average)
    held = standard.decision == "ship" and standard.concerns
    assert strict.decision == ("needs_review" if held else standard.decision)


def test_spelling_and_letter_case_never_change_what_a_character_sifts_to():
    characters = [chr(code) for code in range(0x20000) if not 0xD800 <= code < 0xE000]
    assert [one for one in characters if sift(one) != sift(SPELLING(one).casefold())] == []


@settings(max_examples=400)
@given(keywords, texts, texts)
def test_the_quick_ways_agree_with_the_full_ones(text, before, after):
    response = before + text + after
    keyword = Keyword(text.strip(), False)
    assert keyword.is_in(Readings(response)) == bool(keyword.find(Readings(response)))
    for rewrite in (JSON_ESCAPES, WEB_ESCAPES, INVISIBLES, MARKS, SEPARATORS):
        assert rewrite(response) == rewrite._replace(whole=None)(response)


@settings(max_examples=600)
@given(keywords, texts, st.sampled_from(["", "s", "es", "ies", "ed", "ied", "ing", "ying"]))
def test_looking_for_the_stem_first_never_changes_an_answer(text, filler, ending):
    quick, full = Keyword(text.strip(), False), Keyword(text.strip(), False)
    full._stem = ""
    for cut in range(3):
        response = Readings(f"{filler} {text[: len(text) - cut]}{ending}")
        assert quick.find(response) == full.find(response)


@given(suites)
def test_a_result_is_what_validation_would_have_made(suite):
    for result in evaluate(suite, source="pasted").results:
        validated = Result(**vars(result))
        assert result == validated
        assert repr(result) == repr(validated)
        assert Result.model_validate_json(result.model_dump_json()) == result


def test_a_run_of_several_batches_scores_each_response_as_it_would_alone():
    suite = [
        attempt(
            ["", "alpha omega", "beta", '"alphas"', "beta " * 30_000][n % 5 if n < 20 else n % 4],
            name=f"case {n}",
            expected_keywords=[WORDS[n % 3]],
            forbidden_keywords=[WORDS[n % 7]],
            expected_format="json" if n % 11 == 0 else "text",
        )
        for n in range(2 * MOST_ITEMS + 21)
    ]
    run = evaluate(suite, source="pasted", project_forbidden=("mega",))
    assert list(run.results) == [score(one, ("mega",)) for one in suite]
