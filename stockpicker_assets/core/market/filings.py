"""Lines of the accounts and providers' ratios, as they were known on a date."""

import datetime as dt
from collections.abc import Sequence
from functools import cached_property

import numpy as np
import pandas as pd

from schemas.lines import QUARTERS, YEARS
from schemas.runs import IST, Cutoff, Note
from schemas.settings.data import DataSettings
from schemas.sources import Noted
from stockpicker_assets.core.market.arrays import (
    FOR_EVER,
    MICROSECONDS_A_DAY,
    NEVER,
    count_by,
    day,
    days,
    microseconds,
    positions,
    spans,
    starts_of_runs,
    timeline_key,
)
from stockpicker_assets.core.market.prices import PriceHistory
from stockpicker_assets.core.market.share_basis import on_share_basis
from stockpicker_assets.core.reports.text import counted

KEY_RATIOS = "key_ratios"
_KEPT_DAYS = np.array([365.25 * (YEARS - 0.5), 365.25 / 4 * (QUARTERS - 0.5), 365])
"""Of years, quarters and dated figures, counted back from a statement's latest period."""


class Filings:
    """`live` says that a provider served these figures, which shows that they were public by then."""

    def __init__(self, source: pd.DataFrame, settings: DataSettings, *, live: bool) -> None:
        source = source[np.isfinite(source["value"].to_numpy())]
        known = _known_from(source, settings, live)
        series = [_ranks(source[name]) for name in ("symbol", "statement", "freq", "basis")]
        figure = [*series, days(source["period_end"]), _ranks(source["item"])]
        # Later versions of one figure sort last. The value settles a tie, so the file's order never does.
        order = np.lexsort([source["value"].to_numpy(), days(source["fetched"]), known, *figure[::-1]])
        self._table = source.take(order).reset_index(drop=True)
        self._known = known[order]
        self._symbols, self._symbol = source["symbol"].cat.categories.sort_values(), series[0][order]
        self._period_end = days(self._table["period_end"])
        self._series = starts_of_runs(*(key[order] for key in series)).cumsum()
        self._figure = starts_of_runs(*(key[order] for key in figure)).cumsum()
        self._kept_days = _KEPT_DAYS.astype(int)[positions(self._table["freq"], ["Y", "Q"])]
        self._life = np.where(self._table["statement"] == KEY_RATIOS, settings.ratio_life_days, FOR_EVER)

    def known_at(self, companies: pd.DataFrame, cutoff: Cutoff, prices: PriceHistory) -> Noted:
        companies = companies.drop_duplicates("symbol").sort_values("symbol")
        table = self.versions(companies, companies["symbol"], [cutoff] * len(companies), prices)
        return Noted(table, _hindsight(table, cutoff))

    def versions(
        self, named: pd.DataFrame, symbols: pd.Series, cutoffs: Sequence[Cutoff], prices: PriceHistory
    ) -> pd.DataFrame:
        """What was known of each symbol at its own cutoff, under the name beside it. A symbol may repeat."""
        ranks = positions(symbols, self._symbols)
        first, end = (np.searchsorted(self._symbol, ranks, side) for side in ("left", "right"))
        moment, today, last_candle = (
            np.array(
                [[microseconds(each.at), day(each.date), day(each.last_candle)] for each in cutoffs],
                np.int64,
            )
            .reshape(-1, 3)
            .T
        )
        rows, version = spans(first, end), np.repeat(np.arange(len(named)), end - first)
        age = today[version] - self._period_end[rows]
        known = (self._known[rows] <= moment[version]) & (age >= 0) & (age <= self._life[rows])
        rows, version = rows[known], version[known]
        is_last = np.roll(starts_of_runs(version, self._figure[rows]), -1)
        rows, version = rows[is_last], version[is_last]
        is_first, period_end = starts_of_runs(version, self._series[rows]), self._period_end[rows]
        latest = period_end[np.roll(is_first, -1)][is_first.cumsum() - 1]
        recent = period_end >= latest - self._kept_days[rows]
        table = self._table.take(rows[recent]).reset_index(drop=True)
        table["symbol"] = pd.Categorical(named["symbol"]).take(version[recent])
        return on_share_basis(table, named, positions(symbols, prices.symbols), last_candle, prices)

    def events_by(self, symbols: pd.Series, on: np.ndarray) -> np.ndarray:
        """A count that rises with all that can change what is known of a company at a day's close."""
        return count_by(self._event_keys, positions(symbols, self._symbols), on)

    @cached_property
    def _event_keys(self) -> np.ndarray:
        """A figure counts from the next close, a ratio ends, and a fetch dates results for a day."""
        close = microseconds(Cutoff.at_close(dt.date(1970, 1, 1)).at)
        arrives = np.maximum(-((close - self._known) // MICROSECONDS_A_DAY), self._period_end)
        fetched = days(self._table["fetched"])
        moments = arrives, self._period_end + self._life + 1, fetched, fetched + 1
        keys = (timeline_key(self._symbol, each) for each in moments)
        return np.unique(np.concatenate([key[starts_of_runs(key)] for key in keys]))


def _hindsight(table: pd.DataFrame, cutoff: Cutoff) -> tuple[Note, ...]:
    later = (table["statement"].array != KEY_RATIOS) & (days(table["fetched"]) > day(cutoff.date))
    if not later.any():
        return ()
    restated = np.count_nonzero(np.bincount(table["symbol"].array.codes[later]))
    companies = counted(int(restated), "company", "companies")
    text = (
        f"The accounts of {companies} were taken from the provider after {cutoff.date}. Only periods "
        "published by then are used, but their figures include any later restatement."
    )
    return (Note(code="restated_accounts", text=text),)


def _known_from(source: pd.DataFrame, settings: DataSettings, live: bool) -> np.ndarray:
    """The moment from which each figure counts, in microseconds since 1970."""
    lags = np.array([settings.year_lag_days, settings.quarter_lag_days, 0])
    period_end, fetched = days(source["period_end"]), days(source["fetched"])
    assumed = period_end + lags[positions(source["freq"], ["Y", "Q"])]
    if live:
        assumed = np.minimum(assumed, np.where(fetched == NEVER, period_end, fetched))
    midnight = microseconds(dt.datetime(1970, 1, 1, tzinfo=IST)) + assumed * MICROSECONDS_A_DAY
    published = source["published_at"].dt.tz_localize(None).to_numpy("datetime64[us]").view(np.int64)
    return np.where(published == NEVER, midnight, published)


def _ranks(labels: pd.Series) -> np.ndarray:
    return positions(labels, labels.cat.categories.sort_values()).astype(np.int32)
