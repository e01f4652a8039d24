"""Beta, a year's volatility and worst fall, traded value and the price band."""

import numpy as np
import pandas as pd

from stockpicker_assets.core.indicators.sheet import Refusal, Sheet
from stockpicker_assets.core.indicators.technical import TRADING_DAYS, Candles
from stockpicker_assets.core.indicators.year import Year
from stockpicker_assets.core.market.arrays import running
from stockpicker_assets.core.market.backdrop import NO_INDEX, Backdrop

LEAST_RETURNS = 150
"""A share that traded on fewer days of the year looks calmer than it is."""
FEW_DAYS = f"it traded on fewer than {LEAST_RETURNS} days of the year"


def add_risk(sheet: Sheet, companies: pd.DataFrame, candles: Candles, year: Year) -> None:
    deviations, count = _centred(year.returns, np.isfinite(year.returns))
    sheet.put(
        "volatility_1y_pct",
        100 * np.sqrt((deviations**2).sum(axis=0) / (count - 1) * TRADING_DAYS),
        _needs(year),
    )

    closes = year.closes[1:]
    falls = closes / running(np.fmax, closes.copy()) - 1
    sheet.put("worst_drawdown_1y_pct", 100 * np.fmin.reduce(falls, axis=0), year.needs)

    # Money traded is the same on either side of a gap, so only a short history rules it out.
    traded = np.median(candles.latest("close", 20) * candles.latest("volume", 20), axis=0)
    exported = sheet.values["close"] * sheet.values["volume_20d"]  # Where there are no candles.
    traded = np.where(candles.count > 0, traded, exported)
    refusals = [(refused & np.isnan(traded), reason) for refused, reason in candles.needs(20)[:2]]
    sheet.put("traded_value_mn", (traded / 1e6).round(6), refusals)
    band = companies["price_band_pct"].to_numpy(float)
    sheet.put(
        "price_band_pct", np.where((band > 0) & (band <= 100), band, np.nan), otherwise="none is supplied"
    )


def add_beta(sheet: Sheet, companies: pd.DataFrame, candles: Candles, year: Year, backdrop: Backdrop) -> None:
    returns = year.returns
    index_closes, index_names = _index_on_same_days(companies, candles, year, backdrop)
    index_returns = np.diff(np.log(index_closes), axis=0)
    paired = np.isfinite(returns) & np.isfinite(index_returns)
    (own, pairs), (market, _) = _centred(returns, paired), _centred(index_returns, paired)
    no_beta = [
        (index_names == "", NO_INDEX),
        (pairs < LEAST_RETURNS, "the index has too few days of that year"),
    ]
    beta = (own * market).sum(axis=0) / (market**2).sum(axis=0)
    sheet.put("beta_1y", beta, [*_needs(year), *no_beta], basis="against " + index_names)


def _needs(year: Year) -> list[Refusal]:
    return [*year.needs, (np.isfinite(year.returns).sum(axis=0) < LEAST_RETURNS, FEW_DAYS)]


def _centred(values: np.ndarray, used: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each used value less its company's mean, with zero for the rest, and how many were used."""
    count = used.sum(axis=0)
    kept = np.where(used, values, 0)
    return np.where(used, kept - kept.sum(axis=0) / count, 0), count


def _index_on_same_days(
    companies: pd.DataFrame, candles: Candles, year: Year, backdrop: Backdrop
) -> tuple[np.ndarray, np.ndarray]:
    """A day that a share missed then makes both returns span the same two days."""
    closes, names = np.full(year.rows.shape, np.nan), np.full(len(companies), "", object)
    if not len(candles.day):
        return closes, names
    for currency in companies["currency"].unique():
        if index := backdrop.index(currency):
            own = (companies["currency"] == currency).to_numpy()
            closes[:, own] = index.on(candles.day.take(year.rows[:, own], mode="clip"))
            names[own] = index.name
    return closes, names
