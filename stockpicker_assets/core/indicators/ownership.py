"""Promoter and institutional holding, and cash flow against profit."""

import numpy as np
import pandas as pd

from schemas.columns import reasons
from stockpicker_assets.core.indicators.accounts import Accounts
from stockpicker_assets.core.indicators.figures import Figures
from stockpicker_assets.core.indicators.history import HOLDING_LIFE_DAYS
from stockpicker_assets.core.indicators.sheet import Sheet
from stockpicker_assets.core.market.arrays import FOR_EVER, count_by, days, pick, positions, timeline_key

HOLDERS = ("promoter_pct", "fii_pct", "dii_pct")


class Line:
    """Some rows of the fundamentals, as a series for each company."""

    def __init__(self, table: pd.DataFrame, owner: np.ndarray, used: np.ndarray, companies: int) -> None:
        rows = np.flatnonzero(used & (owner >= 0))
        ends = days(table["period_end"].take(rows))
        order = np.lexsort([ends, owner[rows]])
        self._rows, self._ends, self._owner = rows[order], ends[order], owner[rows[order]]
        self._values, self._units = table["value"].to_numpy(), table["unit"].array.codes
        self._companies, self._key = np.arange(companies), timeline_key(self._owner, self._ends)

    def _last_by(self, latest: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        at = count_by(self._key, self._companies, np.nan_to_num(latest, nan=-FOR_EVER).astype(np.int64)) - 1
        return at, pick(self._owner, at, at >= 0, -1) == self._companies

    def last_end(self) -> np.ndarray:
        return pick(self._ends, *self._last_by(np.full(len(self._companies), FOR_EVER)))

    def near(self, ends: np.ndarray, slack: int = 0) -> tuple[np.ndarray, np.ndarray]:
        """The value and the unit's code of each company's period that ends within `slack` days of `ends`."""
        at, own = self._last_by(ends + slack)
        found = pick(self._ends, at, own) >= ends - slack
        rows = pick(self._rows, at, found, 0)
        return pick(self._values, rows, found), pick(self._units, rows, found)


def holdings(figures: Figures) -> np.ndarray:
    """The latest filing's day, then the promoters' and the institutions' part, now and a year before."""
    rows, size = np.flatnonzero(figures.of("shareholding")), figures.companies
    table, owner = figures.table[["item", "period_end", "value", "unit"]].take(rows), figures.owner[rows]
    filed = table["value"].between(0, 100).to_numpy()
    item = positions(table["item"], HOLDERS)
    promoters, foreign, domestic = (Line(table, owner, filed & (item == at), size) for at in range(3))
    latest = Line(table, owner, filed, size).last_end()
    # A kind of holder that a filing leaves out holds nothing.
    held = (
        _sum_of_known(np.array([line.near(ends, slack)[0] for line in lines]))
        for lines in ([promoters], [foreign, domestic])
        for ends, slack in ((latest, 0), (latest - 365, 15))
    )
    return np.array([latest, *held])


def add_ownership(sheet: Sheet, held: np.ndarray, today: np.ndarray) -> None:
    unusable = [
        (np.isnan(held[0]), reasons.NO_HOLDINGS),
        (today - held[0] > HOLDING_LIFE_DAYS, reasons.STALE_HOLDINGS),
    ]
    for name, (now, then), absent in (
        ("promoter_holding", held[1:3], "it has no promoter on record"),
        ("institutional_holding", held[3:], "it has no institutional holder on record"),
    ):
        refusals = [*unusable, (~(now > 0) & ~(then > 0), absent)]
        sheet.put(f"{name}_pct", now.clip(0, 100), refusals)
        sheet.put(
            f"{name}_delta_pp", (now - then).clip(-100, 100), refusals, "there is no filing for a year before"
        )


def _sum_of_known(parts: np.ndarray) -> np.ndarray:
    return np.where(np.isnan(parts).all(axis=0), np.nan, np.nansum(parts, axis=0))


def cash_rows(table: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """Which rows are a year's operating cash flow, and which a year's net profit."""
    yearly, item = table["freq"].array == "Y", table["item"].array
    return yearly & (item == "cfo"), yearly & (item == "net_profit") & (table["statement"].array == "income")


def cash_and_profit(figures: Figures, accounts: Accounts) -> np.ndarray:
    """The operating cash flow and the net profit of the last three years, by year and company."""
    table, size = figures.table, figures.companies
    cash_line, profit_line = (
        Line(table, figures.owner, rows & figures.on_basis, size) for rows in cash_rows(table)
    )
    cash, profit = both = np.full((2, 3, size), np.nan)
    for back, ends in enumerate(accounts.years.end[:3]):
        (flow, flow_unit), (profit[back], profit_unit) = cash_line.near(ends), profit_line.near(ends)
        cash[back] = np.where(flow_unit == profit_unit, flow, np.nan)
    return both


def add_cash_flow(
    sheet: Sheet, companies: pd.DataFrame, flows: np.ndarray, accounts: Accounts, max_age_days: int
) -> None:
    cash, profit = flows
    # A broker's or a wealth manager's operating cash flow follows its clients' money, as a lender's does.
    deals_in_money = companies["industry"].str.contains("financial", case=False, na=False).to_numpy()
    refusals = [
        (deals_in_money | (sheet.values["is_financial"] == 1), reasons.NOT_APPLICABLE),
        (np.isnan(accounts.age), reasons.NO_ACCOUNTS),
        (accounts.age > max_age_days, reasons.STALE_ACCOUNTS),
    ]
    for name, years, absent in (
        ("cash_to_profit", 1, "the year's cash flow statement was not known"),
        ("cash_to_profit_3y", 3, "three years of cash flow statements were not known"),
    ):
        earned = profit[:years].sum(axis=0)
        sheet.put(name, cash[:years].sum(axis=0) / earned, [*refusals, (earned <= 0, reasons.LOSS)], absent)
