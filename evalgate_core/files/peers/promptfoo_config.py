"""Takes the tests out of a promptfoo configuration, each with the defaults that apply to it."""

from collections.abc import Iterator
from functools import reduce
from typing import Any

from evalgate_core.errors import InputError
from evalgate_core.files.columns import squash
from evalgate_core.files.rows import Findings
from evalgate_core.limits import MAX_KEYWORDS
from evalgate_core.wording import quote, some

_SET_UP = ("prompts", "providers", "targets", "defaultTest", "scenarios", "assertionTemplates")
_HOLDS_CHECKS = ("scenarios", "redteam", "extensions")


def is_config(record: dict[str, Any]) -> bool:
    return "tests" in record and any(key in record for key in _SET_UP)


def config_tests(config: dict[str, Any], findings: Findings) -> Iterator[tuple[str, Any]]:
    tests = config["tests"] if isinstance(config["tests"], list) else [config["tests"]]
    if files := [quote(str(test)) for test in tests if not _is_inline(test)]:
        if len(files) == len(tests):
            raise InputError(
                f"{findings.file} keeps its tests in {some(files)}. Give EvalGate that file itself."
            )
        findings.leave_out("tests", f"the tests in {some(files)}, because no other file is read")

    defaults = _resolved(config.get("defaultTest") or {}, config)
    if not isinstance(defaults, dict):
        findings.leave_out("defaultTest", f"{quote(str(defaults))}, because no other file is read")
        defaults = {}
    if len(_assertions(defaults, config)) > MAX_KEYWORDS:
        raise findings.stop("defaultTest", f"its assertions are over the limit of {MAX_KEYWORDS}")
    for key in config:
        if key in _HOLDS_CHECKS or (key != "defaultTest" and squash(key).startswith("defaulttest")):
            findings.leave_out(key, f"everything under {key}")
    read = ("tests", "defaultTest", "assertionTemplates", *_HOLDS_CHECKS)
    if unread := [quote(key) for key in config if key not in read]:
        findings.note(f"Only the tests are read, not {some(unread, 20)}.")

    for number, test in enumerate(tests, 1):
        if _is_inline(test):
            yield f"test {number}", _with_defaults(_resolved(test, config), defaults, config)


def _is_inline(test: Any) -> bool:
    return isinstance(test, dict) and "path" not in test


def _with_defaults(test: Any, defaults: dict[str, Any], config: dict[str, Any]) -> Any:
    if not isinstance(test, dict):
        return test
    merged = {key: value for key, value in defaults.items() if key != "description"} | test
    for key in ("vars", "options", "metadata"):
        if isinstance(defaults.get(key), dict) and isinstance(test.get(key), dict):
            merged[key] = defaults[key] | test[key]
    return merged | {"assert": _assertions(defaults, config) + _assertions(test, config)}


def _assertions(test: dict[str, Any], config: dict[str, Any]) -> list[Any]:
    given = _resolved(test.get("assert") or [], config)
    return [_resolved(one, config) for one in (given if isinstance(given, list) else [given])]


def _resolved(value: Any, config: dict[str, Any]) -> Any:
    """What a `$ref` within this file points to. Any other stays, to be listed as left out."""
    if not isinstance(value, dict) or not str(value.get("$ref")).startswith("#/"):
        return value
    try:
        return reduce(lambda node, key: node[key], value["$ref"][2:].split("/"), config)
    except (KeyError, TypeError):
        return value
