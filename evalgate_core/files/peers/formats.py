"""Tells which tool's form a row has, from its headers."""

from collections.abc import Callable
from typing import Any, NamedTuple

from evalgate_core.files.columns import known_column, squash
from evalgate_core.files.peers import deepeval, openai, promptfoo
from evalgate_core.files.rows import Findings


class Peer(NamedTuple):
    """`translate` gives the row as pairs of header and cell. It passes on the headers that it has
    no use for, so that they are read as ours or named as unknown."""

    name: str
    translate: Callable[[dict[str, Any], str, Findings], list[tuple[str, Any]]]


def peer_for(headers: tuple[str, ...]) -> Peer | None:
    keys = set(map(squash, headers))
    has_input = "prompt" in keys or "input" in map(known_column, headers)
    if any(promptfoo.is_special(header) for header in headers):
        return Peer("promptfoo", promptfoo.from_csv_row)
    if "assert" in headers or ("vars" in headers and not has_input and "name" not in keys):
        return Peer("promptfoo", promptfoo.from_test)
    if {"custom_id", "body"} <= set(headers):
        return Peer("OpenAI Batch requests", openai.from_batch_request)
    if {"custom_id", "response"} <= set(headers):
        return Peer("OpenAI Batch results", openai.from_batch_result)
    if "ideal" in keys and has_input:
        return Peer("OpenAI evals", openai.from_sample)
    if not keys.isdisjoint(deepeval.OWN_KEYS):
        return Peer("DeepEval", deepeval.from_golden)
    return None
