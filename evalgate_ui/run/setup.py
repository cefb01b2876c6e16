"""What a run is made of, and the one way in which the page finishes it."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from hashlib import blake2b
from uuid import UUID, uuid4

import streamlit as st

from evalgate_core.domain.judgements import JudgeInfo
from evalgate_core.domain.parameters import Parameters
from evalgate_core.domain.prompts import Prompt
from evalgate_core.domain.runs import Attempt, Gate, Source
from evalgate_core.scoring.gate import evaluate
from evalgate_core.store.cases import StoredCase, get_cases
from evalgate_core.store.projects import get_project
from evalgate_core.store.prompts import StoredPrompt
from evalgate_core.store.runs import save_run
from evalgate_core.store.session import Session
from evalgate_ui.links import go_to
from evalgate_ui.states import errors_shown, flash

_SITTING, _SAVED_AT = "run_sitting", "run_saved_at"
_DOUBLE_CLICK_SECONDS = 3


@dataclass(frozen=True)
class RunSetup:
    """The cases themselves are loaded on first use, since there may be thousands."""

    session: Session
    prompt: StoredPrompt
    case_ids: list[UUID]
    gate: Gate
    active_cases: int

    @cached_property
    def cases(self) -> list[StoredCase]:
        return get_cases(self.session, self.case_ids)

    @cached_property
    def project_forbidden(self) -> tuple[str, ...]:
        return get_project(self.session).forbidden_keywords

    def written_by(self, model: str) -> "RunSetup":
        """For responses from another model than the one that the version names."""
        prompt = Prompt(**dict(self.prompt.prompt) | {"model": model})
        return replace(self, prompt=replace(self.prompt, prompt=prompt))


def finish_run(
    setup: RunSetup,
    attempts: Sequence[Attempt],
    source: Source,
    *,
    judge: JudgeInfo | None = None,
    parent_id: UUID | None = None,
    run_id: UUID | None = None,
    holds: Sequence[str] = (),
    notes: Sequence[str] = (),
    called_with: tuple[Parameters, ...] = (),
) -> None:
    """Scores and saves the run, then opens its report. Returns only after showing a failure."""
    with errors_shown():
        with st.spinner("Scoring and saving…"):
            run = evaluate(
                attempts,
                source=source,
                prompt=setup.prompt.prompt,
                gate=setup.gate,
                active_cases=setup.active_cases,
                project_forbidden=setup.project_forbidden,
                judge=judge,
                parent_id=parent_id,
                run_id=run_id or _repeatable_id(setup, attempts),
                holds=holds,
                notes=notes,
                called_with=called_with,
            )
            save_run(setup.session, run, setup.prompt.id)
        st.session_state[_SAVED_AT] = time.monotonic()
        flash("The run is saved.")
        go_to("Report", run=run.id)


def _repeatable_id(setup: RunSetup, attempts: Sequence[Attempt]) -> UUID:
    """A double click, or a retry after a lost reply, gives the same id and so saves one run."""
    saved_at = st.session_state.get(_SAVED_AT)
    if saved_at and time.monotonic() - saved_at > _DOUBLE_CLICK_SECONDS:
        st.session_state.update({_SITTING: uuid4().bytes, _SAVED_AT: None})
    digest = blake2b(st.session_state.setdefault(_SITTING, uuid4().bytes), digest_size=16)
    digest.update(ascii((setup.prompt.prompt, setup.gate, setup.project_forbidden)).encode())
    for attempt in attempts:
        for part in filter(None, attempt):
            digest.update(part.model_dump_json(exclude_defaults=True).encode())
    return UUID(bytes=digest.digest(), version=4)
