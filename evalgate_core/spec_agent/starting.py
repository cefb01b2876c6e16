"""What a run starts from: its models, its idea, and a person's answers."""

from evalgate_core.domain.fields import is_blank
from evalgate_core.errors import InputError
from evalgate_core.models.access import open_endpoint
from evalgate_core.models.families import require_other_family
from evalgate_core.spec_agent.contracts import Turn
from evalgate_core.spec_agent.golden import GoldenCase
from evalgate_core.spec_agent.prompts import all_prompts
from evalgate_core.spec_agent.steps import Agent
from evalgate_core.spec_agent.trace import InterviewOver, Setup, Step, Trace

# Every turn is sent again with every step.
MAX_TURN_LENGTH = 20_000


def connect(setup: Setup, email: str | None) -> Agent:
    """Refuses a judge that may favour the writer, or a model not served, before any is called."""
    require_other_family(setup.writer_model, setup.judge_model, override=setup.allow_same_family)
    agent = Agent(open_endpoint("model", email), open_endpoint("judge", email))
    agent.endpoint.require_model(setup.writer_model)
    agent.endpoint.require_model(setup.user_model or setup.writer_model)
    agent.judge_endpoint.require_model(setup.judge_model)
    return agent


def new_trace(idea: str, setup: Setup) -> Trace:
    return Trace(idea=_usable(idea, "idea"), setup=setup, prompts=all_prompts())


def trace_for(case: GoldenCase, setup: Setup) -> Trace:
    return new_trace(case.idea, setup).model_copy(update={"case": case.name, "brief": case.brief})


def answered(trace: Trace, text: str) -> Trace:
    """The trace with a person's answer to its open question."""
    turn = Turn(id=len(trace.interview) + 1, speaker="user", text=_usable(text, "answer"))
    return trace.then(Step(name="answer", output=turn))


def cut_short(trace: Trace) -> Trace:
    """The trace of a person who has said enough."""
    return trace.then(Step(name="answer", output=InterviewOver(ended_by="user")))


def _usable(text: str, what: str) -> str:
    if is_blank(text):
        raise InputError(f"The {what} is empty.")
    if len(text) > MAX_TURN_LENGTH:
        raise InputError(
            f"The {what} is {len(text):,} characters, over the limit of {MAX_TURN_LENGTH:,}."
        )
    return text.strip()
