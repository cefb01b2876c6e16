"""Text as HTML that shows it literally, with some places marked."""

import re
from collections.abc import Iterable
from html import escape

Span = tuple[int, int, str]


def marked_html(text: str, spans: Iterable[Span] = ()) -> str:
    """Each span is (start, end, kind). Where two overlap, the one given first shows."""
    kinds = bytearray(len(text))
    names = [""]
    for start, end, kind in reversed(list(spans)):
        if kind not in names:
            names.append(kind)
        start, end = max(start, 0), min(end, len(text))
        if start < end:
            kinds[start:end] = bytes([names.index(kind)]) * (end - start)
    parts = []
    for stretch in re.finditer(rb"(.)\1*+", kinds, re.DOTALL):
        part, kind = escape(text[slice(*stretch.span())]), names[stretch[1][0]]
        parts.append(f'<mark class="{escape(kind)}">{part}</mark>' if kind else part)
    return "".join(parts)
