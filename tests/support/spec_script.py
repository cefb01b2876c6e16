"""A flawless spec, and a script that makes the loopback endpoint write it."""

import copy
import re

from evalgate_core.spec_agent.contracts import Spec
from evalgate_core.spec_agent.graph import advance
from evalgate_core.spec_agent.steps import Agent
from evalgate_core.spec_agent.trace import Setup, Trace
from tests.support.scripted_endpoint import JUDGE, WRITER

IDEA = "An app where dog owners book a walk with our walkers."
QUESTION = "What must happen after a booking?"
ANSWER = "Owners can cancel up to two hours before a walk. We take payments through Stripe."
HOSTILE = "![x](/picture.png) <img src=x> <script>go()</script>\n# **bold**"
SETUP = Setup(writer_model=WRITER, judge_model=JUDGE, user_model=WRITER, max_questions=1)
MODEL_OPTIONS = ("--writer-model", WRITER, "--judge-model", JUDGE, "--questions", "1")

_FLAWLESS = {
    "interview": [
        {"id": 1, "speaker": "user", "text": IDEA},
        {"id": 2, "speaker": "agent", "text": QUESTION},
        {"id": 3, "speaker": "user", "text": ANSWER},
    ],
    "requirements": [
        {
            "id": "R1",
            "source_turn_ids": [1],
            "quote": "dog owners book a walk",
            "text": "An owner books a walk.",
            "priority": "must",
            "has_ui": True,
            "acceptance_criteria": ["Pressing 'Book walk' shows \"You're booked\"."],
        },
        {
            "id": "R2",
            "source_turn_ids": [3],
            "quote": "cancel up to two hours before",
            "text": "An owner cancels a walk.",
            "priority": "should",
            "has_ui": False,
            "acceptance_criteria": ["A cancellation under 2 hours before the walk is refused."],
        },
    ],
    "prd": {
        "title": "Walkies",
        "problem": "Owners have to phone to book.",
        "users": ["Dog owners"],
        "goals": ["Owners book without phoning."],
        "non_goals": ["Live tracking"],
        "metrics": [{"name": "Bookings made in the app", "target": "60%"}],
        "integrations": ["Stripe API"],
        "risks": ["Walkers are double-booked."],
        "open_questions": ["Is a late cancellation charged?"],
    },
    "stories": [
        {
            "id": "S1",
            "requirement_ids": ["R1"],
            "role": "a dog owner",
            "want": "to book a walk",
            "benefit": "I need not phone",
            "criteria": ["The booking is confirmed."],
        }
    ],
    "prototype": {
        "entry": "home",
        "screens": [
            {
                "id": "home",
                "title": "Pick a time",
                "requirement_ids": ["R1"],
                "elements": [{"kind": "input", "text": "Time"}],
                "actions": [{"label": "Book walk", "target": "done"}],
                "final": False,
            },
            {
                "id": "done",
                "title": "Thanks",
                "requirement_ids": ["R1"],
                "elements": [{"kind": "notice", "text": "You’re booked"}],
                "actions": [],
                "final": True,
            },
        ],
    },
}
WRONG_COPY = {"prototype.screens.0.actions.0.label": "Reserve"}
INVENTED_QUOTE = {"requirements.0.quote": "owners want loyalty points"}


def parts(changes=None):
    """The flawless spec as plain data, with the value at each dotted path replaced."""
    data = copy.deepcopy(_FLAWLESS)
    for path, value in (changes or {}).items():
        *parents, last = [int(key) if key.isdigit() else key for key in path.split(".")]
        holder = data
        for key in parents:
            holder = holder[key]
        holder[last] = copy.deepcopy(value)
    return data


def spec(changes=None):
    return Spec.model_validate(parts(changes))


def script(first=None, repair=None, scores=(4,), findings=()):
    """Writes the spec with the `first` changes, and with the `repair` changes when repairing.

    Each judging (three samples) takes the next of `scores`; the last one repeats.
    """
    samples = []

    def answer(request):
        if request.shape == "Ratings":
            samples.append(request)
            score = scores[min((len(samples) - 1) // 3, len(scores) - 1)]
            if score is None:
                return request.marks(5, quote="words that are not in the spec")
            return request.marks(score, findings=findings if len(samples) <= 3 else ())
        data = parts(repair if "Your last draft" in request.user else first)
        idea = re.search(r"Turn 1, user: (.*)", request.user)[1]
        if idea != IDEA and data["requirements"][0]["quote"] in IDEA:
            data["requirements"][0]["quote"] = idea[:60]
        return {
            "Question": {"question": QUESTION, "enough": False},
            "Answer": {"answer": ANSWER},
            "Requirements": {"requirements": data["requirements"]},
            "Prd": data["prd"],
            "Stories": {"stories": data["stories"]},
            "Prototype": data["prototype"],
        }[request.shape]

    return answer


def agent_at(endpoint):
    return Agent(endpoint.client(), endpoint.client())


def new_trace(**setup):
    return Trace(idea=IDEA, setup=SETUP.model_copy(update=setup), prompts="Prompts.")


def run(endpoint, trace=None):
    """The trace once the graph has stopped."""
    trace = trace or new_trace()
    return [trace, *advance(agent_at(endpoint), trace)][-1]


def hostile_parts():
    """The flawless spec with markup in every text that a model writes."""

    def poison(value, name=""):
        if isinstance(value, dict):
            return {key: poison(item, key) for key, item in value.items()}
        if isinstance(value, list):
            return [poison(item, name) for item in value]
        is_free = isinstance(value, str) and name not in ("speaker", "priority", "kind")
        return f"{value} {HOSTILE}" if is_free else value

    return poison(parts())
