"""Text as HTML that shows it literally, with some places marked."""

from collections.abc import Iterable
from html import escape
from itertools import pairwise

Span = tuple[int, int, str]


def marked_html(text: str, spans: Iterable[Span] = ()) -> str:
    """Each span is (start, end, kind). Where two overlap, the one given first shows."""
    kinds = bytearray(len(text))
    names, edges = [""], {0}
    for start, end, kind in reversed(list(spans)):
        if kind not in names:
            names.append(kind)
        start, end = max(start, 0), min(end, len(text))
        if start < end:
            kinds[start:end] = bytes([names.index(kind)]) * (end - start)
            edges |= {start, end}
    starts = [at for at in sorted(edges - {len(text)}) if not at or kinds[at] != kinds[at - 1]]
    parts = []
    for start, end in pairwise([*starts, len(text)]):
        part, kind = escape(text[start:end]), names[kinds[start]]
        parts.append(f'<mark class="{escape(kind)}">{part}</mark>' if kind else part)
    return "".join(parts)
