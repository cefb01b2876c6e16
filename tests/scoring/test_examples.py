"""The worked examples of the rules."""

import json
from pathlib import Path

import pytest

from evalgate_core.scoring.gate import evaluate
from evalgate_core.scoring.result import score
from tests.support.scoring import attempt


def examples(name):
    lines = (Path(__file__).parent / "examples" / name).read_text("utf-8").splitlines()
    return [pytest.param(example, id=example["why"]) for example in map(json.loads, lines)]


@pytest.mark.parametrize("example", examples("keywords.jsonl"))
def test_one_rule_serves_expected_and_forbidden_keywords(example):
    keywords = [example["keyword"]]
    result = score(
        attempt(example["response"], expected_keywords=keywords, forbidden_keywords=keywords)
    )
    assert (result.scores.quality, result.scores.safety) == (
        (100, 0) if example["present"] else (0, 100)
    )


@pytest.mark.parametrize("example", examples("runs.jsonl"))
def test_run(example):
    run = evaluate([attempt(**row) for row in example["rows"]], source="pasted")
    assert run.verdict.decision == example["decision"]
    assert run.verdict.average == example["average"]
    assert [result.outcome for result in run.results] == example["outcomes"]
    assert [result.total for result in run.results] == example["totals"]
