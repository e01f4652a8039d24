"""Exponential averages, extremes, volumes and the returns that screens ask for."""

import numpy as np

from stockpicker_assets.core.indicators.sheet import Sheet
from stockpicker_assets.core.indicators.technical import Candles
from stockpicker_assets.core.indicators.year import Year

_EMA_DAYS = (50, 200)


def add_trading(sheet: Sheet, candles: Candles, year: Year) -> None:
    closes, counts = candles.table["close"].to_numpy(), candles.last + 1 - candles.unbroken
    weights = 2 / (np.array(_EMA_DAYS)[:, None] + 1)
    kept = (1 - weights) ** np.arange(counts.max(initial=0), -1, -1)
    sums = np.zeros((len(_EMA_DAYS), sheet.size))
    for at, (start, count) in enumerate(zip(candles.unbroken.tolist(), counts.tolist(), strict=True)):
        sums[:, at] = np.einsum("ij,j->i", kept[:, kept.shape[1] - count :], closes[start : start + count])
    averages = weights * sums + candles.at("close", candles.unbroken) * kept[:, -1 - counts]
    for days, average in zip(_EMA_DAYS, averages, strict=True):
        sheet.put(f"ema{days}", average, candles.needs(days))

    sheet.put("high_52w", np.fmax.reduce(year.highs, axis=0), year.needs)
    sheet.put("low_52w", np.fmin.reduce(year.lows, axis=0), year.needs)
    sheet.put("high_all_time", candles.highest(candles.first), candles.needs_row(candles.first, "a candle"))

    volumes = candles.latest("volume", 20)
    for name, days in (("volume", 1), ("volume_5d", 5), ("volume_20d", 20)):
        sheet.put(name, volumes[-days:].mean(axis=0), candles.needs(days))
    for name, days in (("return_1w_pct", 7), ("return_6m_pct", 180)):
        then = candles.row_days_ago(days)
        change = 100 * (candles.at("close", candles.last) / candles.at("close", then) - 1)
        sheet.put(name, change, candles.needs_row(then, f"{days} days of prices"))
