"""Whether a model's reply came to its end, by the reason that its provider gives for stopping."""

from evalgate_core.domain.fields import storable
from evalgate_core.wording import quote

# Providers keep inventing ways to stop early, so it is the good endings that are listed.
_WHOLE = {
    *("", "stop", "stop_sequence", "end_turn", "eos", "eos_token", "complete", "completed"),
    *("tool_calls", "tool_call", "tool_use", "function_call"),
}
_CAUSES = {
    **dict.fromkeys(("length", "max_tokens", "max_output_tokens"), "at the token limit"),
    "model_length": "at the model's context limit",
    "content_filter": "by the endpoint's content filter",
    "error": "by an error at the provider",
}


def cut_off(finish_reason: object) -> str | None:
    """Why the reply is not whole, or None if it is."""
    reason = storable(str(finish_reason or "")).casefold()
    if reason in _WHOLE:
        return None
    return f"The reply was cut off {_CAUSES.get(reason) or f'with the reason {quote(reason)}'}."
