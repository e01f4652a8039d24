"""The difference between two runs."""

import datetime as dt
from typing import Literal

from schemas.claims import Call
from schemas.record import Record

Cause = Literal["data", "settings", "model"]


class Change(Record):
    symbol: str
    kind: Literal["entered", "left", "call"]
    before: Call | None
    """None while the company was not on the shortlist."""
    after: Call | None
    cause: Cause
    detail: str


class RunDiff(Record):
    before_run: str
    before_date: dt.date
    after_run: str
    after_date: dt.date
    same_snapshot: bool
    settings: tuple[str, ...]
    """Each setting that differs, with both values."""
    changes: tuple[Change, ...]
    unchanged: tuple[str, ...]
    """On both shortlists with the same call."""
