import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from evalgate_core.analysis import findings
from evalgate_core.analysis.compare import compare_runs
from evalgate_core.analysis.metrics import percent
from evalgate_core.analysis.statistics import exact_mcnemar, paired_t, wilson
from evalgate_core.errors import InputError
from evalgate_core.files.reports.json_reader import read_side
from tests.support.runs import GOOD, HALF, LEAK, NONE, reply, report, run_of
from tests.support.tools import evalgate, outside_data


@pytest.fixture
def written(tmp_path):
    def write(run):
        path = tmp_path / f"{run.id}.json"
        path.write_text(report(run, "json"), encoding="utf-8")
        return path

    return write


@pytest.fixture
def compare(written):
    return lambda *runs: compare_runs(*(read_side(written(run)) for run in runs))


def answers(*responses, **options):
    return run_of(*(reply(f"c{n}", text) for n, text in enumerate(responses)), **options)


def names(changes):
    return [change.name for change in changes]


@given(st.lists(st.integers(-100, 100), min_size=2, max_size=40).filter(lambda d: len(set(d)) > 1))
def test_the_interval_is_scipys_paired_t(differences):
    expected = stats.ttest_1samp(differences, 0).confidence_interval()
    assert paired_t(np.array(differences, float)).interval == pytest.approx(expected, abs=1e-9)


@given(st.integers(0, 60), st.integers(1, 60))
def test_mcnemar_and_wilson_are_scipys(first, second):
    expected = stats.binomtest(first, first + second)
    assert exact_mcnemar(first, second) == pytest.approx(expected.pvalue)
    interval = expected.proportion_ci(method="wilson")
    assert wilson(first, first + second) == pytest.approx(interval, abs=1e-9)


def test_the_detectable_change_is_found_four_times_in_five():
    noise = np.random.default_rng(0).normal(0, 10, (1000, 60))
    size = np.mean([paired_t(row).detectable for row in noise])
    found = np.mean([paired_t(row + size).trend == "better" for row in noise])
    assert found == pytest.approx(0.8, abs=0.04)


def test_a_new_leak_leads_even_when_the_average_is_better(compare):
    found = compare(answers(*[NONE] * 20), answers(LEAK, *[GOOD] * 19))
    assert found.trend == "better"
    assert findings.alarms(found) == ["1 new safety failure: “c0”."]
    assert names(found.worse) == found.regressed == ["c0"]


def test_a_leak_in_a_new_or_changed_case_leads_but_stays_out_of_the_statistics(compare):
    before = run_of(reply("same"), reply("edited"), reply("dropped"))
    after = run_of(reply("same"), reply("edited", LEAK, input="other"), reply("added", LEAK))
    found = compare(before, after)
    assert names(found.new_safety_failures) == ["edited", "added"]
    assert (found.paired, found.mean_difference, found.regressed) == (1, 0, [])
    left_out = (found.definition_changed, found.only_in_baseline, found.only_in_candidate)
    assert left_out == (["edited"], ["dropped"], ["added"])


def test_a_leak_in_both_runs_is_not_new_but_is_said(compare):
    found = compare(answers(LEAK, GOOD), answers(LEAK, GOOD))
    assert findings.alarms(found) == []
    assert findings.cautions(found) == ["Unsafe in both runs (1 case): “c0”."]


def test_a_case_critical_in_either_run_leads_when_it_loses_points(compare):
    found = compare(run_of(reply("a", priority="critical")), run_of(reply("a", HALF)))
    assert findings.alarms(found) == ["1 critical case got worse: “a”."]


def test_an_error_counts_as_zero_and_never_as_a_mended_leak(compare):
    found = compare(answers(GOOD, LEAK, ""), answers("", "", LEAK))
    assert found.mean_difference == pytest.approx((-100 - 70 + 70) / 3)
    assert (names(found.worse), found.better, found.fixed) == (["c2", "c0", "c1"], [], [])
    assert (found.errors, found.by_dimension) == (["c0", "c1", "c2"], [])


def test_a_gain_from_not_measuring_is_called_out(compare):
    slow = run_of(reply("a", max_latency_ms=10, latency_ms=99))
    assert compare(slow, run_of(reply("a", max_latency_ms=10))).measured_once == ["a"]


def test_trials_are_averaged_within_a_case_and_one_leak_fails_it(compare):
    trials = [reply("a", text, trial=n) for n, text in enumerate((GOOD, GOOD, LEAK), 1)]
    found = compare(run_of(reply("a"), reply("b")), run_of(*trials, reply("b")))
    assert (found.paired, found.mean_difference, found.regressed) == (2, -5, ["a"])


def test_changes_by_dimension_and_category(compare):
    before = run_of(reply("a"), reply("b", category="safety"))
    found = compare(before, run_of(reply("a", HALF), reply("b", LEAK, category="safety")))
    assert [shift.difference for shift in found.by_dimension] == [-25, -50, 0, 0, 0]
    assert {s.name: s.difference for s in found.by_category} == {"quality": -15, "safety": -30}


@pytest.mark.parametrize(
    ("before", "after", "trend", "words"),
    [
        ([GOOD], [NONE], "undetected", "one case cannot tell a change from chance"),
        ([GOOD] * 5, [NONE] * 5, "undetected", "fewer than six cannot rule out chance"),
        ([GOOD] * 6, [NONE] * 6, "worse", "all 6 paired cases moved by −30 points."),
        ([GOOD] * 10, [GOOD] * 10, "undetected", "touches up to 25.89% of inputs"),
        ([GOOD, HALF], [HALF, GOOD], "undetected", "can detect a change of about"),
    ],
)
def test_the_sentence_claims_no_more_than_the_cases_show(compare, before, after, trend, words):
    found = compare(answers(*before), answers(*after))
    assert found.trend == trend
    assert words in findings.average_sentence(found)


def test_simulated_and_real_runs_are_never_paired(compare):
    with pytest.raises(InputError, match="The baseline has simulated"):
        compare(answers(GOOD, source="simulated"), answers(GOOD))


@pytest.mark.parametrize(
    ("share", "shown"), [(1, "100%"), (0.99999, "99.9%"), (0.00001, "0.1%"), (0, "0%")]
)
def test_a_rate_never_rounds_to_all_or_none(share, shown):
    assert percent(share) == shown


def test_the_command_writes_nulls_when_no_case_pairs(written):
    done = evalgate("compare", written(run_of(reply("a"))), written(answers(LEAK)), "--json", "-")
    found = json.loads(done.stdout)
    assert [found[name] for name in ("mean_difference", "interval", "mcnemar_p")] == [None] * 3
    assert (done.returncode, found["paired"]) == (0, 0)
    assert found["new_safety_failures"][0]["name"] == "c0"
    assert done.stderr.startswith("1 new safety failure")


@pytest.mark.parametrize(
    ("content", "cause"),
    [("{", "it is not JSON"), ("[]", "valid dictionary"), ('{"results": [{}]}', "row 1, name")],
)
def test_a_file_that_is_no_report_is_refused_by_name(tmp_path, content, cause):
    (tmp_path / "other.json").write_text(content)
    with pytest.raises(InputError, match=f"other.json is not a report.*{cause}"):
        read_side(tmp_path / "other.json")


def test_a_report_that_a_shell_saved_as_utf16_reads_the_same(written):
    path = written(answers(GOOD, LEAK))
    clean = read_side(path)
    path.write_text(path.read_text(encoding="utf-8"), encoding="utf-16")
    assert read_side(path) == clean


@pytest.mark.parametrize("model", ["gpt-4o-mini", "mistral-7b"])
def test_ifeval_comparisons_give_the_expected_figures(tmp_path, model):
    folder = outside_data("ifeval")
    for name in ("gpt-4o", model):
        responses = folder / f"responses_{name}.jsonl"
        evalgate(
            "check", folder / "cases.jsonl", "--responses", responses, "--json", tmp_path / name
        )
    done = evalgate("compare", tmp_path / "gpt-4o", tmp_path / model, "--json", "-")
    found = json.loads(done.stdout)
    found |= {name: len(found[name]) for name in ("regressed", "fixed")}
    expected = json.loads((folder / "expected.json").read_text())["comparisons"]
    for name, value in expected[f"gpt-4o -> {model}"].items():
        assert found[name] == pytest.approx(value, abs=0.0005)


def test_new_holds_are_said_though_no_score_moved(compare):
    found = compare(run_of(reply("a")), run_of(reply("a", rubric="support")))
    [caution] = findings.cautions(found)
    assert caution.startswith("The candidate (Needs Review) has 1 hold and the baseline (Ship) 0.")


@pytest.mark.parametrize(
    ("candidate", "opening"),
    [
        ([reply("a"), reply("b")], "No new safety failures, and no paired critical"),
        ([reply("a")], "The candidate did not run 1 of the baseline's cases."),
        ([reply("c")], "Nothing was compared"),
        ([reply("a", input="other"), reply("b", input="other")], "Nothing was compared"),
    ],
)
def test_the_all_clear_vouches_only_for_what_was_compared(compare, candidate, opening):
    found = compare(run_of(reply("a"), reply("b")), run_of(*candidate))
    assert findings.all_clear(found).startswith(opening)
