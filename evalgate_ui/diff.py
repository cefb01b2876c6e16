"""What changed between two texts, line by line, with the changed words marked."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from html import escape

import streamlit as st

from evalgate_core.wording import count

_CONTEXT_LINES = 3
# Matching takes quadratic time, so a longer stretch is shown as removed and added whole.
_MOST_PAIRS = 3000**2
_WORD = re.compile(r"(?:\w+|\W) *")
_SIGNS = {"same": " ", "removed": "−", "added": "+", "skipped": " "}


def text_diff(before: str, after: str) -> None:
    if before == after:
        st.caption("The two texts are the same.")
    else:
        st.html(f'<div class="eg-text eg-diff" tabindex="0">{diff_html(before, after)}</div>')


def diff_html(before: str, after: str) -> str:
    rows = []
    for same, old, new in _stretches(before.split("\n"), after.split("\n")):
        if same:
            rows += _unchanged(old)
        else:
            removed, added = _mark_words("\n".join(old), "\n".join(new))
            rows += [_row("removed", line) for line in removed.split("\n") if old]
            rows += [_row("added", line) for line in added.split("\n") if new]
    return "".join(rows)


def _stretches(old: list[str], new: list[str]) -> Iterator[tuple[bool, list[str], list[str]]]:
    """Whether each stretch is the same in both lists, and its pieces in each."""
    if len(old) * len(new) > _MOST_PAIRS:
        yield False, old, new
        return
    for tag, old_start, old_end, new_start, new_end in SequenceMatcher(
        None, old, new
    ).get_opcodes():
        yield tag == "equal", old[old_start:old_end], new[new_start:new_end]


def _unchanged(lines: list[str]) -> list[str]:
    hidden = len(lines) - 2 * _CONTEXT_LINES
    if hidden <= _CONTEXT_LINES:
        return [_row("same", escape("\n".join(lines)))]
    return [
        _row("same", escape("\n".join(lines[:_CONTEXT_LINES]))),
        _row("skipped", f"… {count(hidden, 'unchanged line')} …"),
        _row("same", escape("\n".join(lines[-_CONTEXT_LINES:]))),
    ]


def _mark_words(before: str, after: str) -> tuple[str, str]:
    removed, added = [], []
    for same, old, new in _stretches(_WORD.findall(before), _WORD.findall(after)):
        old_html, new_html = escape("".join(old)), escape("".join(new))
        removed.append(old_html if same else _wrap("del", old_html))
        added.append(new_html if same else _wrap("ins", new_html))
    return "".join(removed), "".join(added)


def _wrap(tag: str, html: str) -> str:
    return "\n".join(f"<{tag}>{line}</{tag}>" if line else "" for line in html.split("\n"))


def _row(kind: str, html: str) -> str:
    return f'<div class="{kind}" data-sign="{_SIGNS[kind]}">{html}\n</div>'
