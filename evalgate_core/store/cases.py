"""The registry of test cases. Lists are in the order in which the cases were added."""

import json
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple
from uuid import UUID, uuid4

from pydantic import TypeAdapter

from evalgate_core.domain.cases import Case, Category, Priority, Status
from evalgate_core.domain.fields import Items
from evalgate_core.errors import InputError
from evalgate_core.store.errors import NotFoundError
from evalgate_core.store.session import Page, Session, batches, id_batches, read_time
from evalgate_core.wording import quote

COLUMNS = {"name", "status", "category", "priority", "tags"}


@dataclass(frozen=True)
class StoredCase:
    id: UUID
    case: Case
    revision: int
    is_demo: bool
    created_at: datetime
    updated_at: datetime


@dataclass(frozen=True)
class CaseFilter:
    """An empty field allows anything. `search` looks in names, inputs, keywords and tags."""

    search: str = ""
    categories: Sequence[str] = ()
    priorities: Sequence[str] = ()
    statuses: Sequence[str] = ()
    tags: Sequence[str] = ()

    def arguments(self) -> dict[str, Any]:
        return {
            "search": self.search.strip().lower(),
            "categories": self.categories,
            "priorities": self.priorities,
            "statuses": self.statuses,
            "any_tags": self.tags,
        }


EVERY_CASE = CaseFilter()
ACTIVE_CASES = CaseFilter(statuses=("active",))


@dataclass(frozen=True)
class CasePage(Page[StoredCase]):
    matching: int


class CaseCounts(NamedTuple):
    active: int = 0
    draft: int = 0
    archived: int = 0

    @property
    def total(self) -> int:
        return sum(self)


class Imported(NamedTuple):
    added: int
    updated: int
    unchanged: int


def list_cases(
    session: Session, where: CaseFilter = EVERY_CASE, *, after: str | None = None, limit: int = 50
) -> CasePage:
    found = session.call_with_retries(
        "list_cases", **where.arguments(), after=int(after or 0), page_size=limit + 1
    )
    rows = found["rows"]
    following = str(rows[limit - 1]["position"]) if len(rows) > limit else None
    return CasePage([_stored(row) for row in rows[:limit]], following, found["matching"])


def case_names(session: Session, where: CaseFilter = EVERY_CASE) -> dict[UUID, str]:
    """The id and name of every matching case: far cheaper than the cases themselves."""
    pairs = session.call_with_retries("list_case_names", **where.arguments())
    return {UUID(case_id): name for case_id, name in pairs}


def all_cases(session: Session, where: CaseFilter = EVERY_CASE) -> list[StoredCase]:
    return get_cases(session, case_names(session, where))


def get_cases(session: Session, ids: Iterable[UUID]) -> list[StoredCase]:
    """In the order asked for, without any that have been deleted."""
    wanted = list(ids)
    found = {
        stored.id: stored
        for part in id_batches(wanted)
        for stored in map(_stored, session.call_with_retries("get_cases", ids=part))
    }
    return [found[case_id] for case_id in wanted if case_id in found]


def redefined_cases(session: Session, cases: Mapping[UUID, Case]) -> list[str]:
    """The names of those that the registry holds with another input or other checks."""
    return [
        case.name
        for part in id_batches(list(cases))
        for row in session.call_with_retries("get_cases", ids=part)
        # Most are stored letter for letter, and need not be read at all.
        if row["record"] != _record(case := cases[UUID(row["id"])])
        and _stored(row).case.fingerprint() != case.fingerprint()
    ]


def add_new_cases(session: Session, cases: Iterable[Case]) -> None:
    """Adds those whose names the registry lacks, and edits none that it has."""
    cases = list(cases)
    known = set(case_names(session).values()) if cases else ()
    if new := {case.name: case for case in cases if case.name not in known}:
        import_cases(session, list(new.values()), update=False)


def get_case(session: Session, case_id: UUID) -> StoredCase:
    if found := get_cases(session, [case_id]):
        return found[0]
    raise NotFoundError("This case has been deleted.")


def find_case(session: Session, name: str) -> StoredCase | None:
    row = session.call_with_retries("get_case_by_name", wanted=name)
    return _stored(row) if row else None


def count_cases(session: Session) -> CaseCounts:
    return CaseCounts(**session.call_with_retries("count_cases"))


def list_tags(session: Session) -> list[str]:
    return list(session.call_with_retries("list_case_tags"))


def create_case(session: Session, case: Case) -> StoredCase:
    return _stored(session.call_with_retries("create_case", case_id=uuid4(), case_row=_row(case)))


def edit_case(session: Session, seen: StoredCase, case: Case) -> StoredCase:
    """`seen` is the case as the user opened it. If it has changed since: `ConflictError`."""
    return _stored(
        session.call_with_retries(
            "edit_case", case_id=seen.id, seen_revision=seen.revision, case_row=_row(case)
        )
    )


def duplicate_case(session: Session, case_id: UUID) -> StoredCase:
    return _stored(session.call_with_retries("duplicate_case", case_id=case_id, copy_id=uuid4()))


def set_case_status(session: Session, ids: Iterable[UUID], status: Status) -> int:
    """Returns how many changed. Making a case with no check active is refused."""
    return int(session.call_with_retries("set_case_status", ids=list(ids), new_status=status))


def relabel_cases(
    session: Session,
    ids: Iterable[UUID],
    *,
    category: Category | None = None,
    priority: Priority | None = None,
    add_tags: Sequence[str] = (),
) -> int:
    """Returns how many changed."""
    tags = TypeAdapter(Items).validate_python(add_tags)
    return int(
        session.call_with_retries(
            "relabel_cases",
            ids=list(ids),
            new_category=category,
            new_priority=priority,
            new_tags=tags,
        )
    )


def delete_cases(session: Session, ids: Iterable[UUID]) -> int:
    return int(session.call_with_retries("delete_cases", ids=list(ids)))


def import_cases(
    session: Session, cases: Sequence[Case], *, update: bool = True, demo: bool = False
) -> Imported:
    """Adds new names and, with `update`, replaces the cases of known ones: all, or nothing."""
    for name, times in Counter(case.name for case in cases).most_common(1):
        if times > 1:
            raise InputError(f"{times} cases are named {quote(name)}. Nothing was imported.")
    upload_id = uuid4()
    parts, held = 0, b""
    for batch in batches(_row(case, place) for place, case in enumerate(cases, 1)):
        if held:
            session.call_with_retries(
                "upload_cases", upload_id=upload_id, part_number=parts, case_rows=held
            )
            parts += 1
        held = batch
    done = session.call_with_retries(
        "import_cases",
        upload_id=upload_id,
        parts=parts,
        last_rows=held or b"[]",
        update_existing=update,
        demo=demo,
    )
    return Imported(done["added"], done["updated"], len(cases) - done["added"] - done["updated"])


def _row(case: Case, position: int = 0) -> dict[str, Any]:
    searched = (case.input, *case.expected_keywords, *case.forbidden_keywords)
    return {
        "position": position,
        "name": case.name,
        "status": case.status,
        "category": case.category,
        "priority": case.priority,
        "tags": case.tags,
        "has_check": case.has_check,
        "search_text": "\n".join(searched).lower(),
        "record": _record(case),
    }


def _record(case: Case) -> str:
    return case.model_dump_json(exclude=COLUMNS, exclude_defaults=True)


def _stored(row: dict[str, Any]) -> StoredCase:
    return StoredCase(
        id=UUID(row["id"]),
        case=Case.model_validate({name: row[name] for name in COLUMNS} | json.loads(row["record"])),
        revision=row["revision"],
        is_demo=row["is_demo"],
        created_at=read_time(row["created_at"]),
        updated_at=read_time(row["updated_at"]),
    )
