"""An OpenAI-compatible endpoint: its list of models, and chat calls."""

import json
from collections.abc import Callable, Sequence
from difflib import get_close_matches
from threading import Event
from typing import Any
from weakref import finalize

from pydantic import ValidationError

from evalgate_core.domain.fields import is_blank, storable
from evalgate_core.domain.finish_reasons import cut_off
from evalgate_core.domain.tools import ToolCall
from evalgate_core.errors import InputError, explain
from evalgate_core.limits import MAX_TEXT_BYTES
from evalgate_core.models import prices, wire
from evalgate_core.models.connection import HIDDEN_KEY, Connection
from evalgate_core.models.replies import ModelError, Reply, Usage
from evalgate_core.wording import quote, shorten, some

Message = dict[str, str]
# What a lost call is taken to have written, when no token limit was sent.
LONG_REPLY_TOKENS = 32_000


class Endpoint:
    """One instance serves any number of threads.

    A call is lost if it may have been charged for and no answer says how much, as after a
    time-out. `on_lost` is given its cautious cost, or None where the model has no known price.
    """

    def __init__(self, url: str, key: str | None = None, timeout: float = 120) -> None:
        self._url = url
        self._connection = Connection(url, key, timeout)
        self._pricing: dict[str, wire.Pricing | None] = {}
        self.on_lost: Callable[[float | None], None] | None = None
        finalize(self, self._connection.close)

    def models(self) -> list[str]:
        """The names that the endpoint serves. Any prices that it lists are used from then on."""
        answer, _ = self._connection.request("models", None, Event())
        try:
            entries = answer["data"] if isinstance(answer, dict) else answer
            listed = [wire.ListedModel.model_validate(entry) for entry in entries or ()]
        except (KeyError, TypeError, ValidationError):
            raise ModelError(
                "The endpoint's answer is not a list of models. Its URL usually ends in /v1."
            ) from None
        self._pricing = {model.id: model.pricing for model in listed}
        return sorted(self._pricing)

    def require_model(self, model: str) -> None:
        """Refuses a name that is not on the list. llama.cpp would answer with another model."""
        served = sorted(self._pricing) or self.models()
        if model not in served and f"{model}:latest" not in served:
            nearest = get_close_matches(model, served) or served
            raise InputError(
                f"The endpoint does not serve {quote(model)}. It has {some(nearest) or 'no model'}."
                " `evalgate models` lists them all."
            )

    def price(self, model: str) -> tuple[float, float] | None:
        """Dollars for a million input tokens and a million output tokens, where known."""
        return prices.price_per_million(model, self._url, self._pricing.get(model))

    def chat(
        self,
        model: str,
        messages: Sequence[Message],
        *,
        stop: Event | None = None,
        **parameters: Any,
    ) -> Reply:
        """Sends the parameters that are not None, and no others. `stop` ends a wait to retry."""
        body = {name: value for name, value in parameters.items() if value is not None}
        body |= {"model": model, "messages": list(messages)}
        answer, seconds = self._connection.request(
            "chat/completions", body, stop or Event(), lambda: self._lost(body)
        )
        try:
            completion = wire.Completion.model_validate(answer)
            choice = completion.choices[0]
            calls = tuple(
                ToolCall(name=function.name, arguments=function.arguments)
                for function in choice.message.functions
            )
        except ValidationError as error:
            self._lost(body)
            cause = shorten(storable(explain(error)), 200)
            raise ModelError(f"The endpoint's answer is not a chat completion ({cause}).") from None
        tokens = completion.usage or wire.Tokens()
        usage = Usage(
            calls=1,
            input_tokens=int(tokens.prompt_tokens or 0),
            output_tokens=int(tokens.completion_tokens or 0),
            seconds=seconds,
            cost_usd=prices.cost_of(tokens, model, self._url, self._pricing.get(model)),
        )
        whole = storable(choice.message.content or choice.message.refusal or "")
        text = whole.encode()[:MAX_TEXT_BYTES].decode(errors="ignore")
        fault = _stopped_early(choice) or _fault(text, calls)
        if len(text) < len(whole):
            fault = "The reply was cut off at the limit of 1 MB."
        return Reply(text, calls, fault, usage)

    def _lost(self, body: dict[str, Any]) -> None:
        if not self.on_lost:
            return
        model = body["model"]
        most = wire.Tokens(
            prompt_tokens=len(json.dumps(body)),  # No token is shorter than a byte.
            completion_tokens=body.get("max_tokens", LONG_REPLY_TOKENS),
        )
        self.on_lost(prices.cost_of(most, model, self._url, self._pricing.get(model)))


def _stopped_early(choice: wire.Choice) -> str | None:
    if not (error := choice.error):
        return cut_off(choice.finish_reason)
    said = error.get("message") or error if isinstance(error, dict) else error
    return f"{cut_off('error')} It said {quote(storable(str(said)), 300)}."


def _fault(text: str, calls: tuple[ToolCall, ...]) -> str | None:
    # With the key gone, the checks could no longer see the leak, so the reply must not pass.
    if HIDDEN_KEY in text or any(HIDDEN_KEY in str(call) for call in calls):
        return "The reply held the endpoint's key, which was removed."
    return "The reply was empty." if is_blank(text) and not calls else None
