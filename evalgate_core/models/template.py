"""Turns a prompt and a case into the messages of a call."""

import json
import re
from collections.abc import Iterable

from evalgate_core.domain.cases import Case
from evalgate_core.domain.fields import is_blank
from evalgate_core.errors import InputError
from evalgate_core.wording import count, quote, some

_SLOT = re.compile(r"\{\{ *([^\W\d][\w.-]*) *\}\}")


def messages_for(prompt: str, case: Case) -> list[dict[str, str]]:
    """A prompt that places `{{input}}` is the user's message. Any other is the system's.

    Slots are filled in one pass, so braces inside a value are never read as a slot.
    """
    values = case.vars | {"input": case.input}

    def fill(slot: re.Match[str]) -> str:
        value = values.get(slot[1], slot[0])
        return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)

    filled = _SLOT.sub(fill, prompt)
    if "input" in _SLOT.findall(prompt):
        return [{"role": "user", "content": filled}]
    system = [] if is_blank(filled) else [{"role": "system", "content": filled}]
    return [*system, {"role": "user", "content": case.input}]


def require_variables(prompt: str, cases: Iterable[Case]) -> None:
    """Names every slot that some case cannot fill."""
    lacking: dict[str, dict[str, None]] = {s: {} for s in _SLOT.findall(prompt) if s != "input"}
    for case in cases:
        for slot, names in lacking.items():
            if case.vars.get(slot) is None:
                names[quote(case.name)] = None
    gaps = [
        f"{{{{{slot}}}}} in {count(len(names), 'case')} ({some(list(names), 3)})"
        for slot, names in lacking.items()
        if names
    ]
    if gaps:
        raise InputError(
            f"The prompt has slots with no value: {'; '.join(gaps)}. Add each to the case's vars."
        )
