"""Calls whose answer must fit a Pydantic model."""

import json
import re
from collections.abc import Mapping, Sequence
from threading import Event
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from evalgate_core.errors import explain
from evalgate_core.models.endpoint import Endpoint, Message
from evalgate_core.models.replies import BadRequest, ModelError, Usage
from evalgate_core.wording import count, shorten

Shape = TypeVar("Shape", bound=BaseModel)
# More schema keywords for the properties of these names, at any depth.
Hints = Mapping[str, dict[str, Any]]


def ask_for(
    shape: type[Shape],
    endpoint: Endpoint,
    model: str,
    messages: Sequence[Message],
    *,
    hints: Hints | None = None,
    tries: int = 3,
    stop: Event | None = None,
    **parameters: Any,
) -> tuple[Shape, Usage]:
    """The answer, and what all tries used. Invalid or cut-off output is asked for again.

    `hints` narrow what the model is asked for, and not what is accepted from it.
    Notes are added at the end of the last message, so that a server's prompt cache still holds.
    """
    schema = _strict(shape.model_json_schema(), hints or {})
    name = re.sub(r"\W", "_", shape.__name__, flags=re.ASCII)
    response_format: dict[str, Any] | None = {
        "type": "json_schema",
        "json_schema": {"name": name, "strict": True, "schema": schema},
    }
    usage, problem = Usage(), ""
    while usage.calls < tries:
        notes = [messages[-1]["content"]]
        if response_format is None:
            notes.append(f"Answer only with JSON that fits this schema: {json.dumps(schema)}")
        if problem:
            notes.append(f"An earlier answer was unusable. {problem} Answer in brief, valid JSON.")
        asked = [*messages[:-1], {**messages[-1], "content": "\n\n".join(notes)}]
        try:
            reply = endpoint.chat(
                model, asked, stop=stop, response_format=response_format, **parameters
            )
        except ModelError as error:
            if isinstance(error, BadRequest) and response_format:
                response_format = None  # Not every endpoint takes a schema.
                continue
            error.usage = usage
            raise
        usage += reply.usage
        try:
            if not reply.fault:
                return shape.model_validate_json(_unwrapped(reply.text)), usage
            problem = reply.fault
        except ValidationError as error:
            problem = f"The reply was invalid: {shorten(explain(error), 300)}."
    raise ModelError(f"No usable answer in {count(tries, 'try', 'tries')}. {problem}", usage)


def _unwrapped(text: str) -> str:
    """Without a leading thought or one code fence.

    JSON is never searched for inside prose: there it may be a verdict copied from the input.
    """
    text = text.strip()
    if text.startswith("<think>"):
        text = text.rpartition("</think>")[2].strip()
    if text.startswith("```") and text.endswith("```"):
        return text[3:-3].removeprefix("json")
    return text


def _strict(schema: Any, hints: Hints) -> Any:
    """The form that strict endpoints insist on: every property required, no others, no defaults."""
    if isinstance(schema, list):
        return [_strict(item, hints) for item in schema]
    if not isinstance(schema, dict):
        return schema
    strict = {
        keyword: (
            {name: _strict(part, hints) | hints.get(name, {}) for name, part in value.items()}
            if keyword in ("properties", "$defs")
            else _strict(value, hints)
        )
        for keyword, value in schema.items()
        if keyword not in ("default", "title")
    }
    if "$ref" in strict:
        return {"$ref": strict["$ref"]}
    if "properties" in strict:
        strict |= {"required": list(strict["properties"]), "additionalProperties": False}
    return strict
