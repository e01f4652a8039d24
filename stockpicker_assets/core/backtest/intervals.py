"""95% intervals by the stationary bootstrap, which resamples runs of days and so allows for overlap."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from schemas.backtest import Estimate

REPLICATIONS = 1000
LEAST_BLOCKS = 5
"""With fewer blocks than this in a sample, its interval would be far too narrow, and none is given."""


def bootstrap(
    sample: np.ndarray, statistic: Callable[[np.ndarray], np.ndarray], block: int
) -> np.ndarray | None:
    """The lower and upper ends for each figure that `statistic` gives. The seed is fixed, so they repeat."""
    if len(sample) < max(LEAST_BLOCKS * block, 10):
        return None
    from arch.bootstrap import StationaryBootstrap  # Over a second, which only a backtest should pay.

    with np.errstate(divide="ignore", invalid="ignore"):
        return StationaryBootstrap(block, sample, seed=0).conf_int(
            statistic, REPLICATIONS, method="percentile"
        )


def estimate(value: float, ends: np.ndarray | None, samples: int) -> Estimate:
    low, high = interval(ends) or (None, None)
    return Estimate(value=round(value, 4), low=low, high=high, samples=samples)


def interval(ends: np.ndarray | None) -> tuple[float, float] | None:
    if ends is None or not np.isfinite(ends).all():
        return None
    low, high = ends.ravel().round(4).tolist()
    return low, high


def mean_over_dates(values: pd.Series, dates: pd.Series, horizon: int) -> Estimate | None:
    """The mean of values that each look `horizon` trading days ahead of their date.

    Values of one date move together, and so do those of dates whose windows overlap. Whole dates are
    therefore resampled, in blocks twice as long as the overlap.
    """
    by_date = values.groupby(dates).agg(["sum", "count"]).query("count > 0")
    if by_date.empty:
        return None
    apart = np.diff(by_date.index.to_numpy("datetime64[D]")).astype(float)
    overlap = np.ceil(horizon * 7 / 5 / np.median(apart)) if len(apart) else 1
    sample = by_date.to_numpy(float)

    def mean(rows: np.ndarray) -> np.ndarray:
        return rows[:, :1].sum(axis=0) / rows[:, 1].sum()

    ends = bootstrap(sample, mean, block=1 if overlap <= 1 else int(2 * overlap))
    return estimate(float(mean(sample)[0]), ends, int(by_date["count"].sum()))
