import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from evalgate_core.analysis.agreement import confusion, measure_agreement
from evalgate_core.domain.rubrics import SCALE
from evalgate_core.errors import InputError
from evalgate_core.judge.library import read_rubric
from tests.support.judged import TONE
from tests.support.tools import evalgate, outside_data

RATING = st.sampled_from([1, 2, 5])


def agreement(file, human="human", judge="judge"):
    return evalgate("agreement", file, "--human", human, "--judge", judge, "--json", "-")


@pytest.mark.parametrize(
    ("file", "columns", "kappa"),
    [
        ("relevance.csv", ("human_median", "chatgpt"), 0.3726),
        ("relevance.csv", ("human_1", "human_2"), 0.1555),
        ("coherence.csv", ("human_median", "chatgpt"), 0.2078),
        ("coherence.csv", ("human_1", "human_2"), -0.0199),
    ],
)
def test_hanna_gives_scikit_learns_values(file, columns, kappa):
    report = json.loads(agreement(outside_data("hanna", file), *columns).stdout)
    assert (report["n"], round(report["kappa"], 4)) == (1056, kappa)
    assert report["interval"][0] < kappa < report["interval"][1]


@given(st.lists(st.tuples(RATING, RATING), min_size=20, max_size=40))
def test_kappa_is_the_textbooks_over_the_whole_scale(pairs):
    rated = [[pair] for pair in pairs]
    seen = np.array(confusion(rated, SCALE))
    weights = np.subtract.outer(SCALE, SCALE) ** 2
    chance = (weights * np.outer(seen.sum(1), seen.sum(0)) / len(pairs)).sum()
    expected = pytest.approx(1 - (weights * seen).sum() / chance) if chance else None
    assert measure_agreement(rated).kappa == expected


def test_more_dimensions_of_the_same_responses_do_not_narrow_the_interval():
    rated = [[(n % 5 + 1, n % 4 + 1)] for n in range(30)]
    repeated = measure_agreement([pairs * 5 for pairs in rated])
    assert repeated.interval == pytest.approx(measure_agreement(rated).interval)


def test_blank_rows_are_counted_and_too_few_withhold_the_figure(tmp_path):
    file = tmp_path / "ratings.csv"
    file.write_text("Human;Judge\n" + "1;2,0\n" * 19 + "3;\n;4\n")
    report = json.loads(agreement(file).stdout)
    assert (report["n"], report["left_out"], report["kappa"]) == (19, 2, None)


@pytest.mark.parametrize("rating", ["6", "3.5", "nan"])
def test_a_rating_off_the_scale_is_refused_with_its_row(tmp_path, rating):
    file = tmp_path / "ratings.csv"
    file.write_text(f"human,judge\n1,2\n3,{rating}\n")
    done = agreement(file)
    assert done.returncode == 2
    assert f"row 3: judge is “{rating}”" in done.stderr


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_rubric_file_reads_back_unchanged(tmp_path, encoding):
    rubric = TONE.model_copy(update={"description": "Chaleureux 😀"})
    file = tmp_path / "tone.json"
    file.write_text(json.dumps(rubric.model_dump(), indent="\t"), encoding)
    assert read_rubric(file) == rubric


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[1, 2]", "one object"),
        ("{broken", "not JSON or YAML"),
        ("dimensions: [{name: tone, levels: [no, yes]}]", "“tone” describes 2 levels"),
        ("passmark: 4\ndimensions: []", "passmark"),
    ],
)
def test_a_bad_rubric_file_names_its_fault(tmp_path, text, cause):
    file = tmp_path / "tone.yaml"
    file.write_text(text)
    with pytest.raises(InputError, match=cause):
        read_rubric(file)
