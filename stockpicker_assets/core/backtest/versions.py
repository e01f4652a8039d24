"""A company's accounts, and the share basis of its prices, stay as they are from one event to the next.

So a span of dates lays out each such version once, with the cut of a daily run, and each date reads its own.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np
import pandas as pd

from schemas.runs import HISTORY_DAYS, Cutoff
from stockpicker_assets.core.backtest.history import History
from stockpicker_assets.core.indicators.books import Books
from stockpicker_assets.core.indicators.technical import Candles
from stockpicker_assets.core.market.arrays import day, positions

_MOST_VERSIONS, _MOST_DATES = 3_000, 32
"""They bound a span's memory."""


def spans(history: History, cutoffs: Sequence[Cutoff]) -> Iterator[Sequence[Cutoff]]:
    """Closes in a row that have the same members."""
    for _, group in groupby(cutoffs, lambda cutoff: id(history.members_at(cutoff))):
        rest = list(group)
        companies = history.members_at(rest[0])
        while rest:
            versions = changed(history.events_by(companies, rest[:_MOST_DATES])).sum(axis=1).cumsum()
            size = max(int((versions <= _MOST_VERSIONS).sum()), 1)
            yield rest[:size]
            rest = rest[size:]


def changed(*states: np.ndarray) -> np.ndarray:
    """By date and company: on the first date, and wherever a state is not that of the date before."""
    found = np.ones(states[0].shape, bool)
    found[1:] = np.logical_or.reduce([state[1:] != state[:-1] for state in states])
    return found


class Span:
    def __init__(self, history: History, cutoffs: Sequence[Cutoff], max_age_days: int) -> None:
        prices, self.companies = history.prices, history.members_at(cutoffs[0])
        self.days = np.array([day(cutoff.date) for cutoff in cutoffs])
        self.owners = positions(self.companies["symbol"], prices.symbols)

        self.version, company, first, _ = _versions(history.events_by(self.companies, cutoffs))
        """By date and company, its place in `books`."""
        listed = self.companies.take(company).reset_index(drop=True)
        named = listed.assign(symbol=listed.index.astype("str"))
        figures = history.filings.versions(named, listed["symbol"], [cutoffs[at] for at in first], prices)
        self.books = Books(figures, named, self.days[first], max_age_days)

        self._basis, company, first, last = _versions(prices.events_by(self.owners, self.days[:, None]))
        names = pd.Series(range(len(company)), dtype="str")
        table = prices.between(self.owners[company], self.days[first] - HISTORY_DAYS, self.days[last], names)
        self._candles = Candles(table, names)

    def on(self, dates: slice) -> tuple[pd.DataFrame, Candles, Books]:
        """Every company on each of those dates, date after date."""
        today = np.repeat(self.days[dates], len(self.companies))
        return (
            self.companies.take(np.arange(len(today)) % len(self.companies)),
            self._candles.between(self._basis[dates].ravel(), today - HISTORY_DAYS, today),
            self.books.later(self.version[dates].ravel(), today),
        )


def _versions(state: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Each date's and company's version, then each version's company and its first and last date."""
    is_new = changed(state).T
    company, first = np.nonzero(is_new)
    last = (np.append(first[1:], 0) - 1) % len(state)
    return (is_new.cumsum() - 1).reshape(is_new.shape).T, company, first, last
