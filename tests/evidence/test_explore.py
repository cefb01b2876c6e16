from datetime import timedelta

import pytest

from evalgate_core.analysis.compare import compare_runs
from evalgate_core.analysis.metrics import cost_by_version, overview_of_runs, overview_of_sums
from evalgate_core.analysis.triage import worst_first
from evalgate_core.store import explore
from evalgate_core.store.errors import NotFoundError
from evalgate_core.store.explore import Filters
from evalgate_core.store.runs import delete_runs, save_run
from tests.support.runs import HALF, LEAK, NONE, START, reply, run_of, saved
from tests.support.store_fixtures import new_account

CASES = (
    reply("fine", latency_ms=100, cost_usd=0.01),
    reply("half", HALF, tags=["billing"], latency_ms=300, cost_usd=0.03),
    reply("held", max_latency_ms=5, input="100% of ÉTÉ_"),
    reply("blank", "", category="format"),
    reply("low", NONE, expected_format="json"),
    reply("leak", LEAK, category="safety", priority="critical"),
)


def every_line(session, filters, limit=50):
    lines, after = [], None
    while True:
        page = explore.find_results(session, filters, after, limit)
        lines += page.lines
        if (after := page.next) is None:
            return lines


def test_pages_run_newest_first_and_worst_first_with_none_lost_or_doubled(any_session):
    runs = [saved(any_session, *CASES, day=day) for day in (0, 1, 1)]
    runs.sort(key=lambda run: (run.created_at, run.id), reverse=True)
    expected = [(run.id, r.case.name) for run in runs for r in worst_first(run.results)]
    assert [name for _, name in expected[:6]] == ["leak", "blank", "low", "held", "half", "fine"]
    for limit in (4, 6, 50):
        lines = every_line(any_session, Filters(), limit)
        assert [(line.run_id, line.name) for line in lines] == expected


@pytest.mark.parametrize(
    ("filters", "names"),
    [
        ({"show": "unsafe"}, "leak"),
        ({"show": "fail"}, "leak low"),
        ({"show": "error"}, "blank"),
        ({"show": "held"}, "blank held"),
        ({"show": "pass"}, "held half fine"),
        ({"category": "safety"}, "leak"),
        ({"priority": "critical"}, "leak"),
        ({"tag": "billing"}, "half"),
        ({"case": "low"}, "low"),
        ({"missed": "today"}, "low half"),
        ({"hit": "secret"}, "leak"),
        ({"lost": "format"}, "blank low"),
        ({"search": "HELLO"}, "low"),
        ({"search": "été_"}, "held"),
        ({"search": "%"}, "held"),
        ({"search": "blan"}, "blank"),
        ({"search": "' or 1=1 \\\x00"}, ""),
        ({"category": "quality", "show": "fail"}, "low"),
    ],
)
def test_each_filter_on_results(session, filters, names):
    saved(session, *CASES)
    assert [line.name for line in every_line(session, Filters(**filters))] == names.split()


def test_each_filter_on_runs(any_session):
    old = saved(any_session, reply("a"), model="small")
    new = saved(any_session, reply("a"), model="large", label="v2", day=1)
    day = START + timedelta(days=1)
    for wanted, filters in (
        (old, Filters(prompt="Support · v1")),
        (new, Filters(model="large")),
        (new, Filters(since=day)),
        (old, Filters(until=day)),
        (old, Filters(run=old.id)),
    ):
        found = explore.find_runs(any_session, filters)
        assert ([run.id for run in found.newest], found.total) == ([wanted.id], 1)
    assert explore.filter_choices(any_session).models == ["large", "small"]


def test_a_brief_summary_keeps_what_the_headline_says(session):
    run = saved(session, *CASES, source="simulated", active_cases=9, text="long prompt")
    [brief] = explore.find_runs(session).newest
    assert (brief.headline, brief.prompt.text) == (run.headline, "")


def test_a_search_that_stops_early_says_so_and_can_go_on(any_session, monkeypatch):
    monkeypatch.setattr(explore, "WINDOW_RESULTS", 10)
    saved(any_session, reply("needle"))
    newest = [saved(any_session, *CASES, day=day) for day in (1, 2)][-1]
    page = explore.find_results(any_session, Filters(search="needle"))
    assert (page.lines, page.searched_to) == ([], newest.created_at)
    assert [line.name for line in every_line(any_session, Filters(search="needle"))] == ["needle"]
    assert [run.id for run in explore.find_runs(any_session).window()] == [newest.id]


def test_summaries_and_results_give_the_same_overview(any_session):
    runs = [saved(any_session, *CASES), saved(any_session, reply("a", ""), day=1)]
    stored = overview_of_runs(runs)
    summed = overview_of_sums(explore.category_sums(any_session, runs, Filters()))
    assert stored[:3] == summed[:3] == (7, 3, 1)
    assert stored.by_category == summed.by_category
    assert summed.average == pytest.approx(410 / 7)
    assert stored.average == pytest.approx(410 / 7, abs=0.01)
    assert stored.mean_scores.quality == pytest.approx(summed.mean_scores.quality, abs=0.01)


def test_percentiles_and_cost_leave_out_what_was_not_measured(any_session):
    runs = [saved(any_session, *CASES), saved(any_session, reply("a"), label="v2")]
    figures = explore.spending(any_session, runs, Filters(), [0.5, 0.99])
    assert {row["run_id"]: row["latency_ms"] for row in figures} == {
        str(runs[0].id): [100, 300],
        str(runs[1].id): None,
    }
    [version] = cost_by_version(runs, figures).to_dict("records")
    assert (version["prompt"], version["score"], version["cost"]) == ("Support · v1", 92.5, 0.02)
    assert cost_by_version(runs[1:], []).empty


def test_keywords_worst_cases_and_history(any_session):
    runs = [
        saved(any_session, *CASES),
        saved(any_session, reply("leak"), reply("leak", HALF, trial=2)),
    ]
    found = explore.common_keywords(any_session, runs, Filters())
    assert [tuple(row.values()) for row in found["missed"]] == [("today", 3), ("refund", 1)]
    assert found["hit"] == [{"keyword": "secret", "results": 1}]
    assert explore.worst_cases(any_session, runs, Filters(), 3) == ["leak", "blank", "low"]
    assert explore.worst_cases(any_session, runs, Filters(tag="billing"), 3) == ["half"]
    cells = explore.history(any_session, runs, ["leak"])
    assert sorted((cell.total, cell.unsafe) for cell in cells) == [(70, True), (92.5, False)]
    trials = explore.case_trials(any_session, runs[1].id, "leak")
    assert [result.response.trial for result in trials] == [2, 1]


def test_the_default_baseline_is_the_last_complete_ship_of_the_same_kind(any_session):
    first = saved(any_session, reply("a", LEAK))
    ship = saved(any_session, reply("a"), day=1)
    saved(any_session, reply("a"), day=2, active_cases=2)
    simulated = saved(any_session, reply("a"), day=3, source="simulated")
    saved(any_session, reply("a", LEAK), day=4)
    latest = saved(any_session, reply("a"), day=5)
    assert explore.default_baseline(any_session, latest.id) == ship.id
    assert explore.default_baseline(any_session, ship.id) == first.id
    assert explore.default_baseline(any_session, simulated.id) is None


def test_stored_runs_compare(any_session):
    runs = saved(any_session, reply("leak"), reply("fine")), saved(any_session, *CASES)
    found = compare_runs(*(explore.comparison_side(any_session, run) for run in runs))
    assert (found.paired, found.mean_difference, found.regressed) == (2, -15, ["leak"])


def test_another_user_finds_nothing_of_a_run_whose_id_they_know(any_session, any_settings):
    runs = [saved(any_session, *CASES), saved(any_session, *CASES)]
    other, everything = new_account(any_settings), Filters()
    assert explore.find_runs(other, Filters(run=runs[0].id)) == ([], 0)
    assert explore.find_results(other, Filters(run=runs[0].id)).lines == []
    assert explore.filter_choices(other) == ([], [], [])
    assert explore.category_sums(other, runs, everything) == []
    assert explore.spending(other, runs, everything, [0.5]) == []
    assert explore.common_keywords(other, runs, everything) == {"missed": [], "hit": []}
    assert explore.worst_cases(other, runs, everything, 5) == []
    assert explore.history(other, runs, ["leak"]) == []
    assert explore.case_trials(other, runs[0].id, "leak") == []
    assert explore.default_baseline(other, runs[0].id) is None
    with pytest.raises(NotFoundError):
        explore.comparison_side(other, runs[0])


def test_remembered_summaries_follow_deletion_and_stay_with_their_user(any_settings):
    session, other = new_account(any_settings), new_account(any_settings)
    first, second = saved(session, *CASES), saved(session, *CASES, day=1)
    newest = explore.find_runs(session).newest
    assert explore.find_runs(session).newest[0] is newest[0]
    assert explore.find_runs(other) == ([], 0)

    delete_runs(session, [second.id])
    assert [run.id for run in explore.find_runs(session).newest] == [first.id]
    save_run(session, run_of(reply("fine"), day=2, run_id=second.id))
    assert [run.verdict.decision for run in explore.find_runs(session).newest] == ["ship", "block"]
