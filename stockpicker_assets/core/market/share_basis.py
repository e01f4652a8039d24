"""Per-share figures and counts of shares, moved across splits and bonuses to the basis of the run date."""

import datetime as dt

import numpy as np
import pandas as pd

from stockpicker_assets.core.market.arrays import NEVER, day, days, positions
from stockpicker_assets.core.market.prices import PriceHistory

_ITEMS = ("eps", "adjusted_shares", "equity_capital", "shares_outstanding")
_EPS, _ADJUSTED = 0, 1
_PERIOD = ["symbol", "basis", "freq", "period_end"]


def on_share_basis(
    table: pd.DataFrame, companies: pd.DataFrame, owners: np.ndarray, on: np.ndarray, prices: PriceHistory
) -> pd.DataFrame:
    """`owners` are the companies' places in `prices`, and `on` the days whose basis they are to have."""
    item = positions(table["item"], _ITEMS)
    rows = np.flatnonzero(item >= 0)
    figures, item = table.take(rows), item[rows]
    company, period_end = positions(figures["symbol"], companies["symbol"]), days(figures["period_end"])
    owners, on = owners[company], on[company]
    # A provider restates EPS, and a workbook its adjusted count, up to the day that they were fetched.
    fetched = days(figures["fetched"])
    restated_to = np.where(fetched == NEVER, day(dt.date.max), fetched)
    factor = prices.share_factor(owners, np.where(item <= _ADJUSTED, restated_to, period_end), on)
    since, splits = np.where(item == _EPS, 1, 1 / factor), np.ones(len(rows))
    counts = np.flatnonzero(item > _ADJUSTED)
    splits[counts] = 1 / prices.split_factor(owners[counts], period_end[counts], on[counts])

    undated = np.flatnonzero((item == _EPS) & (fetched == NEVER))
    published = days(figures["published_at"].take(undated).dt.tz_localize(None))
    as_filed = prices.share_factor(owners[undated], np.maximum(published, period_end[undated]), on[undated])
    if (open_ := as_filed != factor[undated]).any():
        undated, as_filed = undated[open_], as_filed[open_]
        counted = _counts(figures.assign(since=since, splits=splits).take(counts), companies)
        ratio = _counted_over_implied(figures.take(undated), table, counted)
        nearer = np.abs(np.log(ratio * as_filed)) < np.abs(np.log(ratio * factor[undated]))
        factor[undated[nearer]] = as_filed[nearer]

    eps = np.flatnonzero(item == _EPS)
    kept = np.ones(len(rows))
    # Profit from before a demerger includes the business that left, and the price no longer does.
    kept[eps] = prices.demerger_factor(owners[eps], period_end[eps], on[eps])
    columns = np.ones((4, len(table)))
    columns[:, rows] = np.round([np.where(item == _EPS, factor * kept, 1), since, splits, kept], 12)
    traded = np.zeros(len(table), bool)
    traded[rows[counts]] = prices.last_rows(owners[counts], period_end[counts])[1]
    added = dict(zip(("scale", "shares_since", "splits_since", "kept"), columns, strict=True))
    added |= {"value": table["value"] * columns[0], "traded": traded}
    return pd.DataFrame(dict(table.items()) | added, copy=False)


def _counts(figures: pd.DataFrame, companies: pd.DataFrame) -> pd.Series:
    """Each company's latest count of shares: as stated, else its capital in crore over the face value."""
    face_value = (
        figures["symbol"].astype("str").map(companies.set_index("symbol")["face_value"]).astype(float)
    )
    from_capital = (figures["value"] * 1e7 / face_value / figures["splits"]).where(_in_crore(figures))
    stated = figures["item"] == "shares_outstanding"
    counts = figures.assign(
        count=figures["value"].where(stated, from_capital) * figures["since"], stated=stated
    )
    return (
        counts.sort_values(["period_end", "stated"]).groupby(counts["symbol"].astype("str"))["count"].last()
    )


def _counted_over_implied(eps: pd.DataFrame, table: pd.DataFrame, counted: pd.Series) -> np.ndarray:
    """EPS with no day of fetching may be as filed or restated. The right one makes profit / EPS the count."""
    profits = table[(table["item"] == "net_profit") & _in_crore(table)].drop_duplicates(_PERIOD)
    profit = eps[_PERIOD].merge(profits[[*_PERIOD, "value"]], how="left")["value"].to_numpy() * 1e7
    for_all_shares = eps["symbol"].astype("str").map(counted).to_numpy(float) * eps["value"].to_numpy()
    return np.where(for_all_shares * profit > 0, for_all_shares / np.where(profit == 0, 1, profit), np.nan)


def _in_crore(figures: pd.DataFrame) -> pd.Series:
    return figures["unit"].isin([unit for unit in figures["unit"].cat.categories if "cr" in unit])
