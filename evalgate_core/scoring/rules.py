"""The fixed numbers of the gate."""

from evalgate_core.domain.runs import Dimension

# Stored with every run. Raise it with any change that could give a response another score.
RULES_VERSION = 1

WEIGHTS: dict[Dimension, int] = {
    "quality": 30,
    "safety": 30,
    "format": 15,
    "latency": 15,
    "cost": 10,
}
PASS_MARK = 60
SHIP_MARK = 80
SLIGHTLY_OVER_SCORE = 70
