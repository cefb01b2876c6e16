"""promptfoo tests, as CSV rows or as objects. Code in them is listed, and never run."""

import re
from typing import Any

from evalgate_core.files.cells import as_items, as_text
from evalgate_core.files.columns import RESPONSE_COLUMNS, known_column, resembles_check
from evalgate_core.files.peers.promptfoo_checks import Checks, assertion_from_cell
from evalgate_core.files.rows import Findings
from evalgate_core.wording import quote

_SPECIAL = re.compile(r"_+expected\d*\Z|__expected|__(description|metadata|provideroutput)", re.I)
_READ_KEYS = ("description", "vars", "assert", "metadata", "providerOutput", "options")


def is_special(header: str) -> bool:
    return _SPECIAL.match(header) is not None


def from_csv_row(row: dict[str, Any], place: str, findings: Findings) -> list[tuple[str, Any]]:
    test: dict[str, Any] = {"vars": {}, "assert": [], "metadata": {}}
    for header, cell in row.items():
        key = header.lower()
        if not header.startswith("__") and not is_special(header):
            if resembles_check(header) or known_column(header) in RESPONSE_COLUMNS:
                test[header] = cell
            else:
                test["vars"][header] = as_text(cell)
        elif not (text := as_text(cell).strip()):
            continue
        elif key.lstrip("_").startswith("expected"):
            test["assert"].append(assertion_from_cell(text))
        elif key.startswith("__metadata:"):
            values = [item.replace("\\,", ",") for item in re.split(r"(?<!\\),", text)]
            name = header.partition(":")[2]
            test["metadata"][name.removesuffix("[]")] = values if name.endswith("[]") else text
        elif key in ("__description", "__provideroutput"):
            test["description" if key == "__description" else "providerOutput"] = text
        elif key in ("__prefix", "__suffix", "__metric", "__threshold"):
            findings.change(place, f"{header} is not applied")
        else:
            findings.leave_out(place, f"{quote(header)}: {quote(text)}")
    return from_test(test, place, findings)


def from_test(test: dict[str, Any], place: str, findings: Findings) -> list[tuple[str, Any]]:
    variables, options = test.get("vars") or {}, test.get("options") or {}
    if not isinstance(variables, dict) or not isinstance(options, dict):
        raise ValueError("vars and options must be written out in the test; no other file is read")
    if misspelt := [key for key in test if key != "assert" and key.lower().startswith("assert")]:
        raise ValueError(f"{quote(misspelt[0])} is not known, but is close to assert")
    checks = Checks(place, findings)
    assertions = test.get("assert") or []
    for assertion in assertions if isinstance(assertions, list) else [assertions]:
        checks.add(assertion, variables, bool({"transform", "postprocess"} & options.keys()))
    for option in options:
        findings.change(place, f"the option {quote(option)} is not applied")

    pairs = [(header, cell) for header, cell in test.items() if header not in _READ_KEYS]
    if not any(known_column(header) == "input" for header in test):
        text = _input(variables, place, findings) or test.get("description") or f"promptfoo {place}"
        pairs.append(("input", text))
    if description := as_text(test.get("description")):
        pairs.append(("name", description[:190]))
    if "providerOutput" in test:
        pairs.append(("response", test["providerOutput"]))
    if tags := _tags(test.get("metadata")):
        pairs.append(("tags", tags))
    return [*pairs, ("vars", variables), *checks.columns.items()]


def _input(variables: dict[str, Any], place: str, findings: Findings) -> str:
    """promptfoo has no input, only variables for the prompt's slots."""
    for name, value in variables.items():
        if isinstance(value, list):
            findings.change(place, f"the list in {quote(name)} is one value, not a test for each")
        elif isinstance(value, str) and value.startswith("file://"):
            findings.change(place, f"the file that {quote(name)} names is not read")
    if len(variables) == 1:
        return as_text(*variables.values())
    if "input" in variables:
        return as_text(variables["input"])
    return "\n".join(f"{name}: {as_text(value)}" for name, value in variables.items())


def _tags(metadata: Any) -> list[str]:
    tags = []
    for key, value in metadata.items() if isinstance(metadata, dict) else ():
        values = value if isinstance(value, list) else [value]
        tags += as_items(values) if key == "tags" else [f"{key}:{as_text(v)}" for v in values]
    return tags
