from typing import get_args

from evalgate_core.demo.story import has_demo, load_demo, remove_demo
from evalgate_core.domain.cases import Case, Category
from evalgate_core.store.audit import list_events
from evalgate_core.store.cases import all_cases, create_case
from evalgate_core.store.prompts import list_prompts
from evalgate_core.store.runs import list_runs


def contents(session):
    return all_cases(session), list_prompts(session), list_runs(session).items


def test_the_story_reaches_all_three_decisions(session):
    load_demo(session)
    cases, prompts, runs = contents(session)
    assert (len(cases), len(prompts)) == (12, 2)
    assert {stored.case.category for stored in cases} == set(get_args(Category))
    assert [(run.prompt.label, run.verdict.decision) for run in reversed(runs)] == [
        ("v1", "needs_review"),
        ("v1", "ship"),
        ("v2", "needs_review"),
        ("v2", "block"),
    ]
    assert all(run.simulated for run in runs)


def test_loading_twice_adds_nothing(session):
    load_demo(session)
    before = contents(session), list_events(session).items
    load_demo(session)
    assert (contents(session), list_events(session).items) == before


def test_removing_keeps_the_users_own_case_of_the_same_name(session):
    own = create_case(session, Case(name="Return window", input="Mine", expected_keywords=["a"]))
    load_demo(session)
    remove_demo(session)
    assert contents(session) == ([own], [], [])
    assert not has_demo(session)
