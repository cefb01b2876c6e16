"""What a call costs in dollars: by the endpoint's own figures, or else by genai-prices."""

from contextlib import suppress

from evalgate_core.models.wire import Pricing, Tokens

MILLION = 1_000_000


def cost_of(tokens: Tokens, model: str, url: str, listed: Pricing | None) -> float | None:
    """None where nobody knows. A guess of zero would pass every cost threshold."""
    if tokens.cost is not None:
        return tokens.cost
    if not tokens.prompt_tokens and not tokens.completion_tokens:
        return None
    if tokens.prompt_tokens is None or tokens.completion_tokens is None:
        return None
    if listed and listed.input is not None and listed.output is not None:
        cost = tokens.prompt_tokens * listed.input + tokens.completion_tokens * listed.output
        return round(cost if listed.hourly is None else cost / MILLION, 12)
    return _published_cost(tokens, model, url)


def price_per_million(model: str, url: str, listed: Pricing | None) -> tuple[float, float] | None:
    """Dollars for a million input tokens, and for a million output tokens."""
    # A small call, because some models charge more for long ones.
    sent, received = (
        cost_of(Tokens(prompt_tokens=i, completion_tokens=o), model, url, listed)
        for i, o in ((1000, 0), (0, 1000))
    )
    if sent is None or received is None:
        return None
    return round(sent * 1000, 6), round(received * 1000, 6)


def _published_cost(tokens: Tokens, model: str, url: str) -> float | None:
    from genai_prices import Usage, calc_price

    sent = int(tokens.prompt_tokens or 0)
    details = tokens.prompt_tokens_details
    usage = Usage(
        input_tokens=sent,
        cache_read_tokens=min(sent, int(details.cached_tokens or 0)) if details else 0,
        output_tokens=int(tokens.completion_tokens or 0),
    )
    with suppress(LookupError):
        return float(calc_price(usage, model, provider_api_url=url).total_price)
    # An Ollama tag or a GGUF file is the maker's model on other hardware, not at the maker's price.
    if ":" not in model and not model.endswith(".gguf"):
        with suppress(LookupError):
            return float(calc_price(usage, model.rpartition("/")[2]).total_price)
    return None
