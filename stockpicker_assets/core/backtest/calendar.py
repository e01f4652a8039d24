"""The dates on which a backfill runs and a backtest decides. Both use these, so that their picks match."""

import datetime as dt

import pandas as pd

from schemas.errors import InputError

_RULES = {"day": ("B", "weekday"), "week": ("W-FRI", "Friday"), "month": ("BME", "month's last weekday")}


def dates_between(first: dt.date, last: dt.date, every: str) -> list[dt.date]:
    """Weekdays, Fridays, or each month's last weekday. On a holiday a run uses the close before it."""
    if every not in _RULES:
        raise InputError(f"--every cannot be {every!r}. Choose day, week or month.")
    check_order(first, last)
    frequency, name = _RULES[every]
    dates = [stamp.date() for stamp in pd.date_range(first, last, freq=frequency)]
    if not dates:
        raise InputError(f"There is no {name} from {first} to {last}. Widen the range, or change --every.")
    return dates


def check_order(first: dt.date, last: dt.date) -> None:
    if first > last:
        raise InputError(f"--from ({first}) is after --to ({last}). Give the earlier date first.")
