"""What the server needs of a market in order to serve it."""

import datetime as dt
from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np

from schemas.runs import Cutoff

Statements = dict[tuple[str, str], list[tuple[dt.date, float]]]
"""For a frequency (Y or Q) and an item, each period's end and value, newest first."""


class Listing(NamedTuple):
    symbol: str
    name: str
    isin: str
    tick_size: float


class Candles(NamedTuple):
    """Oldest first."""

    days: np.ndarray
    prices: np.ndarray
    """Four rows: open, high, low, close."""
    volume: np.ndarray

    def where(self, keep: np.ndarray) -> "Candles":
        return Candles(self.days[keep], self.prices[:, keep], self.volume[keep])


class Headline(NamedTuple):
    published_at: dt.datetime
    title: str
    summary: str
    url: str


class Market(Protocol):
    """Each method answers with what was known at `now`."""

    def listings(self, now: Cutoff) -> Sequence[Listing]: ...

    def candles(self, key: str, first: dt.date, last: dt.date, now: Cutoff) -> Candles | None:
        """`key` is an ISIN or an index's name. None means that there is no such instrument."""

    def statements(self, isin: str, basis: str, now: Cutoff) -> Statements: ...

    def ratios(self, isin: str, now: Cutoff) -> dict[str, float]: ...

    def headlines(self, isin: str, now: Cutoff) -> Sequence[Headline]: ...
