"""Checks of the requirements, and of where they came from."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import combinations

from evalgate_core.domain.fields import is_blank
from evalgate_core.judge.quotes import MIN_WORDS, find_quote
from evalgate_core.spec_agent.contracts import Part, Requirement, Spec
from evalgate_core.spec_agent.scorecard import Defect
from evalgate_core.wording import quote

FEW_REQUIREMENTS = 5

_VAGUE = re.compile(
    r"\b(fast|quick(ly)?|eas(y|ily)|simple|intuitive(ly)?|user[- ]friendly|seamless(ly)?|robust"
    r"|efficient(ly)?|scalable|reliabl[ey]|responsive|modern|flexible|appropriate(ly)?|smooth(ly)?"
    r"|timely|promptly)\b",
    re.IGNORECASE,
)
_OBSERVABLE = re.compile(
    r"\d|\b(show|display|appear|list|return|receive|send|open|reject|save)(s|n|d|ed)?\b",
    re.IGNORECASE,
)
_FILLER = frozenset(
    {"a", "an", "the", "must", "should", "shall", "will", "can", "be", "able", "to"}
)


def unique_ids(spec: Spec) -> Iterator[Defect]:
    """Ids are unique"""
    ids: dict[Part, list[str]] = {
        "requirements": [each.id for each in spec.requirements],
        "stories": [each.id for each in spec.stories],
        "prototype": [each.id for each in spec.prototype.screens],
    }
    for part, listed in ids.items():
        for name, uses in Counter(listed).items():
            if is_blank(name):
                yield Defect(part=part, where=part, problem="an id is empty. Give it one.")
            elif uses > 1:
                problem = f"this id is used {uses} times. Give each its own."
                yield Defect(part=part, where=name, problem=problem)


def have_criteria(spec: Spec) -> Iterator[Defect]:
    """Every requirement has acceptance criteria"""
    if not spec.requirements:
        yield Defect(part="requirements", where="Requirements", problem="there are none.")
    for each in spec.requirements:
        if all(map(is_blank, each.acceptance_criteria)):
            yield _defect(each, "has no acceptance criteria. Add a result that can be observed.")


def testable(spec: Spec) -> Iterator[Defect]:
    """Every requirement is testable"""
    for each in spec.requirements:
        lines = [each.text, *each.acceptance_criteria]
        vague = _VAGUE.search("\n".join(lines))
        concrete = (
            re.search(r"\d", x) if _VAGUE.search(x) else _OBSERVABLE.search(x) for x in lines
        )
        if vague and not any(concrete):
            problem = f"{quote(vague[0])} is vague. Give a number, or say what the screen shows."
            yield _defect(each, problem)


def cite_user_turns(spec: Spec) -> Iterator[Defect]:
    """Every requirement cites interview turns that exist and are the user's"""
    allowed = f"The user's turns are {', '.join(map(str, spec.user_turns))}."
    for each in spec.requirements:
        wrong = [str(turn) for turn in each.source_turn_ids if turn not in spec.user_turns]
        if not each.source_turn_ids:
            yield _defect(each, f"cites no turn. {allowed}")
        elif wrong:
            yield _defect(each, f"cites turn {', '.join(wrong)}, not a turn of the user. {allowed}")


def quotes_found(spec: Spec) -> Iterator[Defect]:
    """Every supporting quote is found in a cited turn"""
    for each in spec.requirements:
        if quote_spans(spec, each):
            continue
        found = [turn for turn, text in spec.user_turns.items() if find_quote(each.quote, text)]
        if found:
            problem = f"its quote is in turn {found[0]}. Set source_turn_ids to [{found[0]}]."
        else:
            problem = (
                f"its quote {quote(each.quote)} is not the user's words, or is too short. "
                f"{_nearest(spec, each)}Remove the requirement if the user did not ask for it."
            )
        yield _defect(each, problem)


def no_duplicates(spec: Spec) -> Iterator[Defect]:
    """No two requirements say the same"""
    worded = [(each, _words(each.text)) for each in spec.requirements]
    for (earlier, words), (later, others) in combinations(worded, 2):
        if words == others:
            yield _defect(later, f"says the same as {earlier.id}. Remove one.")


def prioritised(spec: Spec) -> Iterator[Defect]:
    """With more than five requirements, not all are must-haves"""
    if len(spec.must_haves) == len(spec.requirements) > FEW_REQUIREMENTS:
        problem = "every one is a must. Change those that can wait to should or could."
        yield Defect(part="requirements", where="Requirements", problem=problem)


def quote_spans(spec: Spec, requirement: Requirement) -> dict[int, tuple[int, int]]:
    """Where its quote stands in each of the user's turns that it cites."""
    return {
        turn: span
        for turn, text in spec.user_turns.items()
        if turn in requirement.source_turn_ids and (span := find_quote(requirement.quote, text))
    }


def has_provenance(spec: Spec, requirement: Requirement) -> bool:
    cites_the_user = set(requirement.source_turn_ids) <= set(spec.user_turns)
    return cites_the_user and bool(quote_spans(spec, requirement))


def _nearest(spec: Spec, requirement: Requirement) -> str:
    """The user's sentence that the requirement paraphrases, if one has most of its words.

    Told only that a quote is wrong, a small model answers with another paraphrase. Offered a
    sentence that is merely on the subject, it passes an invented requirement off with it.
    """
    claims = [_words(requirement.quote), _words(requirement.text)]
    sentences = [
        (len(claim & _words(sentence)) / len(claim), turn, sentence)
        for claim in claims
        if len(claim) >= MIN_WORDS
        for turn, text in spec.user_turns.items()
        for sentence in re.split(r"(?<=[.!?])\s+", text)
    ]
    share, turn, sentence = max(sentences, default=(0, 0, ""))
    if share <= 0.5:
        return ""
    return f"If this supports it, set the quote to {quote(sentence, 280)} and cite turn {turn}. "


def _words(text: str) -> set[str]:
    return {word.removesuffix("s") for word in set(re.findall(r"\w+", text.casefold())) - _FILLER}


def _defect(requirement: Requirement, problem: str) -> Defect:
    return Defect(part="requirements", where=requirement.id, problem=problem)
