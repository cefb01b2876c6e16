import pytest

from evalgate_core.domain.responses import Response
from evalgate_core.errors import InputError
from evalgate_core.store import cases, drafts, prompts, runs
from evalgate_core.store.errors import ConflictError
from tests.store.examples import AWKWARD, PROMPT, case, events, run_of


def changed(**fields):
    return PROMPT.model_copy(update=fields)


@pytest.fixture
def version(any_session):
    return prompts.create_prompt(any_session, PROMPT)


def test_a_version_that_has_not_run_is_edited_in_place(any_session, version):
    wanted = changed(text=AWKWARD, tools=({"name": "pay", "z": 1.0, "a": {}},))
    edited = prompts.edit_prompt(any_session, version, wanted)
    assert (edited.id, edited.prompt.model_dump_json()) == (version.id, wanted.model_dump_json())
    with pytest.raises(ConflictError):
        prompts.edit_prompt(any_session, version, changed(text="From a second tab"))


@pytest.mark.parametrize("edit", [{"text": "Be brief."}, {"model": "big"}, {"tools": ({"a": 1},)}])
def test_editing_a_version_that_has_run_saves_a_new_one_without_drafts(any_session, version, edit):
    case_id = cases.create_case(any_session, case()).id
    drafts.save_drafts(any_session, version.id, {case_id: Response(text="pasted")})
    runs.save_run(any_session, run_of(), version.id)
    new = prompts.edit_prompt(any_session, version, changed(**edit))
    assert (new.prompt, new.has_run) == (changed(**edit, label="v2"), False)
    assert prompts.get_prompt(any_session, version.id).prompt == PROMPT
    assert drafts.load_drafts(any_session, version.id) == {case_id: Response(text="pasted")}
    assert drafts.load_drafts(any_session, new.id) == {}


def test_a_version_that_has_run_can_still_be_renamed(any_session, version):
    runs.save_run(any_session, run_of(), version.id)
    assert prompts.edit_prompt(any_session, version, changed(name="Help")).id == version.id


@pytest.mark.parametrize(("label", "following"), [("v9", "v10"), ("beta", "beta-2"), ("7", "8")])
def test_a_copy_is_a_draft_with_the_next_label(any_session, label, following):
    original = prompts.create_prompt(any_session, changed(label=label))
    copy = prompts.duplicate_prompt(any_session, original.id)
    assert copy.prompt == changed(label=following, status="draft")


def test_a_label_is_unique_within_a_name(any_session, version):
    with pytest.raises(InputError, match="already has a version labelled “v1”"):
        prompts.create_prompt(any_session, changed(text="Other"))


def test_an_archived_version_cannot_run_until_it_is_restored(any_session, version):
    prompts.set_prompt_status(any_session, [version.id], "archived")
    assert prompts.list_prompts(any_session, statuses=["active"]) == []
    with pytest.raises(InputError, match="is archived"):
        runs.save_run(any_session, run_of(), version.id)
    prompts.set_prompt_status(any_session, [version.id], "active")
    runs.save_run(any_session, run_of(), version.id)
    assert [action for _, action, _ in events(any_session)] == [
        "created",
        "archived",
        "restored",
        "decided",
    ]


def test_drafts_belong_to_a_version_and_a_case(any_session, version):
    other = prompts.duplicate_prompt(any_session, version.id)
    one, two, gone = (cases.create_case(any_session, case(name)).id for name in "abc")
    cases.delete_cases(any_session, [gone])
    pasted = {
        one: Response(text=AWKWARD + "\x00\ud800", latency_ms=0),
        two: Response(text="x" * 2**20),
    }
    drafts.save_drafts(any_session, version.id, {one: Response(text="first try")})
    drafts.save_drafts(any_session, version.id, pasted | {gone: Response(text="late")})
    assert drafts.load_drafts(any_session, version.id) == pasted
    assert drafts.load_drafts(any_session, version.id, [one]) == {one: pasted[one]}
    assert drafts.load_drafts(any_session, other.id) == {}
    drafts.clear_drafts(any_session, version.id, [two])
    assert drafts.drafted_cases(any_session, version.id) == {one}
    drafts.clear_drafts(any_session, version.id)
    assert drafts.drafted_cases(any_session, version.id) == set()
