"""A case's lists as text in a box, which the importer's own readers read back."""

import json
from collections.abc import Sequence
from typing import Any

from evalgate_core.files.cells import as_items, as_json
from evalgate_ui.forms import as_json_text

LIST_HELP = (
    'One a line, or between commas. Double quotes keep a phrase whole: `"yes, we can"`. '
    "A `*` opens an edge: `refund*`."
)


def items_text(items: Sequence[str], separator: str = "\n") -> str:
    """Plain where that reads back the same, and else in quotes."""
    quoted = ['"' + item.replace('"', '""') + '"' for item in items]
    plain = [a if _reads_as(a, [a]) else b for a, b in zip(items, quoted, strict=True)]
    for text in (separator.join(plain), separator.join(quoted)):
        if _reads_as(text, items):
            return text
    return json.dumps(list(items), ensure_ascii=False)


def patterns_text(patterns: Sequence[str]) -> str:
    """One a line, unless one has a line break or an outer space, or they look like a JSON list."""
    plain = all(
        [p] == p.strip().splitlines() and not p.startswith(('["', "['", "[]")) for p in patterns
    )
    return "\n".join(patterns) if plain else as_json_text(list(patterns))


def tools_text(calls: Sequence[dict[str, Any]]) -> str:
    if all(call["arguments"] is None and call["name"].isidentifier() for call in calls):
        return "\n".join(call["name"] for call in calls)
    return as_json_text(calls)


def schema_text(schema: str | None) -> str:
    return json.dumps(json.loads(schema), indent=2, ensure_ascii=False) if schema else ""


def read_vars(text: str) -> Any:
    return as_json(text) if text.strip() else {}


def _reads_as(text: str, items: Sequence[str]) -> bool:
    try:
        return as_items(text) == list(items)
    except ValueError:
        return False
