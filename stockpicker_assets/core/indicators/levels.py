"""Bollinger bands, the 50/200 cross, support and resistance."""

import numpy as np

from stockpicker_assets.core.indicators import swings
from stockpicker_assets.core.indicators.sheet import Sheet
from stockpicker_assets.core.indicators.technical import WARM_UP, Candles
from stockpicker_assets.core.indicators.year import Year
from stockpicker_assets.core.market.arrays import running

CROSS_MEMORY = 100
FLAT = "the price has not moved"


def add_levels(sheet: Sheet, candles: Candles, year: Year) -> None:
    closes = candles.latest("close", 200 + CROSS_MEMORY + 1)
    _add_bands(sheet, candles, closes[-20:])
    _add_cross(sheet, candles, closes)
    _add_range(sheet, candles, year)


def _add_bands(sheet: Sheet, candles: Candles, closes: np.ndarray) -> None:
    middle, reach, needs = closes.mean(axis=0), 2 * closes.std(axis=0), candles.needs(20)
    sheet.put("bollinger_upper", middle + reach, needs)
    sheet.put("bollinger_lower", middle - reach, needs)
    place = 100 * (closes[-1] - middle + reach) / (2 * reach)
    sheet.put("bollinger_position_pct", place, [*needs, (reach < 1e-9 * middle, FLAT)])


def _add_cross(sheet: Sheet, candles: Candles, closes: np.ndarray) -> None:
    needs = candles.needs(200)
    sheet.put("sma50_vs_sma200_pct", 100 * (sheet.values["sma50"] / sheet.values["sma200"] - 1), needs)
    # Summed from the newest back, so that a short history spoils only the days that reach past its start.
    usable = np.arange(len(closes))[:, None] <= candles.last - candles.unbroken
    sums, seen = np.full((len(closes) + 1, sheet.size), np.nan), CROSS_MEMORY + 2
    sums[0] = 0
    np.copyto(sums[1:], closes[::-1], where=usable)
    running(np.add, sums)
    fast, slow = ((sums[days : days + seen] - sums[:seen]) / days for days in (50, 200))
    gap = (fast - slow).round(8)
    other_side = gap * gap[0] < 0
    age = np.where(other_side.any(axis=0), other_side.argmax(axis=0) - 1, np.nan)
    sheet.put("cross_age_days", age, needs, f"no cross is seen in the last {CROSS_MEMORY} trading days")


def _add_range(sheet: Sheet, candles: Candles, year: Year) -> None:
    close, needs = sheet.values["close"], candles.needs(WARM_UP)
    high, low = np.fmax.reduce(year.highs, axis=0), np.fmin.reduce(year.lows, axis=0)
    place = (100 * (close - low) / (high - low)).clip(0, 100)
    sheet.put("range_position_52w_pct", place, year.needs, FLAT)
    support = swings.nearest_support(swings.swing_lows(year.lows.T), close)
    sheet.put("support", support, needs, "no swing low of the last year lies below the price")
    resistance = swings.nearest_resistance(
        swings.swing_highs(year.highs.T), high, close, sheet.values["atr14"]
    )
    near_high = (close >= high * (1 - swings.NEAR_HIGH), "the price is within 5% of its 52-week high")
    sheet.put(
        "resistance", resistance, [*needs, near_high], "no swing high lies over one ATR above the price"
    )
