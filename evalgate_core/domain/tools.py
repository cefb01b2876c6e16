"""A call that an agent made to a tool, or one that a case expects or forbids."""

import json
from contextlib import suppress
from typing import Any

from pydantic import field_validator, model_validator

from evalgate_core.domain.fields import Json, Name, Record


class ToolCall(Record):
    """In a check, `arguments` lists only those that matter, and None accepts any.

    A bare name is read as a call. Arguments that a model wrote as broken JSON stay a string.
    """

    name: Name
    arguments: Json = None

    @model_validator(mode="before")
    @classmethod
    def _from_name(cls, value: Any) -> Any:
        return {"name": value} if isinstance(value, str) else value

    @field_validator("arguments", mode="before")
    @classmethod
    def _from_json_text(cls, value: Any) -> Any:
        if isinstance(value, str):
            with suppress(ValueError, RecursionError):
                if isinstance(parsed := json.loads(value), dict):
                    return parsed
        return value

    def __str__(self) -> str:
        if self.arguments is None:
            return self.name
        return f"{self.name}({json.dumps(self.arguments, ensure_ascii=False, sort_keys=True)})"
