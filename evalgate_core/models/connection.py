"""HTTP to one endpoint: the key, time-outs, rate limits and retries."""

import json
import random
import re
import time
from collections.abc import Callable
from contextlib import suppress
from email.utils import parsedate_to_datetime
from threading import Event
from typing import Any

import httpx

from evalgate_core.domain.fields import storable
from evalgate_core.errors import SettingsError
from evalgate_core.limits import MAX_TEXT_BYTES
from evalgate_core.models.replies import AccessRefused, BadRequest, Cancelled, ModelError
from evalgate_core.wording import shorten

HIDDEN_KEY = "[key removed]"
MAX_BODY_BYTES = 16 * MAX_TEXT_BYTES
TRIES = 3
FIRST_PAUSE = 0.5
LONGEST_PAUSE = 30
RATE_LIMIT_PATIENCE = 600
GATEWAY_TIME_OUTS = (504, 524)
# Google and xAI answer a bad key with 400.
_BAD_KEY = re.compile(r"(invalid|incorrect) api key|api key (not valid|expired)", re.IGNORECASE)


class _Passing(ModelError):
    """A failure that the next try may not meet."""


class _RateLimited(ModelError):
    def __init__(self, message: str, retry_after: float) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class Connection:
    """Nothing that it returns or raises holds the key, and it follows no redirect."""

    def __init__(self, url: str, key: str | None, timeout: float) -> None:
        if key and not (key.isascii() and key.isprintable()):
            raise SettingsError("The model key has characters that no key has. Copy it again.")
        self._key = key or ""
        self._timeout = timeout
        self._client = httpx.Client(
            base_url=url,
            headers={"Authorization": f"Bearer {key}"} if key else {},
            timeout=timeout,
            limits=httpx.Limits(max_connections=None, max_keepalive_connections=None),
        )

    def close(self) -> None:
        self._client.close()

    def request(
        self,
        path: str,
        body: dict[str, Any] | None,
        stop: Event,
        lost: Callable[[], None] = lambda: None,
    ) -> tuple[Any, float]:
        """The JSON answer, and the seconds that the successful try alone took.

        `lost` hears of each try that may have been charged for, though no answer came.
        """
        failures = limits = 0
        give_up_at = time.monotonic() + RATE_LIMIT_PATIENCE
        while not stop.is_set():
            try:
                return self._try(path, body, lost)
            except _RateLimited as limit:
                limits += 1
                pause = max(limit.retry_after, _backoff(limits))
                if time.monotonic() + pause > give_up_at:
                    raise ModelError(f"The rate limit did not lift in time. {limit}") from None
            except _Passing as failure:
                failures += 1
                pause = _backoff(failures)
                if failures == TRIES:
                    raise ModelError(f"{failure} (tried {TRIES} times)") from None
            if stop.wait(pause):
                break
        raise Cancelled("Cancelled before the model was called.")

    def _try(
        self, path: str, body: dict[str, Any] | None, lost: Callable[[], None]
    ) -> tuple[Any, float]:
        started = time.perf_counter()
        try:
            with self._client.stream("POST" if body else "GET", path, json=body) as response:
                content = self._read(response, started + self._timeout)
        except (httpx.ReadTimeout, httpx.WriteTimeout):
            lost()
            # Not tried again: the call may have been charged for.
            raise ModelError(
                f"The call timed out after {self._timeout:g} s (EVALGATE_MODEL_TIMEOUT)."
            ) from None
        except ModelError:
            lost()
            raise
        except httpx.HTTPError as error:
            if isinstance(error, httpx.ReadError | httpx.RemoteProtocolError | httpx.DecodingError):
                lost()
            cause = shorten(self._hide_key(str(error)), 200) or type(error).__name__
            raise _Passing(f"The endpoint could not be reached: {cause}") from None
        seconds = time.perf_counter() - started
        try:
            answer = self._hide_key(json.loads(content))
        except (ValueError, RecursionError):
            answer = self._hide_key(content)
        if not response.is_success or (isinstance(answer, dict) and answer.get("error")):
            raise _failure(response, answer, lost)
        return answer, seconds

    @staticmethod
    def _read(response: httpx.Response, deadline: float) -> str:
        """Gateways trickle blanks while they wait, which would never trip a read time-out."""
        content = bytearray()
        for chunk in response.iter_bytes():
            content += chunk
            if len(content) > MAX_BODY_BYTES:
                raise ModelError("The reply is over the limit of 1 MB.")
            if time.perf_counter() > deadline:
                raise httpx.ReadTimeout("")
        return content.decode(errors="replace")

    def _hide_key(self, value: Any) -> Any:
        # Local servers take a placeholder such as "ollama" or "x", which replies use as a word.
        if len(self._key) < (12 if self._key.isalpha() else 6):
            return value
        if isinstance(value, str):
            return value.replace(self._key, HIDDEN_KEY)
        if isinstance(value, dict):
            return {self._hide_key(name): self._hide_key(item) for name, item in value.items()}
        return [self._hide_key(item) for item in value] if isinstance(value, list) else value


def _failure(response: httpx.Response, answer: Any, lost: Callable[[], None]) -> ModelError:
    error = answer.get("error", answer) if isinstance(answer, dict) else answer
    details = error if isinstance(error, dict) else {}
    status = response.status_code
    if response.is_success and isinstance(details.get("code"), int):
        status = details["code"]  # A gateway that has sent 200 puts the provider's status here.
    said = shorten(storable(str(details.get("message") or error)), 300)
    message = f"The endpoint answered HTTP {status}" + (f": {said}" if said else ".")

    # These messages leave out the endpoint's words, which often show part of the key.
    if status == 401 or (status == 400 and _BAD_KEY.search(said)):
        return AccessRefused(f"The endpoint refused the key (HTTP {status}). Check its setting.")
    if status == 402 or "insufficient_quota" in (details.get("code"), details.get("type")):
        return AccessRefused(f"The key's account is out of credit (HTTP {status}).")
    # OpenRouter also answers 403 for a single input that moderation flagged.
    if status == 403 and not re.search("moderat|flagged", said, re.IGNORECASE):
        return AccessRefused("The endpoint refused the key for this request (HTTP 403).")
    if status == 429:
        return _RateLimited(message, _retry_after(response.headers.get("retry-after", "")))
    if status in GATEWAY_TIME_OUTS:
        lost()
    if status >= 500 or status == 408:
        return _Passing(message)
    return BadRequest(message) if status in (400, 422) else ModelError(message)


def _retry_after(header: str) -> float:
    """The header holds seconds or a date."""
    with suppress(ValueError):
        return max(0, float(header))
    with suppress(ValueError):
        return parsedate_to_datetime(header).timestamp() - time.time()
    return 0


def _backoff(tries: int) -> float:
    """Jittered, so that workers who were refused together do not return together."""
    return min(LONGEST_PAUSE, FIRST_PAUSE * 2.0 ** (min(tries, 10) - 1)) * random.uniform(0.5, 1)
