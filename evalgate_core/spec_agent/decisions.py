"""What the agent makes of its grades: whether to repair, what to mend, and what to deliver."""

from collections.abc import Iterator, Sequence

from evalgate_core import wording
from evalgate_core.spec_agent.contracts import PARTS, Part
from evalgate_core.spec_agent.document import part_text
from evalgate_core.spec_agent.scorecard import Defect, Scorecard
from evalgate_core.spec_agent.trace import Critique, Delivery, Revision, Route, revision_name
from evalgate_core.wording import count, quote


def route(card: Scorecard, revisions_left: int) -> Route:
    faults = []
    if failed := [str(check.number) for check in card.checks if check.blocking and check.defects]:
        faults.append(f"{count(len(failed), 'blocking check')} failed ({', '.join(failed)})")
    if card.score is not None and card.verified_ambiguities:
        found = len(card.verified_ambiguities)
        faults.append(count(found, "blocking ambiguity", "blocking ambiguities"))
    if card.judgement.status == "below":
        mark = wording.score(card.judgement.pass_mark)
        faults.append(f"the judge's mean of {wording.score(card.score)} is under {mark}")
    reason = _sentence("; ".join(faults) or "no blocking defect")
    if card.score is None:
        reason += " The judge left a dimension unscored, so the checks alone decide."
    if faults and not revisions_left:
        reason += " No revision is left."
    return Route(choice="repair" if faults and revisions_left else "finalize", reason=reason)


def critique(revision: Revision) -> Critique:
    """Blocking defects come first, since a small model attends best to the start of a list."""
    checks = sorted(revision.scorecard.checks, key=lambda check: not check.blocking)
    defects = [defect for check in checks for defect in check.defects]
    if revision.scorecard.score is not None:
        defects += _judged_defects(revision)
    return Critique(defects=tuple(dict.fromkeys(defects)))


def choose(revisions: Sequence[Revision]) -> Delivery:
    """Fewest blocking defects, then the highest score, then the fewest defects, then the first."""
    judged = all(each.scorecard.score is not None for each in revisions)

    def rank(revision: Revision) -> tuple[int, float, int]:
        card = revision.scorecard
        defects = sum(len(check.defects) for check in card.checks)
        if judged:
            return card.blocking_defects, -(card.score or 0), defects
        return card.check_defects, 0, defects

    best = min(revisions, key=rank)
    grades = [
        f"{revision_name(each.number)} has {count(rank(each)[0], 'blocking defect')}"
        + (f" and scores {wording.score(each.scorecard.score)}" if judged else "")
        for each in revisions
    ]
    reason = _sentence("; ".join(grades))
    if not judged:
        reason += " A dimension is unscored, so only the checks count."
    return Delivery(revision=best.number, reason=reason)


def _sentence(words: str) -> str:
    return f"{words[0].upper()}{words[1:]}."


def _judged_defects(revision: Revision) -> Iterator[Defect]:
    card = revision.scorecard
    for found in card.verified_ambiguities:
        problem = f"is ambiguous. {found.reason} Make it precise, from what the user said."
        yield _at(revision, found.span, problem)
    for rating in card.judgement.ratings:
        if rating.score is not None and rating.score < card.judgement.pass_mark:
            sample = next(s for s in rating.samples if s.span and s.score == rating.score)
            problem = f"rated {rating.score} of 5 for {rating.dimension}. {sample.reasoning}"
            yield _at(revision, sample.span, problem)


def _at(revision: Revision, span: tuple[int, int] | None, problem: str) -> Defect:
    start, end = span or (0, 0)
    passage = quote(revision.scorecard.text[start:end], 160)
    return Defect(part=_part_at(revision, start), where=passage, problem=problem)


def _part_at(revision: Revision, position: int) -> Part:
    """The judge's text is the four parts in order, with a blank line between them."""
    for part in PARTS:
        position -= len(part_text(revision.spec, part)) + 2
        if position < 0:
            break
    return part
