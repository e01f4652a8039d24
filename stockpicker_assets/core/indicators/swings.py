"""Swing points, support and resistance. Arrays hold time on their last axis, oldest first."""

import numpy as np

SHOULDER = 5
"""A swing high tops this many candles on each side, so it is known only that many days later."""
NEAR_HIGH = 0.05


def swing_highs(highs: np.ndarray) -> np.ndarray:
    """The highs that are swing points, with NaN elsewhere. The first of equal highs counts."""
    length = highs.shape[-1]
    if length <= 2 * SHOULDER:
        return np.full((*highs.shape[:-1], 1), np.nan)
    middle = highs[..., SHOULDER:-SHOULDER]
    tops, covered = highs, 1
    while covered < SHOULDER:  # The highest of each run of that many, by doubling.
        step = min(covered, SHOULDER - covered)
        tops, covered = np.maximum(tops[..., :-step], tops[..., step:]), covered + step
    is_swing = (middle > tops[..., : -SHOULDER - 1]) & (middle >= tops[..., SHOULDER + 1 :])
    return np.where(is_swing, middle, np.nan)


def swing_lows(lows: np.ndarray) -> np.ndarray:
    return -swing_highs(-lows)


def nearest_support(swings: np.ndarray, price: np.ndarray) -> np.ndarray:
    return np.fmax.reduce(np.where(swings < price[..., None], swings, np.nan), axis=-1)


def nearest_resistance(
    swings: np.ndarray, year_high: np.ndarray, price: np.ndarray, atr: np.ndarray
) -> np.ndarray:
    """The nearest swing high over one ATR above. A price within 5% of the year's high has none."""
    nearest = np.fmin.reduce(np.where(swings > (price + atr)[..., None], swings, np.nan), axis=-1)
    return np.where(price >= year_high * (1 - NEAR_HIGH), np.nan, nearest)
