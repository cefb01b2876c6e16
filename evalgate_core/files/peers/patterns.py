"""Builds patterns for the checks of other tools that keywords cannot express."""

import re
from collections.abc import Iterable


def any_of(texts: Iterable[str]) -> str:
    """A pattern for any one of these literal texts."""
    escaped = (re.sub(r"([\\.+*?()|\[\]{}^$])", r"\\\1", text) for text in texts)
    return f"(?:{'|'.join(escaped)})"
