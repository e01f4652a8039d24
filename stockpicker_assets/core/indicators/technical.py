"""Columns from daily candles."""

import copy
from functools import cache, partial
from typing import Self

import numpy as np
import pandas as pd

from stockpicker_assets.core.indicators.sheet import Refusal, Sheet
from stockpicker_assets.core.indicators.smoothing import MEMORY, macd_weights, weighted, wilder_weights
from stockpicker_assets.core.market.arrays import (
    FOR_EVER,
    Days,
    count_by,
    days,
    iso,
    pick,
    positions,
    timeline_key,
)
from stockpicker_assets.core.market.corporate_actions import HOLE_DAYS, UNEXPLAINED_GAP

WARM_UP = 100
"""Until then an exponential average still depends on where it started."""
TRADING_DAYS = 252
_DAYS_AT_ONCE = 16
"""Their row numbers then stay in the processor's cache."""
NO_CANDLES = "there are no candles"


class Candles:
    """Each company's stretch of the candles table."""

    def __init__(self, table: pd.DataFrame, symbols: pd.Series) -> None:
        self.table = table
        owner, self.day = positions(table["symbol"], symbols), days(table["date"])
        self._key = timeline_key(owner, self.day)
        gaps = np.flatnonzero(table["event"] == UNEXPLAINED_GAP)
        holes = np.flatnonzero(np.diff(self.day) > HOLE_DAYS) + 1
        breaks = {
            row: f"it spans an unexplained opening gap on {date}; if that was a demerger, split or bonus, "
            "add it to `corporate_actions` in a data folder"
            for row, date in zip(gaps.tolist(), iso(self.day[gaps]), strict=True)
        } | {
            row: f"it spans the days between {before} and {after}, for which there are no prices"
            for row, before, after in zip(
                holes.tolist(), iso(self.day[holes - 1]), iso(self.day[holes]), strict=True
            )
        }
        self._breaks = np.array([-1, *sorted(breaks)])
        self._reasons = np.array([breaks.get(row) for row in self._breaks.tolist()], object)
        rows, scale = np.flatnonzero(table["event"] == "demerger"), table["scale"].to_numpy()
        self._large_demergers = np.append(-1, rows[scale[rows - 1] <= 0.8 * scale[rows]])
        self.moves = cache(partial(_moves, table))  # Not a property, so that copies share it.
        self._choose(np.arange(len(symbols)), -FOR_EVER, FOR_EVER)

    def between(self, at: np.ndarray, earliest: np.ndarray, latest: np.ndarray) -> Self:
        """The companies at these places, each with only the candles of its own days."""
        part = copy.copy(self)
        part._choose(at, earliest, latest)
        return part

    def _choose(self, owners: np.ndarray, earliest: Days, latest: Days) -> None:
        self._owners = owners
        self.first = np.searchsorted(self._key, timeline_key(owners, earliest))
        self.last = count_by(self._key, owners, latest) - 1
        self.count = self.last + 1 - self.first
        self.last_day = pick(self.day, self.last, self.count > 0, 0)
        last_break = np.searchsorted(self._breaks, self.last, "right") - 1
        self.unbroken = np.maximum(self._breaks[last_break], self.first)
        """The first row after which there is no unexplained gap, and no hole in the days."""
        self._gap_reasons = self._reasons[last_break]

    def at(self, column: str, rows: np.ndarray) -> np.ndarray:
        """Each company's value at a row number. NaN outside its own rows, here and below."""
        values = self.table[column].to_numpy()
        return pick(values, rows, (rows >= self.first) & (rows <= self.last))

    def run(self, column: str, start: np.ndarray, count: int) -> np.ndarray:
        """So many values from each company's row `start` on, by day and company."""
        values = self.table[column].to_numpy(float) if len(self.table) else np.zeros(1)
        found = np.empty((count, len(start)))
        for first in range(0, count, _DAYS_AT_ONCE):
            days = np.arange(first, min(first + _DAYS_AT_ONCE, count))[:, None]
            values.take(start + days, mode="clip", out=found[first : first + _DAYS_AT_ONCE])
        early, late = (self.first - start).clip(0, count), (self.last + 1 - start).clip(0, count)
        short, days = np.flatnonzero((early > 0) | (late < count)), np.arange(count)[:, None]
        found[:, short] = np.where((days >= early[short]) & (days < late[short]), found[:, short], np.nan)
        return found

    def latest(self, column: str, count: int) -> np.ndarray:
        return self.run(column, self.last + 1 - count, count)

    def highest(self, start: np.ndarray) -> np.ndarray:
        """Each company's highest price from a row on."""
        highs, priced = self.table["high"].to_numpy(), np.flatnonzero(start <= self.last)
        found = np.full(len(start), np.nan)
        ends = np.column_stack([start[priced], self.last[priced]])
        found[priced] = np.maximum(np.maximum.reduceat(highs, ends.ravel())[::2], highs[ends[:, 1]])
        return found

    def row_days_ago(self, calendar_days: int) -> np.ndarray:
        """The last row on or before that many days before the last candle."""
        return self.row_on(self.last_day - calendar_days)

    def row_on(self, day_numbers: np.ndarray) -> np.ndarray:
        """The last row on or before each company's day."""
        return (count_by(self._key, self._owners, day_numbers) - 1).clip(self.first - 1, self.last)

    def last_large_demerger(self) -> np.ndarray:
        """The day of each company's last demerger that took a fifth of its value or more, or NaN."""
        rows = self._large_demergers[np.searchsorted(self._large_demergers, self.last, "right") - 1]
        return pick(self.day, rows, rows > self.first)

    def needs_row(self, rows: np.ndarray, history: str) -> list[Refusal]:
        return [
            (self.count == 0, NO_CANDLES),
            (rows < self.first, f"it needs {history}, and the history is shorter"),
            (rows < self.unbroken, self._gap_reasons),
        ]

    def needs(self, count: int) -> list[Refusal]:
        return self.needs_row(self.last + 1 - count, f"{count} candles")


def _moves(table: pd.DataFrame) -> np.ndarray:
    """Each row's change from the row before, that as a gain, its size, and the true range."""
    high, low, close = (table[name].to_numpy(float) for name in ("high", "low", "close"))
    moves, before = np.zeros((4, len(table) + MEMORY)), close[:-1]
    changes, gains, sizes, ranges = moves[:, 1 : max(len(table), 1)]
    np.subtract(close[1:], before, out=changes)
    np.maximum(changes, 0, out=gains)
    np.abs(changes, out=sizes)
    np.subtract(np.maximum(high[1:], before), np.minimum(low[1:], before), out=ranges)
    moves[~np.isfinite(moves)] = 0  # Or one company's overflow would spoil the sums of the one before.
    return moves


def add_technical(sheet: Sheet, candles: Candles, today: Days, price_day: np.ndarray) -> None:
    """`price_day` is the day of each company's close, which may be a provider's."""
    close = candles.at("close", candles.last)
    sheet.put("close", close, otherwise=NO_CANDLES)
    sheet.put("last_candle_age_days", today - price_day, otherwise=NO_CANDLES)
    sheet.put("candle_count", candles.count)
    with np.errstate(divide="ignore", invalid="ignore"):
        _add_averages(sheet, candles, close)
        _add_oscillators(sheet, candles, close)
        _add_activity(sheet, candles)
        _add_returns(sheet, candles, close)


def _add_averages(sheet: Sheet, candles: Candles, close: np.ndarray) -> None:
    closes = candles.latest("close", 200)
    for period in (20, 50, 200):
        average, needs = closes[-period:].mean(axis=0), candles.needs(period)
        sheet.put(f"sma{period}", average, needs)
        sheet.put(f"price_vs_sma{period}_pct", 100 * (close / average - 1), needs)


def _add_oscillators(sheet: Sheet, candles: Candles, close: np.ndarray) -> None:
    start = np.maximum(candles.unbroken, candles.last + 1 - MEMORY)
    end, needs = np.maximum(candles.last - start, 0), candles.needs(WARM_UP)
    changes, *moves = candles.moves()
    gain, movement, true_range = (weighted(each, start, end, wilder_weights()) for each in moves)
    sheet.put("rsi14", 100 * gain / movement, needs, otherwise="the price has not moved")
    sheet.put("atr14", true_range, needs)
    sheet.put("atr_pct", 100 * true_range / close, needs)

    line, signal = (weighted(changes, start, end, weights) for weights in macd_weights())
    sheet.put("macd", line, needs)
    sheet.put("macd_signal", signal, needs)
    sheet.put("macd_hist", line - signal, needs)


def _add_activity(sheet: Sheet, candles: Candles) -> None:
    closes, volumes = candles.latest("close", 21), candles.latest("volume", 21)
    deviation = np.diff(np.log(closes), axis=0).std(axis=0, ddof=1)
    sheet.put("volatility_20d_pct", 100 * deviation * np.sqrt(TRADING_DAYS), candles.needs(21))
    usual = volumes[:-1].mean(axis=0)
    sheet.put(
        "volume_ratio_20d", volumes[-1] / usual, candles.needs(21), "nothing traded in the 20 days before"
    )


def _add_returns(sheet: Sheet, candles: Candles, close: np.ndarray) -> None:
    year_ago = candles.row_days_ago(365)
    for name, rows, history in (
        ("return_5d_pct", candles.last - 5, "6 candles"),
        ("return_30d_pct", candles.row_days_ago(30), "30 days of prices"),
        ("return_90d_pct", candles.row_days_ago(90), "90 days of prices"),
        ("return_1y_pct", year_ago, "a year of prices"),
    ):
        sheet.put(name, 100 * (close / candles.at("close", rows) - 1), candles.needs_row(rows, history))
    peak = np.maximum(candles.highest(year_ago + 1), close)
    sheet.put("drawdown_52w_pct", 100 * (close / peak - 1), candles.needs_row(year_ago, "a year of prices"))
