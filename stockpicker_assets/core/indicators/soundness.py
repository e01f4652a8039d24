"""Debt, the Piotroski score, pledges, and whether a company files on time."""

import numpy as np
import pandas as pd

from schemas.columns import reasons
from schemas.settings.data import DataSettings
from stockpicker_assets.core.indicators.accounts import Accounts
from stockpicker_assets.core.indicators.calendars import MONTH_DAYS, month_ends
from stockpicker_assets.core.indicators.figures import Figures, first_of
from stockpicker_assets.core.indicators.growth import LINE_ABSENT, unusable
from stockpicker_assets.core.indicators.history import History
from stockpicker_assets.core.indicators.sheet import Sheet
from stockpicker_assets.core.indicators.valuation import DERIVED
from stockpicker_assets.core.market.arrays import NEVER, days

QUARTER_DUE_DAYS, YEAR_DUE_DAYS = 45, 60
"""SEBI's listing regulation 33."""
_SAME_SHARES = 1.01
"""Staff options and rounding move the count this much without an issue."""


def add_soundness(
    sheet: Sheet, accounts: Accounts, history: History, financial: np.ndarray, max_age_days: int
) -> None:
    years, quarters, balance = accounts.years, accounts.quarters, accounts.balance
    usable = unusable(accounts, max_age_days)
    general = [(financial, reasons.NOT_APPLICABLE), *usable]
    debt = balance["borrowings"][0] + np.nan_to_num(balance["deposits"][0])
    refusals = [
        (sheet.missing["leverage"] == reasons.NEGATIVE_EQUITY, reasons.NEGATIVE_EQUITY),
        *usable,
        (accounts.balance_age > max_age_days, reasons.STALE_ACCOUNTS),
    ]
    sheet.put("debt_to_equity", debt / accounts.equity[0], refusals, LINE_ABSENT, DERIVED)

    interest = accounts.trailing(years["interest"], quarters["interest"])
    before = accounts.trailing(*(each["profit_before_tax"] + each["interest"] for each in (years, quarters)))
    refusals = [*general, (interest <= 0, "its interest cost rounds to nothing")]
    sheet.put("interest_cover", before / interest, refusals, LINE_ABSENT, DERIVED)

    current = history.values("y", "current_assets") / history.values("y", "current_liabilities")
    sheet.put("current_ratio", current[0], general, LINE_ABSENT, DERIVED)
    absent = "it needs lines of two like years that the accounts lack"
    sheet.put("piotroski", _piotroski(history, current), general, absent, DERIVED)
    pledged = history.values("q", "pledged_pct")[0]
    sheet.put("pledged_pct", pledged, otherwise="the source gives no pledges", basis="as filed")
    sheet.put("under_surveillance", np.full(sheet.size, np.nan), otherwise="no surveillance list was known")


def _piotroski(history: History, current: np.ndarray) -> np.ndarray:
    def line(name: str) -> np.ndarray:
        return history.values("y", name)[:2]

    def rise(values: np.ndarray) -> np.ndarray:
        return values[0] - values[1]

    profit, cash, assets, debt = map(line, ("net_profit", "cfo", "total_assets", "debt"))
    margins = np.array(
        [
            profit[0],
            cash[0],
            rise(profit / assets),
            cash[0] - profit[0],
            np.where(debt[0] == 0, 1, -rise(debt / assets)),
            first_of(rise(current), rise(line("other_assets") / line("other_liabilities"))),
            _SAME_SHARES * line("shares")[1] - line("shares")[0],
            rise(line("opm_pct")),
            rise(line("revenue") / assets),
        ]
    )
    return np.where(np.isnan(margins).any(axis=0), np.nan, (margins > 0).sum(axis=0))


def add_filing(
    sheet: Sheet,
    accounts: Accounts,
    is_dated: np.ndarray,
    companies: pd.DataFrame,
    today: np.ndarray,
    settings: DataSettings,
) -> None:
    quarter_ends, year_end = accounts.quarters.end, accounts.years.end[0]
    apart = np.rint(-np.diff(quarter_ends[:3], axis=0) / MONTH_DAYS)
    by_halves = (apart == 6).all(axis=0) & (companies["currency"] == "INR").to_numpy()
    is_sme = np.where(by_halves, 1, np.where((apart == 3).any(axis=0), 0, np.nan))
    sheet.put("is_sme", is_sme, otherwise="too few quarters were known to tell")

    following = month_ends(_latest_period(accounts), np.where(by_halves, -6, -3))
    ends_a_year = np.rint((following - year_end) / MONTH_DAYS) % 12 == 0
    due = np.where(ends_a_year, YEAR_DUE_DAYS, QUARTER_DUE_DAYS)
    # Undated results count only after a lag, so until then their absence says nothing.
    due = np.where(is_dated, due, np.maximum(due, settings.quarter_lag_days))
    refusals = [
        ((companies["currency"] != "INR").to_numpy(), reasons.NOT_APPLICABLE),
        (np.isnan(quarter_ends[0]), reasons.NO_QUARTERS),
    ]
    sheet.put("results_overdue_days", np.maximum(today - following - due, 0), refusals)


def has_dated_results(accounts: Accounts, figures: Figures, today: np.ndarray) -> np.ndarray:
    """Whether the latest say when they were published, or were fetched on the day itself."""
    rows = np.flatnonzero((figures.end == _latest_period(accounts)[figures.owner]) & figures.of("income"))
    dated = figures.table["published_at"].take(rows).notna().to_numpy()
    dated = dated | (days(figures.table["fetched"].take(rows)) == today[figures.owner[rows]])
    return np.bincount(figures.owner[rows[dated]], minlength=figures.companies) > 0


def _latest_period(accounts: Accounts) -> np.ndarray:
    latest = np.fmax(accounts.quarters.end[0], accounts.years.end[0])
    return np.where(np.isnan(latest), NEVER, np.nan_to_num(latest).astype(np.int64))
