"""Exponential averages, seeded as TA-Lib seeds them. Rows are days, oldest first; columns are companies."""

from itertools import pairwise

import numpy as np


def smoothed(values: np.ndarray, period: int, weight: float, first: int) -> np.ndarray:
    """Overwrites `values`. Starts at row `first`, from the plain mean of the `period` rows that end there."""
    values[first] = values[first - period + 1 : first + 1].mean(axis=0)
    values[:first] = np.nan
    for before, today in pairwise(values[first:]):
        today *= weight
        today += before * (1 - weight)
    return values


def wilder(values: np.ndarray, period: int = 14) -> np.ndarray:
    """Overwrites `values`. Row 0 is skipped, since a change needs a day before it."""
    return smoothed(values, period, 1 / period, first=period)


def macd(
    closes: np.ndarray, fast: int = 12, slow: int = 26, signal: int = 9
) -> tuple[np.ndarray, np.ndarray]:
    def average(values: np.ndarray, period: int, first: int) -> np.ndarray:
        return smoothed(values.copy(), period, 2 / (period + 1), first)

    line = average(closes, fast, slow - 1) - average(closes, slow, slow - 1)
    return line, average(line, signal, slow + signal - 2)
