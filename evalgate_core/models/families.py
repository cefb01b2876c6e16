"""Which maker's line a model belongs to. A judge tends to favour what its own family wrote."""

import re

from evalgate_core.errors import InputError
from evalgate_core.wording import quote

# Each pattern matches at the start of a word in a model's name. These only recognise names:
# the models on offer always come from the endpoint.
_FAMILIES = {
    "OpenAI": r"(chat)?gpt(?!-?(j|neo|4all|q))|o\d(?![a-z\d])|codex|davinci",
    "Anthropic": r"claude|sonnet|opus|haiku",
    "Google": r"gemini|(code|med|pali)?gemma|palm",
    "Llama": r"(code|tiny)?llama(?![-._]?(cpp|file|server))|vicuna",
    "Mistral": r"(mi[sx]|minis|codes|devs|magis|pix|vox)tral|zephyr",
    "Qwen": r"qwen|qwq|qvq",
    "DeepSeek": r"deepseek",
    "Grok": r"grok",
    "Phi": r"phi(?![a-z])",
    "Cohere": r"command(?![a-z])|aya(?![a-z])",
    "Amazon": r"nova(?![a-z])|titan",
    "Granite": r"granite",
    "SmolLM": r"smol(lm|vlm)",
    "Kimi": r"kimi|moonshot",
    "GLM": r"(chat)?glm",
    "MiniMax": r"minimax",
    "Nemotron": r"nemotron",
    "OLMo": r"olmo",
    "Falcon": r"falcon",
    "Jamba": r"jamba",
    "Yi": r"yi(?![a-z])",
}


class JudgeRefused(InputError):
    """The judge may favour the writer. The user can override this."""


def families(model: str) -> set[str]:
    """Empty for a name that tells nothing. A distilled model belongs to both of its parents."""
    # What stands before a slash is a host or a folder, and says nothing about the model.
    name = re.split(r"[/\\]", model)[-1].lower()
    return {family for family, mark in _FAMILIES.items() if re.search(f"(?<![a-z])({mark})", name)}


def family_conflict(writer: str, judge: str) -> str | None:
    """Why the judge is not known to be independent of the writer, as a sentence."""
    if not writer.strip():
        return "The model that wrote the responses is not named, so its family is unknown."
    if shared := families(writer) & families(judge):
        return (
            f"The judge {quote(judge)} and the writer {quote(writer)} are of the same family "
            f"({min(shared)})."
        )
    for role, model in (("judge", judge), ("writer", writer)):
        if not families(model):
            return f"The family of the {role} {quote(model)} cannot be told from its name."
    return None


def require_other_family(writer: str, judge: str, *, override: bool = False) -> str | None:
    """Refuses a judge that may favour the writer. If overridden, gives the note for the report."""
    if (conflict := family_conflict(writer, judge)) is None:
        return None
    if not override:
        raise JudgeRefused(
            f"{conflict} A judge tends to favour its own family. Choose a judge of another, "
            "or override this (--allow-same-family)."
        )
    return f"{conflict} The user overrode the rule that the judge be of another model family."
