"""The registry of prompt versions."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any
from uuid import UUID, uuid4

from evalgate_core.domain.cases import Status
from evalgate_core.domain.prompts import Prompt
from evalgate_core.store.session import Session, read_time


@dataclass(frozen=True)
class StoredPrompt:
    id: UUID
    prompt: Prompt
    revision: int
    has_run: bool
    is_demo: bool
    created_at: datetime
    updated_at: datetime


def list_prompts(
    session: Session, *, search: str = "", statuses: Sequence[str] = ()
) -> list[StoredPrompt]:
    """Newest first."""
    rows = session.call_with_retries("list_prompts", search=search.strip(), statuses=statuses)
    return [_stored(row) for row in rows]


def get_prompt(session: Session, prompt_id: UUID) -> StoredPrompt:
    return _stored(session.call_with_retries("get_prompt", prompt_id=prompt_id))


def create_prompt(session: Session, prompt: Prompt, *, demo: bool = False) -> StoredPrompt:
    row = session.call_with_retries(
        "create_prompt", prompt_id=uuid4(), prompt_row=_row(prompt), demo=demo
    )
    return _stored(row)


def ensure_prompt(session: Session, prompt: Prompt, *, demo: bool = False) -> StoredPrompt:
    """The version with this label, added if need be. Refuses other text, or an archived one."""
    row = session.call_with_retries(
        "ensure_prompt", prompt_row=_row(prompt), demo=demo, add_missing=True
    )
    return _stored(row)


def require_usable(session: Session, prompt: Prompt) -> None:
    """Refuses what `ensure_prompt` would, and writes nothing."""
    session.call_with_retries(
        "ensure_prompt", prompt_row=_row(prompt), demo=False, add_missing=False
    )


def edit_prompt(session: Session, seen: StoredPrompt, prompt: Prompt) -> StoredPrompt:
    """New text, model or tools for a version that has run come back as a new version.

    That takes the next free label unless the user gave one.
    """
    row = session.call_with_retries(
        "edit_prompt",
        prompt_id=seen.id,
        seen_revision=seen.revision,
        prompt_row=_row(prompt),
        new_id=uuid4(),
    )
    return _stored(row)


def duplicate_prompt(session: Session, prompt_id: UUID) -> StoredPrompt:
    """A draft with the next free label."""
    row = session.call_with_retries("duplicate_prompt", prompt_id=prompt_id, copy_id=uuid4())
    return _stored(row)


def set_prompt_status(session: Session, ids: Iterable[UUID], status: Status) -> int:
    return int(session.call_with_retries("set_prompt_status", ids=list(ids), new_status=status))


def delete_prompts(session: Session, ids: Iterable[UUID]) -> int:
    """Their drafts go too. Their runs stay."""
    return int(session.call_with_retries("delete_prompts", ids=list(ids)))


def _row(prompt: Prompt) -> dict[str, Any]:
    return prompt.model_dump() | {"tools": json.dumps(prompt.tools)}


def _stored(row: dict[str, Any]) -> StoredPrompt:
    fields = {name: row[name] for name in Prompt.model_fields}
    return StoredPrompt(
        id=UUID(row["id"]),
        prompt=Prompt.model_validate(fields | {"tools": json.loads(row["tools"])}),
        revision=row["revision"],
        has_run=row["has_run"],
        is_demo=row["is_demo"],
        created_at=read_time(row["created_at"]),
        updated_at=read_time(row["updated_at"]),
    )
