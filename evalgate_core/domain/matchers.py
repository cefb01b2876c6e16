"""Compiles a case's patterns and JSON Schema, so that a bad one is refused when it is saved."""

from __future__ import annotations

import json
from functools import lru_cache
from typing import TYPE_CHECKING, Any, NoReturn

from evalgate_core.wording import quote

if TYPE_CHECKING:
    from jsonschema_rs import Validator


@lru_cache(maxsize=4096)
def compile_pattern(pattern: str) -> Any:
    """An RE2 pattern, which runs in linear time whatever the response holds."""
    import re2

    options = re2.Options()
    options.log_errors = False
    try:
        return re2.compile(pattern, options)
    except re2.error as error:
        cause = error.args[0]
        cause = cause.decode(errors="replace") if isinstance(cause, bytes) else cause
        raise ValueError(
            f"{quote(pattern)} is not a valid pattern ({cause}). "
            "Patterns use RE2 syntax, which has no look-around or back-references"
        ) from None


@lru_cache(maxsize=1024)
def compile_schema(schema: str) -> Validator:
    """A validator that never fetches a `$ref`, from the network or from a file."""
    import jsonschema_rs

    try:
        parsed = json.loads(schema)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"is not JSON ({error})") from None
    if not isinstance(parsed, dict | bool):
        raise ValueError("must be a JSON object")
    try:
        return jsonschema_rs.validator_for(parsed, retriever=_refuse_fetch)
    except (ValueError, jsonschema_rs.ReferencingError) as error:
        raise ValueError(f"is not a usable JSON Schema: {str(error).splitlines()[0]}") from None


def _refuse_fetch(uri: str) -> NoReturn:
    raise ValueError("references are never fetched; put the schema under $defs")
