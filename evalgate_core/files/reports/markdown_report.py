"""The run for a pull request: the decision and the worst results, short enough for a comment."""

import re
from collections.abc import Iterator, Sequence

from evalgate_core.analysis.triage import outcome_word, why, worst_first
from evalgate_core.domain.runs import DIMENSIONS, Run
from evalgate_core.files.reports import facts
from evalgate_core.wording import count, score, shorten

ICONS = {"ship": "✅", "needs_review": "⚠️", "block": "⛔"}
LISTED = 20
LONGEST_LINE = 400
LONGEST_LIST = 12_000  # Five lists stay under the 65,536 characters of a GitHub comment.

# Letters and digits, joined and surrounded only by marks that mean nothing in Markdown.
_PLAIN_WORD = re.compile(
    r"""[(“"'…]*+\$?(?>(?:[^\W_](?:_(?=[^\W_]))?|[-,'’]|(?<=\d)\.(?=\d)|(?<=[a-z])/(?=[a-z]))*)[%)”"'.,;:!?…·]*"""
)
_BLOCK_START = re.compile(r"-+|\d+[.)]")


def pieces(run: Run) -> Iterator[bytes]:
    verdict, means = run.verdict, vars(run.tally.mean_scores)
    flagged = [result for result in worst_first(run.results) if why(result)]
    with_trial = facts.has_trials(run)
    worst = [
        f"{facts.result_name(result, with_trial)} ({outcome_word(result)}, total "
        f"{score(result.total)}): {why(result)}"
        for result in flagged[:LISTED]
    ]
    blocks = [
        f"## {ICONS[verdict.decision]} EvalGate: {run.headline}",
        literal(" · ".join(facts.about(run))),
        f"**{facts.counts(run)}**",
        _bullets(verdict.reasons),
        f"| {' | '.join(name.title() for name in DIMENSIONS)} |\n{'| ---: ' * len(DIMENSIONS)}|\n"
        f"| {' | '.join(score(means[name]) for name in DIMENSIONS)} |",
        _section(count(verdict.hold_count, "hold"), verdict.holds),
        _section(count(verdict.concern_count, "concern"), verdict.concerns),
        _section("Notes", facts.notes(run)),
        _section(f"{count(len(flagged), 'result')} to look at, worst first", worst, len(flagged)),
    ]
    yield "\n\n".join(filter(None, blocks)).encode() + b"\n"


def literal(text: str, longest: int = LONGEST_LINE) -> str:
    """One line in which any word that could be markup, a link or a mention is a code span.

    Backslashes would not do: GitHub finds addresses and mentions after it has removed them.
    """
    words = shorten(text, longest).split()
    return " ".join(
        word
        if _PLAIN_WORD.fullmatch(word) and (place or not _BLOCK_START.fullmatch(word))
        else _code(word)
        for place, word in enumerate(words)
    )


def _code(word: str) -> str:
    ticks = max(map(len, re.findall("`+", word)), default=0)
    fence, padding = "`" * (ticks + 1), " " if ticks else ""
    return f"{fence}{padding}{word}{padding}{fence}"


def _section(title: str, items: Sequence[str], total: int = 0) -> str:
    return f"### {title}\n\n{_bullets(items, total)}" if items else ""


def _bullets(items: Sequence[str], total: int = 0) -> str:
    lines: list[str] = []
    room = LONGEST_LIST
    for item in items:
        line = f"- {literal(item)}"
        if (room := room - len(line) - 1) < 0:
            break
        lines.append(line)
    if left_out := max(total, len(items)) - len(lines):
        lines.append(f"- and {left_out:,} more")
    return "\n".join(lines)
