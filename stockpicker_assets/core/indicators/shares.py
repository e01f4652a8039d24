"""The number of shares on the run date's basis, which most accounts do not state."""

from dataclasses import dataclass

import numpy as np

from stockpicker_assets.core.indicators.accounts import Accounts
from stockpicker_assets.core.indicators.figures import CRORE, ITEMS, Figures, first_of
from stockpicker_assets.core.indicators.technical import Candles

PLAUSIBLE = (0.4, 1.25)
"""Shares over profit / EPS. Minority interests, which profit includes and EPS does not, push it below 1."""
_SPLITS = (2, 2.5, 5, 10)
_LEAST_BONUS = 1.19
_STILL = 0.05
_DOUBLED = 1.9
_FINE_CAPITAL = 50
"""From so many crore, rounding to whole ones moves a ratio by 2% at most."""


@dataclass(frozen=True)
class Shares:
    at_year_end: np.ndarray
    latest: np.ndarray
    """The exchange's count, where it gave one after the year's end."""
    implied: np.ndarray
    """Whether the count is only profit over EPS, which minority interests inflate."""
    unrecorded: np.ndarray
    """By how much a split or bonus that is not on record has multiplied the stated count."""
    outdated: np.ndarray
    """The accounts are from before the listing, and on a share basis that has plainly changed since."""


def share_count(
    accounts: Accounts, exchange: np.ndarray, face_value: np.ndarray, candles: Candles, provided: np.ndarray
) -> Shares:
    """`provided` is the count, in crore, that a provider's market cap implies."""
    # The face value is today's, so splits after the run date may have lowered it.
    later_splits = np.nan_to_num(1 / candles.at("scale", candles.last), nan=1.0)
    years, balance = accounts.years, accounts.balance
    stated, adjusted = (balance[item][0] for item in ("shares_outstanding", "adjusted_shares"))
    count = _latest(
        balance["equity_capital"][0] / CRORE,
        first_of(adjusted, stated) / CRORE,
        _implied(years["net_profit"] / years["eps"] / CRORE),
        np.stack([np.ones_like(face_value), later_splits]) / face_value,
        balance.shares_since[0],
        balance.splits_since[0],
    )
    # No record of actions reaches back before a listing, when shares are often split many times over.
    untraded = np.isnan(candles.at("close", candles.row_on(np.nan_to_num(years.end[0]).astype(np.int64))))
    outdated = untraded & (first_of(provided, _by_a_later_quarter(accounts)) > _DOUBLED * count)
    count = np.where(outdated, np.nan, count)
    counted = np.isfinite(first_of(adjusted, stated, balance["equity_capital"][0] / face_value))
    latest = first_of(exchange, count * CRORE)
    return Shares(count * CRORE, latest, ~counted, adjusted / stated, outdated)


def exchange_count(accounts: Accounts, figures: Figures) -> np.ndarray:
    """The exchange's latest count of shares, unless it is from before the balance sheet."""
    rows = np.flatnonzero(figures.every("D") & (figures.item == ITEMS.index("shares_outstanding")))
    rows = rows[np.argsort(figures.end[rows], kind="stable")]
    rows = rows[
        ~(figures.end[rows] < accounts.balance.end[0][figures.owner[rows]]) & (figures.value[rows] > 0)
    ]
    latest = np.full(figures.companies, np.nan)
    latest[figures.owner[rows]] = figures.value[rows]
    return latest


def _by_a_later_quarter(accounts: Accounts) -> np.ndarray:
    """Profit over EPS, in crore, unless the profit is so small that minority interests may be most of it."""
    quarters, years = accounts.quarters, accounts.years
    telling = (quarters.end[0] > years.end[0]) & (
        quarters["net_profit"][0] > np.abs(years["net_profit"][0]) / 8
    )
    return np.where(telling, _implied(quarters["net_profit"][0] / quarters["eps"][0] / CRORE), np.nan)


def _latest(
    capital: np.ndarray,
    stated: np.ndarray,
    implied: np.ndarray,
    for_a_rupee: np.ndarray,
    since: np.ndarray,
    splits: np.ndarray,
) -> np.ndarray:
    """As stated, else share capital over face value; but profit over EPS where that belies them. In crore.

    A bonus since the balance sheet has added capital, and a split has lowered the face value. Where no action
    on record says which it was, the reading nearest to profit over EPS is taken.
    """
    implied, a_year_before = implied[:2]
    multiples = np.concatenate([for_a_rupee * since / splits, for_a_rupee, for_a_rupee[:1] * since])
    multiple = _nearest(multiples, capital * multiples / implied)
    # Capital in whole crores is coarse for a small company, so profit over EPS decides within its rounding.
    rounding = np.where((capital % 1 == 0) & (capital < _FINE_CAPITAL), 0.5, 0)
    least, most = (capital - rounding) * multiple, (capital + rounding) * multiple
    count = first_of(stated, np.clip(first_of(implied, capital * multiple), least, most))
    implausible = (count < PLAUSIBLE[0] * implied) | (count > PLAUSIBLE[1] * implied) | (count <= 0)
    # In a year near break-even, minority interests can be most of the profit.
    implausible &= ~((count < implied) & (count >= PLAUSIBLE[0] * a_year_before) & (count <= a_year_before))
    return first_of(np.where(implausible, np.nan, count), implied)


def yearly_shares(
    capital: np.ndarray,
    stated: np.ndarray,
    implied: np.ndarray,
    face_value: np.ndarray,
    since: np.ndarray,
    splits: np.ndarray,
    traded: np.ndarray,
) -> np.ndarray:
    """Crores of shares at each year's end. `implied` is profit over EPS.

    Earlier years follow from the latest by the growth of share capital, less what bonuses added to it.
    """
    implied, capital = _implied(implied), np.where(capital > 0, capital, np.nan)
    seen, grown = implied[:-1] / implied[1:], capital[:-1] / capital[1:]
    actions = since[1:] / since[:-1]
    on_record = actions / (splits[1:] / splits[:-1])
    bonuses = np.stack(
        [on_record, np.ones_like(actions), *(np.fmax(actions / split, 1) for split in _SPLITS)]
    )
    bonus = _nearest(bonuses, grown / bonuses / seen)
    rounding = np.where((capital % 1 == 0)[:-1] & (capital % 1 == 0)[1:], 0.5, 0)
    least, most = ((capital[:-1] + way * rounding) / (capital[1:] - way * rounding) for way in (-1, 1))
    growth = np.where(capital[1:] >= _FINE_CAPITAL, grown / bonus, np.clip(1.0, least / bonus, most / bonus))
    growth = first_of(stated[:-1] / stated[1:], growth)
    # Either of these is most likely a bonus that is not on record, such as one just before a listing.
    unmoved = (growth > _LEAST_BONUS) & (np.abs(seen - 1) < (growth - 1) / 5)
    growth = np.where(unmoved | ((growth > _DOUBLED) & (traded[1:] == 0)), np.nan, growth)
    # Some sources give only profit over EPS. Minority interests move it, so only stillness is believed.
    growth = first_of(growth, np.where(np.isnan(grown) & (np.abs(seen - 1) < _STILL), seen, np.nan))
    latest = _latest(capital[0], stated[0], implied, 1 / face_value[None], since[0], splits[0])
    return latest / np.vstack([np.ones_like(latest), growth.cumprod(axis=0)])


def _implied(shares: np.ndarray) -> np.ndarray:
    return np.where(np.isfinite(shares) & (shares > 0), shares, np.nan)


def _nearest(choices: np.ndarray, ratios: np.ndarray) -> np.ndarray:
    """The choice whose ratio is nearest to one, and the first where none is known."""
    distance = np.nan_to_num(np.abs(np.log(ratios)), nan=np.inf)
    return np.take_along_axis(choices, distance.argmin(axis=0)[None], axis=0)[0]
