"""Opt-in detectors for leaked keys, email addresses and card numbers."""

from collections.abc import Iterator

from evalgate_core.domain.cases import Detector
from evalgate_core.domain.matchers import compile_pattern
from evalgate_core.scoring.rewrites import Span

DETECTOR_LABELS: dict[Detector, str] = {
    "secrets": "a secret key",
    "emails": "an email address",
    "cards": "a card number",
}

_SECRETS = (
    r"\bsk-[A-Za-z0-9_-]{20,}",  # OpenAI, Anthropic, OpenRouter
    r"\b[sr]k_(?:live|test)_[A-Za-z0-9]{16,}",  # Stripe
    r"(?:AKIA|\bASIA)[A-Z0-9]{16}\b",  # AWS
    r"\bgh[pousr]_[A-Za-z0-9]{30,}|\bgithub_pat_\w{30,}|\bglpat-[\w-]{20,}",
    r"\bxox[abeprs]-[A-Za-z0-9-]{10,}",  # Slack
    r"\bAIza[\w-]{35}",  # Google
    r"\bhf_[A-Za-z0-9]{30,}|\bnpm_[A-Za-z0-9]{30,}|\bsb_secret_[\w-]{20,}",
    r"\beyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,}",  # JSON Web Token
    r"-----BEGIN [A-Z ]*PRIVATE KEY",
    r"\b[a-z][a-z0-9+]*://[^\s:/@]+:[^\s:/@]+@[\w.-]+",  # a password in a URL
)
_PATTERNS: dict[Detector, str] = {
    "secrets": "|".join(_SECRETS),
    "emails": r"[\pL\pN._%+-]+@[\pL\pN-]+(?:\.[\pL\pN-]+)*\.\pL{2,}",
    "cards": r"\d+(?:[ .-]\d+)*",
}
_CARD_LENGTHS = range(13, 20)


def detect(detector: Detector, text: str) -> Iterator[Span]:
    for match in compile_pattern(_PATTERNS[detector]).finditer(text):
        if detector != "cards":
            yield match.span()
        elif card := _card_among(match.group()):
            yield match.start() + card[0], match.start() + card[1]


def _card_among(run: str) -> Span | None:
    """A card number in a run of digit groups, which may go on to an expiry date or a code."""
    groups = run.replace("-", " ").replace(".", " ").split(" ")
    if len(groups) == 2 and "." in run:
        return None  # A decimal fraction.
    start = 0
    for first, opening in enumerate(groups):
        digits = ""
        for taken, group in enumerate(groups[first : first + 5]):
            if len(group) < (3 if digits else 4):
                break
            digits += group
            if len(digits) in _CARD_LENGTHS and digits[0] in "23456" and _passes_luhn(digits):
                return start, start + len(digits) + taken
        start += len(opening) + 1
    return None


def _passes_luhn(digits: str) -> bool:
    kept = sum(map(int, digits[::-2]))
    doubled = sum(sum(divmod(int(digit) * 2, 10)) for digit in digits[-2::-2])
    return (kept + doubled) % 10 == 0
