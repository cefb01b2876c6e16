"""Small records and steps for the store's tests."""

from unittest.mock import patch

from evalgate_core.domain.cases import Case
from evalgate_core.domain.prompts import Prompt
from evalgate_core.domain.responses import Response
from evalgate_core.domain.runs import Attempt
from evalgate_core.scoring.gate import evaluate
from evalgate_core.store import accounts, audit, runs
from evalgate_core.store.embedded import server as servers

PROMPT = Prompt(name="Support", label="v1", text="Be kind.", model="small")
AWKWARD = ' it\'s "quoted", {braced} \\ 100% %s NULL\r\n\t😀 İ '


def case(name="Refund", **columns):
    return Case(**{"name": name, "input": f"About {name}", "expected_keywords": ["yes"]} | columns)


def many_cases(number, size=1):
    return [case(f"Case {index}", input="i" * size) for index in range(number)]


def run_of(cases=None, text="yes", prompt=PROMPT):
    attempts = [Attempt(each, Response(text=text)) for each in cases or [case()]]
    return evaluate(attempts, source="pasted", prompt=prompt)


def save_unfinished(session, run):
    """As a save that was cut off just before its last step."""
    send = session._send
    with patch.object(
        session, "_send", lambda name, given: name == "finish_run" or send(name, given)
    ):
        runs.save_run(session, run)


def restart(settings):
    """As a new process would find the folder."""
    servers._servers.pop(settings.home).close()
    accounts.start_database(settings)


def events(session):
    """Oldest first."""
    found = audit.list_events(session, limit=1000).items
    return [(event.entity, event.action, event.subject) for event in reversed(found)]
