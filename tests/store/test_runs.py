from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import pytest

from evalgate_core.errors import InputError
from evalgate_core.store import audit, cases, projects, prompts, runs
from evalgate_core.store import session as sessions
from evalgate_core.store.errors import NotFoundError
from tests.store.examples import AWKWARD, PROMPT, case, events, many_cases, run_of, save_unfinished


@pytest.fixture
def small_parts(monkeypatch):
    monkeypatch.setattr(sessions, "BATCH_BYTES", 2000)


@pytest.mark.parametrize(
    "text", [AWKWARD + "\x00\ud800", "", "x" * 2**20], ids=["odd", "none", "1MB"]
)
def test_a_run_comes_back_equal(any_session, text):
    run = run_of([case(AWKWARD, forbidden_keywords=['"quoted"'], tags=[AWKWARD]), case()], text)
    runs.save_run(any_session, run)
    assert runs.get_run(any_session, run.id).model_dump_json() == run.model_dump_json()


@pytest.mark.parametrize("escape", [r"\u0000", r"\ud800"])
def test_an_escape_that_postgres_rejects_does_not_sink_a_run_when_a_reason_quotes_it(
    any_session, escape
):
    closed = case(
        json_schema={"additionalProperties": False, "properties": {}}, priority="critical"
    )
    for text in ('{"%s": 1}', '{"%s": 1, "%s": 2}'):
        runs.save_checked_run(any_session, run := run_of([closed], text.replace("%s", escape)))
        assert runs.get_run(any_session, run.id).tally == run.tally


def test_a_run_of_many_pages_keeps_its_order(any_session):
    run = run_of(many_cases(2100, size=600))
    runs.save_run(any_session, run)
    assert runs.get_run(any_session, run.id) == run


def test_a_double_click_saves_once(any_session, small_parts):
    run = run_of(many_cases(30))
    with ThreadPoolExecutor(3) as clicks:
        list(clicks.map(lambda _: runs.save_run(any_session, run), range(3)))
    runs.save_run(any_session, run)
    assert runs.get_run(any_session, run.id) == run
    assert events(any_session) == [("run", "decided", "Support · v1")]


def test_an_unfinished_run_is_invisible_and_can_be_saved_again(any_session, small_parts):
    run = run_of(many_cases(10))
    save_unfinished(any_session, run)
    assert runs.list_runs(any_session).items == events(any_session) == []
    with pytest.raises(NotFoundError):
        runs.get_results(any_session, run.id, 0, 10)
    runs.save_run(any_session, run)
    assert runs.get_run(any_session, run.id) == run


def test_a_second_attempt_with_other_responses_keeps_none_of_the_first(any_session):
    first = run_of(text="yes, the first")
    save_unfinished(any_session, first)
    second = run_of(text="no").model_copy(update={"id": first.id})
    runs.save_run(any_session, second)
    assert runs.get_run(any_session, first.id) == second


def test_an_abandoned_save_is_swept_up_a_day_later(session):
    abandoned = run_of()
    save_unfinished(session, abandoned)
    with session.server.transaction() as owner:
        backdate = "update evalgate.runs set received_at = now() - interval '25h' where id = %s"
        owner.execute(backdate, [abandoned.id])
    runs.save_run(session, run_of())
    with session.server.transaction() as owner:
        left = owner.execute("select from evalgate.results where run_id = %s", [abandoned.id])
        assert left.rowcount == 0


def test_a_run_that_lacks_results_cannot_be_finished(any_session):
    run = run_of()
    any_session.call("begin_run", run_row=runs._run_row(run) | {"is_demo": False})
    with pytest.raises(InputError, match="did not arrive"):
        any_session.call("finish_run", target=run.id)


def test_history_outlives_its_prompt_and_cases(any_session):
    run = run_of()
    runs.save_checked_run(any_session, run)
    runs.save_run(any_session, run_of(text="no").model_copy(update={"id": run.id}))
    cases.delete_cases(any_session, cases.case_names(any_session))
    prompts.delete_prompts(any_session, [runs.get_prompt_id(any_session, run.id)])
    assert runs.get_run(any_session, run.id) == run
    assert runs.get_prompt_id(any_session, run.id) is None


def test_a_version_rewritten_during_a_run_is_not_said_to_have_run(any_session):
    version = prompts.create_prompt(any_session, PROMPT.model_copy(update={"text": "Rewritten"}))
    runs.save_run(any_session, run := run_of(), version.id)
    assert runs.get_prompt_id(any_session, run.id) is None


def test_runs_list_by_their_own_time_and_delete_whole(any_session):
    made = [
        run_of().model_copy(update={"created_at": datetime(2024, 1, day, tzinfo=UTC)})
        for day in (2, 3, 1)
    ]
    for run in made:
        runs.save_run(any_session, run)
    first = runs.list_runs(any_session, limit=2)
    second = runs.list_runs(any_session, after=first.next, limit=2)
    assert [run.created_at.day for run in first.items + second.items] == [3, 2, 1]
    assert runs.delete_runs(any_session, [made[0].id]) == 1
    assert events(any_session)[-1] == ("run", "deleted", "Support · v1")
    assert audit.list_events(any_session).items[0].details["decision"] == made[0].verdict.decision
    with pytest.raises(NotFoundError):
        runs.get_run(any_session, made[0].id)


def test_a_checked_run_adds_what_the_registry_lacks_and_edits_nothing(any_session):
    mine = cases.create_case(any_session, case("Known", priority="critical"))
    for model in ("small", "big"):
        prompt = PROMPT.model_copy(update={"model": model})
        runs.save_checked_run(any_session, run_of([case("Known"), case("New")], prompt=prompt))
    assert [stored.case for stored in cases.all_cases(any_session)] == [mine.case, case("New")]
    assert [stored.prompt for stored in prompts.list_prompts(any_session)] == [PROMPT]
    assert [run.prompt.model for run in runs.list_runs(any_session).items] == ["big", "small"]


def test_a_known_label_with_other_text_is_refused_before_anything_is_written(any_session):
    prompts.create_prompt(any_session, PROMPT.model_copy(update={"text": "Other"}))
    with pytest.raises(InputError, match=r"other text.*“v2”"):
        prompts.require_usable(any_session, PROMPT)
    with pytest.raises(InputError, match="other text"):
        runs.save_checked_run(any_session, run_of())
    assert len(events(any_session)) == 1


def test_removing_the_demo_keeps_what_the_user_made(any_session):
    cases.create_case(any_session, case("Mine"))
    story = [case("Mine"), case("A"), case("B")]
    cases.import_cases(any_session, story, update=False, demo=True)
    edited = cases.edit_case(any_session, cases.find_case(any_session, "B"), case("B", tags=["x"]))
    version = prompts.ensure_prompt(any_session, PROMPT, demo=True)
    runs.save_run(any_session, run_of(story), version.id, demo=True)
    runs.save_run(any_session, own := run_of(story), version.id)
    assert projects.remove_demo_rows(any_session) == (1, 1, 1)
    assert projects.count_demo_rows(any_session) == (0, 0, 0)
    assert [stored.case for stored in cases.all_cases(any_session)] == [case("Mine"), edited.case]
    assert runs.get_run(any_session, own.id) == own
