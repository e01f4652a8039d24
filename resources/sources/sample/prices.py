"""Sample candles. A day's candle is the same whichever later day asks for it, until a split rewrites it."""

import datetime as dt
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from resources.sources.sample import chance
from resources.sources.sample.business import Business
from resources.sources.sample.companies import ANCHOR, Company, day_number
from resources.sources.sample.served import Candles

HOLIDAYS = ("01-26", "05-01", "08-15", "10-02", "12-25")
TICK_PAISE = 5
_FIRST_STEP = 2**20
_MARKET = 10**7
"""The seed of the whole market's moves, which no company has."""


class _Sessions(NamedTuple):
    dates: np.ndarray
    days: np.ndarray
    steps: np.ndarray
    """Weekdays counted from long ago."""
    market: np.ndarray


def index_candles(first: dt.date, last: dt.date) -> Candles:
    sessions = _sessions(first, last)
    levels = 20_000 * chance.grow(0.09 * sessions.days / 365.25 + sessions.market)
    prices = np.round(_day_ranges(_MARKET, sessions, levels, 0.008, np.ones(len(levels) - 1)), 2)
    candles = Candles(sessions.dates[1:], prices, np.zeros(len(levels) - 1, dtype=np.int64))
    return candles.where(candles.days >= np.datetime64(first))


def company_candles(company: Company, first: dt.date, last: dt.date, today: dt.date) -> Candles:
    """On the share basis of `today`, as Upstox gives them. Demergers are not adjusted."""
    sessions, business = _sessions(first, last), Business(company)
    own = company.trait("volatility", 0.009, 0.021) * (1.6 if company.loses_money else 1)
    mood = own * chance.wander(chance.seed_of(company.seed, "mood"), sessions.steps, 10)
    mood += company.trait("beta", 0.6, 1.5) * sessions.market
    shares = business.shares(day_number(today))
    closes = business.normal_profit(sessions.days) * business.multiple * chance.grow(mood) / shares
    demerged = np.diff(company.cycles("demerger", sessions.days)) * company.demerges
    overnight = np.where(demerged > 0, closes[1:] / closes[:-1], 1.0)
    prices = _day_ranges(company.seed, sessions, closes, own + 0.003, overnight)
    prices = np.maximum(np.rint(prices * 100 / TICK_PAISE), 1) * TICK_PAISE / 100
    activity = chance.wander(chance.seed_of(company.seed, "volume"), sessions.steps[1:], 4)
    turnover = company.trait("turnover", 0.0008, 0.004) * (1 if company.in_index else 0.3)
    volume = (shares * 1e7 * turnover * chance.grow(0.3 * activity)).astype(np.int64)
    candles = Candles(sessions.dates[1:], prices, volume)
    if company.has_dirty_rows:
        candles = _dirtied(candles, sessions.steps[1:])
    return candles.where(_traded(company, candles.days) & (candles.days >= np.datetime64(first)))


@lru_cache(maxsize=8)
def _sessions(first: dt.date, last: dt.date) -> _Sessions:
    """Trading days from a little before `first`, since a day opens near the close before it."""
    holidays = [f"{year}-{day}" for year in range(first.year - 1, last.year + 1) for day in HOLIDAYS]
    dates = np.arange(np.datetime64(first) - 10, np.datetime64(last) + 1)
    dates = dates[np.is_busday(dates, holidays=holidays)]
    steps = np.busday_count(np.datetime64("1900-01-01"), dates) + _FIRST_STEP
    market = 0.008 * chance.wander(chance.seed_of(_MARKET, "mood"), steps, 10)
    return _Sessions(dates, _day_numbers(dates), steps, market)


def _day_numbers(dates: np.ndarray) -> np.ndarray:
    return (dates - np.datetime64(ANCHOR)).astype(np.int64)


def _day_ranges(
    seed: int, sessions: _Sessions, closes: np.ndarray, spread: float, overnight: np.ndarray
) -> np.ndarray:
    def draw(subject: str) -> np.ndarray:
        return chance.uniform(chance.seed_of(seed, subject), sessions.steps[1:])

    close = closes[1:]
    opening = closes[:-1] * overnight * (1 + spread * (draw("open") - 0.5))
    high = np.maximum(opening, close) * (1 + 0.7 * spread * draw("high"))
    low = np.minimum(opening, close) * (1 - 0.7 * spread * draw("low"))
    return np.array([opening, high, low, close])


def _traded(company: Company, dates: np.ndarray) -> np.ndarray:
    days = _day_numbers(dates) + _FIRST_STEP
    traded = np.ones(len(days), dtype=bool)
    if company.listed_on is not None:
        traded &= days - _FIRST_STEP >= company.listed_on
    if company.trades_thinly:
        traded &= chance.uniform(chance.seed_of(company.seed, "idle"), days) > 0.04
    if company.gets_suspended:
        traded &= (days + int(company.trait("suspension", 0, 300))) % 300 >= 45
    return traded


def _dirtied(candles: Candles, steps: np.ndarray) -> Candles:
    """The faults of the real feed: an overflowed volume, a row of zeros, and a date that comes twice."""
    volume = np.where(steps % 500 == 100, -candles.volume, candles.volume)
    prices = np.where(steps % 700 == 300, 0.0, candles.prices)
    repeats = np.repeat(np.arange(len(steps)), 1 + (steps % 600 == 200))
    return Candles(candles.days, prices, volume).where(repeats)
