"""Shows text from a user or a model as text.

Streamlit reads labels, captions, alerts, toasts and metrics as Markdown, and fetches their images.
Pass such text through `escape`, or draw it with `literal_text`, `st.text` or `st.code`.
"""

import re
from collections.abc import Iterable

import streamlit as st

from evalgate_core.domain.fields import storable
from evalgate_core.files.reports.markup import marked_html

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
# Links, emoji, icons and arrows are found after backslashes are undone, so each is also split in
# two by an empty element, which adds no character to what is read or copied.
_SPLIT_POINT = re.compile(r"(?<=[:@])(?=\S)|(?<=www)(?=\.)|(?<=[-<>~])(?=[->=])", re.IGNORECASE)
_EMPTY_ELEMENT = ":small[]"


def escape(text: object) -> str:
    """Markdown that reads exactly as the text, but for blank lines and indentation."""
    lines = filter(None, map(str.strip, storable(str(text)).splitlines()))
    return "  \n".join(
        _EMPTY_ELEMENT.join(_PUNCTUATION.sub(r"\\\g<0>", part) for part in _SPLIT_POINT.split(line))
        for line in lines
    )


def bullets(items: Iterable[object]) -> str:
    """A Markdown list of the items, each as text."""
    return "\n".join(f"- {escape(item)}" for item in items)


def literal_text(text: str, spans: Iterable[tuple[int, int, str]] = ()) -> None:
    """The whole text in a scrolling box, with each (start, end, kind) highlighted.

    The kinds are expected, forbidden, near_miss and quote.
    """
    st.html(f'<div class="eg-text" tabindex="0">{marked_html(text, list(spans))}</div>')
