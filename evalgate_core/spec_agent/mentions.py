"""Whether a text names something, by the same rule as a case's keywords."""

from evalgate_core.scoring.keywords import PREPARED
from evalgate_core.scoring.readings import Readings


def mentions(text: str, words: str) -> bool:
    return PREPARED["smart"][words].is_in(Readings(text))
