"""Live responses: which are wanted, and the call that gets one."""

import re
from collections.abc import Iterable, Sequence
from threading import Event
from typing import Self

from pydantic import Field

from evalgate_core.domain.cases import Case
from evalgate_core.domain.fields import Record
from evalgate_core.domain.prompts import Prompt
from evalgate_core.domain.responses import Response
from evalgate_core.domain.runs import Attempt
from evalgate_core.errors import InputError
from evalgate_core.limits import MAX_CASES
from evalgate_core.models.endpoint import Endpoint
from evalgate_core.models.replies import AccessRefused, Cancelled, ModelError, Usage
from evalgate_core.models.template import messages_for
from evalgate_core.scoring.result import score

# A response that is still to be fetched. If the run ends first, it is an error result as it stands.
NOT_CALLED = "The model was not called, because the run was stopped first."
_FIRST, _AGAIN = "The model was called with", "Errors were called again with"
_NOTE = re.compile(
    rf"(?:{_FIRST}|{_AGAIN}) (?:temperature (\S+)|the endpoint’s default temperature) "
    r"and (?:a token limit of (\d+)|the endpoint’s default token limit)\."
)


class Parameters(Record):
    """One that is None is not sent, so the endpoint's own default holds."""

    temperature: float | None = Field(default=None, ge=0, le=2)
    max_tokens: int | None = Field(default=None, ge=1)

    @classmethod
    def last_noted(cls, notes: Sequence[str]) -> Self:
        """Those of a run's latest calls. Its notes are their only record."""
        found = [note.groups() for note in map(_NOTE.fullmatch, notes) if note]
        return cls.model_validate(
            dict(zip(cls.model_fields, found[-1], strict=True)) if found else {}
        )

    def noted_after(self, notes: Sequence[str] = ()) -> tuple[str, ...]:
        """A run's notes once it has made calls with these. A retry is noted if it differs."""
        is_retry = any(map(_NOTE.fullmatch, notes))
        if is_retry and self == self.last_noted(notes):
            return tuple(notes)
        temperature = f"temperature {self.temperature}".removesuffix(".0")
        if self.temperature is None:
            temperature = "the endpoint’s default temperature"
        limit = f"a token limit of {self.max_tokens}"
        if self.max_tokens is None:
            limit = "the endpoint’s default token limit"
        return (*notes, f"{_AGAIN if is_retry else _FIRST} {temperature} and {limit}.")


def wanted(cases: Sequence[Case], trials: int) -> list[Attempt]:
    if len(cases) * trials > MAX_CASES:
        raise InputError(
            f"That is {len(cases) * trials:,} calls, over the limit of {MAX_CASES:,} a run."
        )
    blanks = [Response(error=NOT_CALLED, trial=trial) for trial in range(1, trials + 1)]
    return [Attempt(case, blank) for case in cases for blank in blanks]


def is_wanted(attempt: Attempt) -> bool:
    return attempt.response.error == NOT_CALLED


def errors_wanted_again(attempts: Iterable[Attempt], forbidden: tuple[str, ...]) -> list[Attempt]:
    """An error whose partial text leaked stays: a luckier second try must not lift its Block."""
    results = (score(attempt, forbidden) for attempt in attempts)
    return [
        Attempt(result.case, Response(error=NOT_CALLED, trial=result.response.trial))
        if result.outcome == "error" and not result.unsafe
        else result.attempt
        for result in results
    ]


def respond(
    endpoint: Endpoint, prompt: Prompt, parameters: Parameters, attempt: Attempt, stop: Event
) -> tuple[Attempt, Usage]:
    """A failed call is an error response. Only a refused key or `stop` raises."""
    case, trial = attempt.case, attempt.response.trial
    tools = [t if "function" in t else _as_function(t) for t in prompt.tools]
    try:
        reply = endpoint.chat(
            prompt.model,
            messages_for(prompt.text, case),
            stop=stop,
            tools=tools or None,
            **dict(parameters),
        )
    except (AccessRefused, Cancelled):
        raise
    except ModelError as error:
        return Attempt(case, Response(error=str(error), trial=trial)), error.usage
    response = Response(
        text=reply.text,
        tool_calls=reply.tool_calls,
        error=reply.fault,
        latency_ms=round(reply.usage.seconds * 1000, 1),
        cost_usd=reply.usage.cost_usd,
        trial=trial,
    )
    return Attempt(case, response), reply.usage


def _as_function(declaration: dict[str, object]) -> dict[str, object]:
    function = {name: value for name, value in declaration.items() if name != "type"}
    return {"type": "function", "function": function}
