"""Live responses: which are wanted, and the call that gets one."""

from collections.abc import Iterable, Sequence
from threading import Event

from evalgate_core.domain.cases import Case
from evalgate_core.domain.parameters import Parameters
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
