import pytest

from evalgate_core.errors import InputError
from evalgate_core.store import audit, cases, projects
from evalgate_core.store import session as sessions
from evalgate_core.store.cases import CaseFilter
from evalgate_core.store.errors import ConflictError, NotFoundError
from tests.store.examples import AWKWARD, case, events, many_cases


def names(session, **where):
    return list(cases.case_names(session, CaseFilter(**where)).values())


def test_every_field_comes_back_as_it_was_saved(any_session):
    rich = case(
        AWKWARD,
        input=AWKWARD + "\x00 \ud800 \\u0000",
        tags=[AWKWARD, "NULL", "{a,b}"],
        max_cost_usd=1e-7,
        expected_tools=[{"name": "pay", "arguments": {"z": 1e22, "a": 2**70, "1": 1.0}}],
        json_schema={"type": "object"},
        vars={"long": 1, "a": None},
    )
    stored = cases.get_case(any_session, cases.create_case(any_session, rich).id)
    assert stored.case.model_dump_json() == rich.model_dump_json()
    assert stored.created_at.tzinfo
    assert names(any_session, tags=[AWKWARD.strip()]) == [rich.name]
    assert cases.find_case(any_session, rich.name) == stored


def test_a_name_is_unique_in_a_project(any_session):
    cases.create_case(any_session, case("Refund"))
    other = cases.create_case(any_session, case("Other"))
    with pytest.raises(InputError, match="“Refund” already exists"):
        cases.create_case(any_session, case("Refund"))
    with pytest.raises(InputError, match="“Refund” already exists"):
        cases.edit_case(any_session, other, case("Refund"))


def test_the_later_of_two_tabs_is_told_and_overwrites_nothing(any_session):
    seen = cases.create_case(any_session, case())
    cases.edit_case(any_session, seen, case(priority="high"))
    with pytest.raises(ConflictError, match="changed elsewhere"):
        cases.edit_case(any_session, seen, case(input="From the second tab"))
    assert cases.get_case(any_session, seen.id).case == case(priority="high")
    assert audit.list_events(any_session).items[0].details == {"fields": ["priority"]}


def test_the_same_edit_sent_twice_is_no_conflict(any_session):
    seen = cases.create_case(any_session, case())
    first, second = (cases.edit_case(any_session, seen, case(priority="low")) for _ in range(2))
    assert first == second


def test_editing_a_deleted_case_says_so(any_session):
    seen = cases.create_case(any_session, case())
    cases.delete_cases(any_session, [seen.id])
    with pytest.raises(NotFoundError, match="deleted"):
        cases.edit_case(any_session, seen, case(priority="low"))


def test_copies_get_free_names_within_the_length_limit(any_session):
    original = cases.create_case(any_session, case("n" * 200))
    copies = [cases.duplicate_case(any_session, original.id).case for _ in range(2)]
    assert [copy.name.lstrip("n") for copy in copies] == [" (copy)", " (copy 2)"]
    assert copies[0].fingerprint() == original.case.fingerprint()


def test_search_and_filters(any_session):
    cases.import_cases(
        any_session,
        [
            case("Émile", category="safety", tags=["EU"]),
            case("Discount", input="Is it 100% off?", priority="critical"),
            case("Old", status="archived", forbidden_keywords=["Voucher"], tags=["us", "EU"]),
        ],
    )
    assert names(any_session, search="éMILE") == ["Émile"]
    assert names(any_session, search="%") == ["Discount"]
    assert names(any_session, search="voucher") == ["Old"]
    assert names(any_session, search="\x00") == []
    assert names(any_session, categories=["safety"]) == ["Émile"]
    assert names(any_session, priorities=["critical", "low"]) == ["Discount"]
    assert names(any_session, tags=["EU"], statuses=["active"]) == ["Émile"]
    assert cases.list_tags(any_session) == ["EU", "us"]
    assert cases.count_cases(any_session) == (2, 0, 1)


def test_pages_cover_every_case_once_in_the_order_of_the_file(any_session):
    cases.import_cases(any_session, many_cases(12))
    first = cases.list_cases(any_session, limit=6)
    second = cases.list_cases(any_session, after=first.next, limit=6)
    assert [stored.case for stored in first.items + second.items] == many_cases(12)
    assert (second.matching, second.next) == (12, None)


def test_more_than_a_thousand_cases_come_back_whole(any_session):
    cases.import_cases(any_session, many_cases(2100))
    assert [stored.case for stored in cases.all_cases(any_session)] == many_cases(2100)


def test_each_bulk_action_is_one_event(any_session):
    cases.import_cases(any_session, many_cases(3))
    ids = cases.case_names(any_session)
    assert cases.set_case_status(any_session, ids, "archived") == 3
    assert cases.set_case_status(any_session, ids, "archived") == 0
    assert cases.set_case_status(any_session, ids, "active") == 3
    assert cases.relabel_cases(any_session, ids, priority="high", add_tags=["new"]) == 3
    assert cases.relabel_cases(any_session, ids, add_tags=["new"]) == 0
    assert names(any_session, priorities=["high"], tags=["new"]) == list(ids.values())
    assert cases.delete_cases(any_session, ids) == 3
    actions = ["imported", "archived", "restored", "changed", "deleted"]
    assert events(any_session) == [("case", action, "3 cases") for action in actions]


def test_a_case_with_no_check_cannot_be_made_active_in_bulk(any_session):
    drafts = [case("Fine", status="draft"), case("Empty", status="draft", expected_keywords=[])]
    cases.import_cases(any_session, drafts)
    with pytest.raises(InputError, match="“Empty” has no check"):
        cases.set_case_status(any_session, cases.case_names(any_session), "active")
    assert cases.count_cases(any_session).active == 0


def test_import_adds_and_updates_by_name_and_twice_adds_nothing(any_session):
    cases.import_cases(any_session, [case("Same"), case("Changed")])
    file = [case("Same"), case("Changed", tags=["t"]), case("New")]
    assert cases.import_cases(any_session, file) == (1, 1, 1)
    assert cases.import_cases(any_session, file) == (0, 0, 3)
    assert [stored.case for stored in cases.all_cases(any_session)] == file
    assert len(events(any_session)) == 2


def test_an_import_in_parts_shows_nothing_until_its_last(any_session, monkeypatch):
    monkeypatch.setattr(sessions, "BATCH_BYTES", 500)
    send, seen = any_session._send, []

    def watch(function, arguments):
        answer = send(function, arguments)
        if function == "upload_cases":
            seen.append(cases.count_cases(any_session).total)
        return answer

    monkeypatch.setattr(any_session, "_send", watch)
    assert cases.import_cases(any_session, many_cases(10)).added == 10
    assert set(seen) == {0}
    assert [stored.case for stored in cases.all_cases(any_session)] == many_cases(10)


def test_an_import_that_repeats_a_name_is_refused(any_session):
    with pytest.raises(InputError, match="2 cases are named “Refund”"):
        cases.import_cases(any_session, [case(), case("Other"), case()])
    assert names(any_session) == []


def test_project_keywords_are_not_overwritten_unseen(any_session):
    projects.set_forbidden_keywords(any_session, [" secret ", AWKWARD], seen=())
    with pytest.raises(ConflictError):
        projects.set_forbidden_keywords(any_session, ["other"], seen=())
    assert projects.get_project(any_session).forbidden_keywords == ("secret", AWKWARD.strip())
    with pytest.raises(InputError, match="limit of 500"):
        projects.set_forbidden_keywords(any_session, [str(number) for number in range(501)])


def test_audit_filters_and_pages(any_session):
    for name in ("One", "Two", "Three"):
        cases.create_case(any_session, case(name))
    projects.rename_project(any_session, "Support bot")
    first = audit.list_events(any_session, limit=3)
    second = audit.list_events(any_session, after=first.next, limit=3)
    found = first.items + second.items
    assert [event.subject for event in found] == ["Support bot", "Three", "Two", "One"]

    def subjects(**where):
        page = audit.list_events(any_session, audit.EventFilter(**where))
        return [event.subject for event in page.items]

    assert subjects(entities=["project"]) == subjects(actions=["changed"]) == ["Support bot"]
    assert subjects(search="tWo") == ["Two"]
    assert subjects(since=found[2].created_at, until=found[0].created_at) == ["Three", "Two"]
    assert audit.event_kinds(any_session) == (["case", "project"], ["changed", "created"])
