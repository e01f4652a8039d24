"""The one clock that decides what "today" is."""

import datetime as dt
import os

from schemas.errors import InputError
from schemas.runs import IST

CLOCK_VARIABLE = "STOCKPICKER_NOW"


def is_set_by_hand() -> bool:
    return bool(os.environ.get(CLOCK_VARIABLE))


def now() -> dt.datetime:
    """The time in India, or the one that STOCKPICKER_NOW fixes for a rehearsal or a test."""
    if not is_set_by_hand():
        return dt.datetime.now(IST)
    try:
        fixed = dt.datetime.fromisoformat(os.environ[CLOCK_VARIABLE])
    except ValueError:
        raise InputError(
            f"{CLOCK_VARIABLE} is not a time. Write it like 2026-06-19T18:00, or unset it."
        ) from None
    return fixed.astimezone(IST) if fixed.tzinfo else fixed.replace(tzinfo=IST)
