"""Exponential averages, seeded as TA-Lib seeds them.

Each is a weighted sum of its days. So it is run once, on inputs that isolate each day, and that gives the
weights: row `n` of a result is for a history that ends `n` days after its first.
"""

from functools import cache

import numpy as np

MEMORY = 420
"""What lies further back weighs less than 1e-12 in the slowest average."""


@cache
def wilder_weights(period: int = 14) -> np.ndarray:
    """The first day has none, since a change needs a day before it."""
    return _smoothed(np.eye(MEMORY), period, 1 / period, first=period)


@cache
def macd_weights(fast: int = 12, slow: int = 26, signal: int = 9) -> tuple[np.ndarray, np.ndarray]:
    """The line's and the signal's, for each day's change, so that a price that stands still gives zero."""

    def average(values: np.ndarray, period: int, first: int) -> np.ndarray:
        return _smoothed(values.copy(), period, 2 / (period + 1), first)

    steps = np.tri(MEMORY)
    steps[:, 0] = 0
    line = average(steps, fast, slow - 1) - average(steps, slow, slow - 1)
    return line, average(line, signal, slow + signal - 2)


def weighted(series: np.ndarray, start: np.ndarray, end: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """For each history, from `start` to `end` days later. `series` is finite, and padded by `MEMORY`."""
    days, short = np.lib.stride_tricks.sliding_window_view(series, MEMORY)[start], end < MEMORY - 1
    found = np.einsum("ij,j->i", days, weights[-1])  # Unlike BLAS, it sums a row alike in any company.
    found[short] = np.einsum("ij,ij->i", days[short], weights[end[short]])
    return found


def _smoothed(values: np.ndarray, period: int, weight: float, first: int) -> np.ndarray:
    """Overwrites `values`. Starts at row `first`, from the plain mean of the `period` rows that end there."""
    values[first] = values[first - period + 1 : first + 1].mean(axis=0)
    values[:first] = np.nan
    for day in range(first + 1, len(values)):
        values[day] = weight * values[day] + (1 - weight) * values[day - 1]
    return values
