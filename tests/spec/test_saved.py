from threading import Event

import pytest

from evalgate_core.spec_agent import background, saved
from evalgate_core.spec_agent.golden import golden_case
from evalgate_core.spec_agent.starting import answered, trace_for
from evalgate_core.store import specs
from evalgate_core.store.audit import EventFilter, list_events
from evalgate_core.store.cases import case_names
from evalgate_core.store.errors import ConflictError, NotFoundError, UnavailableError
from evalgate_core.store.runs import get_run, list_runs
from tests.support.spec_script import SETUP, agent_at, new_trace, run, script
from tests.support.store_fixtures import new_account


@pytest.fixture
def finished(endpoint):
    endpoint.script = script()
    return run(endpoint, trace_for(golden_case("dog-walking"), SETUP))


def actions(session, entity="spec"):
    return [event.action for event in list_events(session, EventFilter(entities=[entity])).items]


def wait_for(session, trace):
    if job := background.job_for(session, trace.id):
        job.join()
    return saved.load_trace(session, trace.id)


def test_a_run_is_saved_listed_audited_and_deleted(any_session, finished):
    saved.save_trace(any_session, finished.first(0))
    for _ in range(2):
        saved.save_trace(any_session, finished, after=finished.first(0))
    assert saved.load_trace(any_session, finished.id) == finished
    assert [each.status for each in specs.list_specs(any_session).items] == ["delivered"]
    specs.delete_spec(any_session, finished.id)
    assert actions(any_session) == ["deleted", "delivered", "created"]
    with pytest.raises(NotFoundError):
        saved.save_trace(any_session, finished, after=finished.first(3))


def test_the_second_of_two_tabs_overwrites_nothing(any_session, finished):
    waiting = finished.first(1)
    saved.save_trace(any_session, waiting)
    saved.save_trace(any_session, answered(waiting, "First."), after=waiting)
    with pytest.raises(ConflictError):
        saved.save_trace(any_session, answered(waiting, "Second."), after=waiting)
    assert saved.load_trace(any_session, waiting.id).interview[-1].text == "First."


def test_a_file_that_parted_from_the_stored_run_overwrites_nothing(session, finished):
    saved.store_trace(session, answered(finished.first(1), "Said on the page."))
    with pytest.raises(ConflictError):
        saved.store_trace(session, finished)


def test_another_user_sees_and_changes_nothing(any_settings, any_session, finished):
    saved.save_benchmark(any_session, [finished])
    other = new_account(any_settings)
    specs.delete_spec(other, finished.id)
    assert (specs.list_specs(other).items, saved.latest_benchmark(other)) == ([], None)
    with pytest.raises(NotFoundError):
        saved.load_trace(other, finished.id)
    assert saved.load_trace(any_session, finished.id) == finished


def test_a_benchmark_saved_twice_is_one_run_and_leaves_the_registry_alone(session, finished):
    for _ in range(2):
        saved.save_benchmark(session, [finished])
    (summary,) = list_runs(session).items
    assert (summary.source, summary.prompt.text) == ("spec_agent", finished.prompts)
    assert saved.latest_benchmark(session).id == summary.id
    assert (
        get_run(session, summary.id).results[0].response.text == finished.delivered.scorecard.text
    )
    assert (actions(session, "benchmark"), case_names(session)) == (["created"], {})


def test_the_list_is_paged_newest_first(session):
    traces = [new_trace() for _ in range(3)]
    for trace in traces:
        saved.save_trace(session, trace)
    first = specs.list_specs(session, limit=2)
    listed = first.items + specs.list_specs(session, after=first.next).items
    assert [each.id for each in listed] == [trace.id for trace in reversed(traces)]


def test_a_stopped_job_keeps_the_step_under_way_and_starts_no_other(session, endpoint):
    asked, release, writer = Event(), Event(), script()
    endpoint.script = lambda request: (asked.set(), release.wait(50), writer(request))[-1]
    saved.save_trace(session, trace := new_trace())
    for _ in range(2):
        background.start(session, agent_at(endpoint), trace)
    asked.wait(50)
    background.job_for(session, trace.id).stopping.set()
    release.set()
    assert (len(wait_for(session, trace).steps), len(endpoint.requests)) == (1, 1)


def test_a_step_that_could_not_be_saved_is_not_paid_for_again(session, endpoint, monkeypatch):
    def unreachable(*arguments):
        raise UnavailableError("The database is away.")

    endpoint.script = script()
    saved.save_trace(session, trace := new_trace())
    with monkeypatch.context() as patch:
        patch.setattr(specs, "save_spec", unreachable)
        background.start(session, agent_at(endpoint), trace)
        assert wait_for(session, trace) == trace
    assert background.job_for(session, trace.id).problem == "The database is away."
    background.start(session, agent_at(endpoint), trace)
    assert wait_for(session, trace).delivered
    assert len(endpoint.requests) == 9
