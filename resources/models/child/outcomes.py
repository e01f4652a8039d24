"""What each kind of reply and failure means for the run, whichever client met it."""

import math
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlsplit

import httpx2
import orjson

from resources.models.outcome import Outcome
from schemas.errors import ServiceError

CUT_SHORT = Outcome(failure="The reply ended before it was complete.", retry=True)
_MOST_QUOTED = 300
_OUT_OF_MONEY = ("credit balance", "spend limit", "spend_limit", "usage limit", "insufficient_quota")
# A gateway may answer with these after the model has done the work.
_MAYBE_BILLED = (408, 500, 502, 504)


def finished(text: str, usage: dict[str, int] | None, failure: str | None) -> Outcome:
    """A reply that arrived whole. It is paid for, whether or not it is of use."""
    text = text.encode(errors="replace").decode()
    return Outcome(text, failure or (None if text.strip() else "The reply was empty."), usage)


def cap_reached(call: Mapping[str, Any]) -> str:
    setting = "auditor" if call["lane"] == "audit" else "analyst"
    return (
        f"The reply stopped at its cap of {call['max_output_tokens']:,} tokens. "
        f"Raise models.{setting}_output_tokens, or lower models.{setting}_effort."
    )


def broken(error: BaseException, url: str) -> Outcome:
    """A request that got no whole reply."""
    if isinstance(error, httpx2.ConnectError | httpx2.ConnectTimeout):
        return Outcome(
            failure=f"Cannot reach {urlsplit(url).netloc} ({error}). Check the network, that the server is "
            "running, and STOCKPICKER_MODEL_URL.",
            turned_away=True,
            retry=True,
            stop_status=ServiceError.exit_status,
        )
    if isinstance(error, httpx2.TimeoutException):
        return Outcome(failure="The reply took longer than models.timeout_seconds.", retry=True)
    return CUT_SHORT


def refused(response: httpx2.Response, model: str, key: str | None) -> Outcome:
    """A reply with an error status."""
    status = response.status_code
    said = f"HTTP {status}: {error_message(response, key)}"
    if status == 402 or any(phrase in response.text.lower() for phrase in _OUT_OF_MONEY):
        return stop(f"The account's credit or spending limit is used up ({said}). Top it up and run again.")
    if status in (401, 403):
        return stop(f"The provider refused the API key ({said}). Check the key with `stockpicker doctor`.")
    if status == 404:
        return stop(f"The server does not know {model!r} or this address ({said}). Try `stockpicker doctor`.")
    if status == 413:
        return stop(f"The request is too large for this account or server ({said}). Waiting does not help.")
    if status in (408, 409, 429) or status >= 500:
        return Outcome(
            failure=f"The provider is busy or failing ({said}).",
            turned_away=status not in _MAYBE_BILLED,
            retry=True,
            retry_after=_retry_after(response),
        )
    if response.is_redirect:
        return stop(
            f"The server redirected the request (HTTP {status}). Set STOCKPICKER_MODEL_URL to its true "
            "address."
        )
    return stop(f"The provider rejected the request for {model} ({said}). Check the `models` settings.")


def stop(failure: str, status: int = ServiceError.exit_status) -> Outcome:
    return Outcome(failure=failure, turned_away=True, stop_status=status)


def error_message(response: httpx2.Response, key: str | None) -> str:
    """The server's own words, on one short line. The key goes first, or the cut could leave half of it."""
    try:
        body = orjson.loads(response.content)
        body = body[0] if isinstance(body, list) else body  # Gemini wraps its errors in a list.
        error = body.get("error", body)
        message = str(error["message"] if isinstance(error, dict) else error)
    except (ValueError, LookupError, AttributeError):
        message = response.text
    message = message.replace(key, "[redacted]") if key else message
    printable = "".join(character if character.isprintable() else " " for character in message[:10_000])
    return " ".join(printable.split())[:_MOST_QUOTED] or "no message"


def _retry_after(response: httpx2.Response) -> float | None:
    try:
        seconds = float(response.headers.get("retry-after", ""))
    except ValueError:
        return None
    return max(seconds, 0) if math.isfinite(seconds) else None


def is_count(value: object) -> bool:
    """Usage that is missing or absurd is unknown, which is never the same as none."""
    return isinstance(value, int) and 0 <= value < 2**40
