"""Responses that were pasted or simulated for a prompt version, kept by case id."""

import json
from collections.abc import Iterable, Mapping
from uuid import UUID

from evalgate_core.domain.responses import Response
from evalgate_core.store.session import Session, batches, id_batches


def save_drafts(session: Session, prompt_id: UUID, responses: Mapping[UUID, Response]) -> None:
    rows = (
        {"case_id": case_id, "record": response.model_dump_json(exclude_defaults=True)}
        for case_id, response in responses.items()
    )
    for batch in batches(rows):
        session.call_with_retries("save_drafts", version_id=prompt_id, draft_rows=batch)


def load_drafts(
    session: Session, prompt_id: UUID, case_ids: Iterable[UUID] | None = None
) -> dict[UUID, Response]:
    """Those of the given cases, or all of the version's."""
    wanted = list(drafted_cases(session, prompt_id) if case_ids is None else case_ids)
    return {
        UUID(row["case_id"]): Response(**json.loads(row["record"]))
        for part in id_batches(wanted)
        for row in session.call_with_retries("get_drafts", version_id=prompt_id, case_ids=part)
    }


def drafted_cases(session: Session, prompt_id: UUID) -> set[UUID]:
    return set(map(UUID, session.call_with_retries("list_drafted_cases", version_id=prompt_id)))


def clear_drafts(session: Session, prompt_id: UUID, case_ids: Iterable[UUID] | None = None) -> None:
    wanted = None if case_ids is None else list(case_ids)
    session.call_with_retries("clear_drafts", version_id=prompt_id, case_ids=wanted)
