"""OpenAI evals samples, and the requests and results of the Batch API."""

from typing import Any

from evalgate_core.domain.finish_reasons import cut_off
from evalgate_core.files.cells import as_text
from evalgate_core.files.columns import squash
from evalgate_core.files.peers.patterns import any_of
from evalgate_core.files.rows import Findings

Pairs = list[tuple[str, Any]]


def from_sample(sample: dict[str, Any], place: str, findings: Findings) -> Pairs:
    pairs: Pairs = []
    for header, cell in sample.items():
        if squash(header) == "input":
            pairs += _conversation(cell, place, findings)
        elif squash(header) != "ideal":
            pairs.append((header, cell))
        elif answers := [as_text(answer) for answer in _listed(cell)]:
            findings.change(
                place,
                "ideal must equal the whole response, in any letter case, "
                "where an eval may accept a response that starts with it or includes it",
            )
            if len(answers) == 1:
                pairs.append(("equals", answers[0]))
            else:
                pairs.append(("expected_patterns", [rf"(?i)^\s*{any_of(answers)}\s*$"]))
    return pairs


def from_batch_request(request: dict[str, Any], place: str, findings: Findings) -> Pairs:
    body = _object(request["body"])
    pairs: Pairs = [("name", request["custom_id"])]
    pairs += _conversation(body.get("messages") or body.get("input"), place, findings)
    wanted = _object(body.get("response_format") or _object(body.get("text")).get("format"))
    if wanted.get("type") in ("json_object", "json_schema"):
        schema = _object(wanted.get("json_schema") or wanted).get("schema")
        pairs += [("expected_format", "json"), ("json_schema", schema)]
    findings.note("A request's model, tools and settings belong to a prompt, and are not read.")
    return pairs + _rest(request, "custom_id", "method", "url", "body")


def from_batch_result(result: dict[str, Any], place: str, findings: Findings) -> Pairs:
    rest = [("name", result["custom_id"]), *_rest(result, "id", "custom_id", "response", "error")]
    reply = result["response"]
    if not isinstance(reply, dict):
        return [*rest, ("response", reply), ("error", result.get("error"))]
    body = _object(reply.get("body"))
    choices = [_object(choice) for choice in _listed(body.get("choices"))]
    if len(choices) > 1:
        raise ValueError("it has several choices. Give each its own row, with a trial column")
    if choices:
        message = _object(choices[0].get("message"))
        text = _text(message.get("content") or message.get("refusal") or choices[0].get("text"))
        calls = message.get("tool_calls") or message.get("function_call")
        stopped = "error" if choices[0].get("error") else choices[0].get("finish_reason")
    else:
        output = [_object(item) for item in _listed(body.get("output"))]
        text = "".join(_text(item.get("content")) for item in output if item.get("role"))
        calls = [item for item in output if item.get("type") == "function_call"]
        stopped = _object(body.get("incomplete_details")).get("reason")
    error = result.get("error") or body.get("error")
    if not error and reply.get("status_code", 200) != 200:
        error = f"The call failed with status {reply['status_code']}"
    return [*rest, ("response", text), ("tool_calls", calls), ("error", error or cut_off(stopped))]


def _conversation(messages: Any, place: str, findings: Findings) -> Pairs:
    """A case has one input, so a system message moves aside and several turns become one text."""
    if not isinstance(messages, list):
        return [("input", messages)]
    turns = [(as_text(m.get("role")), _text(m.get("content"))) for m in map(_object, messages)]
    for message in map(_object, messages):
        parts = [part for part in _listed(message.get("content")) if isinstance(part, dict)]
        if message.get("tool_calls") or any("text" not in part for part in parts):
            findings.change(place, "images, files and tool calls in the messages are not read")
    pairs: Pairs = []
    if len(turns) > 1 and turns[0][0] in ("system", "developer"):
        pairs.append(("vars", {"system": turns.pop(0)[1]}))
        findings.change(
            place, "the system message is kept as a variable, which a prompt sends with {{system}}"
        )
    if len(turns) == 1:
        return [*pairs, ("input", turns[0][1])]
    findings.change(place, "a conversation of several turns is one input, a turn to a line")
    return [*pairs, ("input", "\n".join(f"{role}: {text}" for role, text in turns))]


def _text(content: Any) -> str:
    if isinstance(content, list):
        return "".join(as_text(p.get("text") or p.get("refusal")) for p in map(_object, content))
    return as_text(content)


def _rest(record: dict[str, Any], *used: str) -> Pairs:
    return [(header, cell) for header, cell in record.items() if header not in used]


def _object(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value in (None, "") else [value]
