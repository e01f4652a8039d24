"""The number of shares on the run date, which most accounts do not state."""

import numpy as np

from stockpicker_assets.core.indicators.accounts import Accounts, first_of

PLAUSIBLE = (0.4, 1.25)
"""Shares over profit / EPS. Minority interests, which profit includes and EPS does not, push it below 1."""
_CRORE = 1e7


def share_count(accounts: Accounts, face_value: np.ndarray, later_splits: np.ndarray) -> np.ndarray:
    """Share capital over face value where profit over EPS bears it out, and otherwise the latter.

    The face value is today's. A bonus adds capital and a split lowers the face value, and the
    candles do not say which of them happened, so the reading nearest to profit over EPS is taken.
    """
    years, balance = accounts.years, accounts.balance
    implied = years["net_profit"][0] / years["eps"][0]
    implied = np.where(np.isfinite(implied) & (implied > 0), implied, np.nan)
    since = balance.shares_since[0]
    multiples = np.stack([since, later_splits, np.ones_like(since)]) / face_value
    capital = balance["equity_capital"][0]
    distance = np.nan_to_num(np.abs(np.log(capital * multiples / implied)), nan=np.inf)
    multiple = np.take_along_axis(multiples, distance.argmin(axis=0)[None], axis=0)[0]
    # Capital in whole crores is coarse for a small company, so profit over EPS decides within its rounding.
    rounding = np.where(capital % _CRORE == 0, _CRORE / 2, 0)
    from_capital = np.clip(
        first_of(implied, capital * multiple),
        (capital - rounding) * multiple,
        (capital + rounding) * multiple,
    )
    stated = first_of(balance["shares_outstanding"][0] * since, from_capital)
    implausible = (stated < PLAUSIBLE[0] * implied) | (stated > PLAUSIBLE[1] * implied) | (stated <= 0)
    return first_of(np.where(implausible, np.nan, stated), implied)
