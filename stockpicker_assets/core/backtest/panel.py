"""Prices as a portfolio meets them: a row for each trading day and a column for each company."""

import datetime as dt
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from schemas.errors import InputError
from stockpicker_assets.core.market.arrays import day, days
from stockpicker_assets.core.market.prices import PriceHistory

LOCKED_MOVE = 0.019
"""The narrowest price band is 2%. A day with a single price, this far from the last, was locked."""
GONE_AFTER_DAYS = 30
"""A share is taken to be delisted if the data goes on this long after its last candle."""
BENCHMARKS = ("NIFTY 500", "NIFTY 50", "SENSEX", "S&P 500")


@dataclass(frozen=True)
class Panel:
    """Prices follow the worth of a holding, so what a demerger pays out stays invested in the parent."""

    days: np.ndarray
    symbols: pd.Index
    open: np.ndarray
    """NaN on a day without trades."""
    close: np.ndarray
    """The last close so far. NaN before the first."""
    locked: np.ndarray
    """+1 where a share was locked at its upper band, so that nobody sold; -1 at its lower band."""
    gone_after: np.ndarray
    """The row of a delisted share's last candle. Past the end for the others."""

    @cached_property
    def dates(self) -> pd.DatetimeIndex:
        return pd.DatetimeIndex(self.days.astype("datetime64[D]").astype("datetime64[us]"))

    def row_after(self, dates: pd.Series) -> np.ndarray:
        """The first trading day after each date, on which its decision is filled."""
        return np.searchsorted(self.days, days(dates), side="right")

    def returns(self, first: np.ndarray, last: np.ndarray, columns: np.ndarray) -> np.ndarray:
        """From the open of row `first` to the close of row `last`. NaN if that lies past the end."""
        known = (first <= last) & (last < len(self.days)) & (columns >= 0)
        found = np.full(len(first), np.nan)
        found[known] = self.close[last[known], columns[known]] / self.open[first[known], columns[known]] - 1
        return found


def first_close_from(prices: PriceHistory, date: dt.date) -> dt.date:
    later = prices.day[prices.day >= day(date)]
    return date + dt.timedelta(days=int(later.min()) - day(date)) if len(later) else date


def stock_panel(prices: PriceHistory, first: dt.date, last: dt.date) -> Panel:
    """From the last trading day on or before `first`, or the earliest there is, to `last`."""
    trading = np.sort(pd.unique(prices.day[prices.day <= day(last)]))
    trading = trading[max(int(np.searchsorted(trading, day(first), side="right")) - 1, 0) :]
    if len(trading) < 2:
        raise InputError(
            f"The data has no trading day after {first} and up to {last}. Choose a range that it covers."
        )
    scale = prices.holding_scale()
    open_, close = prices.column("open") * scale, prices.column("close") * scale
    move = open_ / np.roll(close, 1) - 1
    one_price = (prices.column("high") == prices.column("low")) & (prices.owner == np.roll(prices.owner, 1))
    locked = np.where(one_price & (np.abs(move) >= LOCKED_MOVE), np.sign(move), 0).astype(np.int8)
    inside = np.flatnonzero((prices.day >= trading[0]) & (prices.day <= trading[-1]))
    slot = np.searchsorted(trading, prices.day[inside]), prices.owner[inside]

    def spread(values: np.ndarray, empty: float) -> np.ndarray:
        grid = np.full((len(trading), len(prices.symbols)), empty, values.dtype)
        grid[slot] = values[inside]
        return grid

    final = prices.day[np.maximum(prices.bounds[1:] - 1, 0)]
    gone = final < prices.day.max() - GONE_AFTER_DAYS
    return Panel(
        trading,
        prices.symbols,
        spread(open_, np.nan),
        pd.DataFrame(spread(close, np.nan)).ffill().to_numpy(),
        spread(locked, 0),
        np.where(gone, np.searchsorted(trading, final), len(trading)),
    )


def index_panel(indices: pd.DataFrame, stocks: Panel) -> Panel | None:
    """The broadest index that covers the whole range, on the stocks' trading days."""
    usable = indices[indices["close"] > 0].sort_values(["date", "close"])
    series = {str(name).upper(): rows for name, rows in usable.groupby("index", observed=True)}
    slack = pd.Timedelta(days=10)
    for name in (*BENCHMARKS, *(series if len(series) == 1 else ())):
        rows = series.get(name, usable[:0]).drop_duplicates("date").set_index("date")
        if rows.empty or rows.index[0] > stocks.dates[0] or rows.index[-1] < stocks.dates[-1] - slack:
            continue
        close = rows["close"].reindex(stocks.dates, method="ffill")
        # Where the source has closes only, the close before stands in for the open.
        open_ = rows["open"].where(rows["open"] > 0).reindex(stocks.dates).fillna(close.shift())
        return Panel(
            stocks.days,
            pd.Index([name]),
            open_.to_numpy()[:, None],
            close.to_numpy()[:, None],
            np.zeros((len(close), 1), np.int8),
            np.array([len(close)]),
        )
    return None
