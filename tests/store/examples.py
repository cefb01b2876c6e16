"""Small records for the store's tests."""

from evalgate_core.domain.cases import Case
from evalgate_core.domain.prompts import Prompt
from evalgate_core.domain.responses import Response
from evalgate_core.domain.runs import Attempt
from evalgate_core.scoring.gate import evaluate
from evalgate_core.store import audit

PROMPT = Prompt(name="Support", label="v1", text="Be kind.", model="small")
AWKWARD = ' it\'s "quoted", {braced} \\ 100% %s NULL\r\n\t😀 İ '


def case(name="Refund", **columns):
    return Case(**{"name": name, "input": f"About {name}", "expected_keywords": ["yes"]} | columns)


def many_cases(number, size=1):
    return [case(f"Case {index}", input="i" * size) for index in range(number)]


def run_of(cases=None, text="yes", prompt=PROMPT):
    attempts = [Attempt(each, Response(text=text)) for each in cases or [case()]]
    return evaluate(attempts, source="pasted", prompt=prompt)


def events(session):
    """Oldest first."""
    found = audit.list_events(session, limit=1000).items
    return [(event.entity, event.action, event.subject) for event in reversed(found)]
