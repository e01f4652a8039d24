"""Columns from the accounts alone: growth, margins and leverage."""

import numpy as np

from schemas.columns import reasons
from stockpicker_assets.core.indicators.accounts import Accounts
from stockpicker_assets.core.indicators.sheet import Refusal, Sheet

LINE_ABSENT = "the accounts lack a line that it needs"


def unusable(accounts: Accounts, max_age_days: int) -> list[Refusal]:
    """Why nothing may be derived from a company's accounts."""
    return [
        (np.isnan(accounts.age), reasons.NO_ACCOUNTS),
        (accounts.age > max_age_days, reasons.STALE_ACCOUNTS),
        (accounts.mixed, "the accounts are in more than one currency"),
    ]


def add_growth(
    sheet: Sheet, accounts: Accounts, financial: np.ndarray, demerged_on: np.ndarray, max_age_days: int
) -> None:
    years, revenue = accounts.years, accounts.revenue
    usable = unusable(accounts, max_age_days)
    two_years = [
        *usable,
        (np.isnan(years.end[1]), "the accounts have only one year"),
        (~accounts.comparable(1), "the last two years are unlike in length, or a year between is missing"),
        # The business that left may be in one year's accounts and not in the other's.
        (demerged_on > years.end[1], "a large demerger makes the last two years unlike"),
    ]
    sheet.put("fundamentals_age_days", accounts.age, otherwise=reasons.NO_ACCOUNTS)

    def put_growth(name: str, latest: np.ndarray, base: np.ndarray, *more: Refusal) -> None:
        refusals = [*two_years, (base <= 0, reasons.NEGATIVE_BASE), *more]
        sheet.put(name, 100 * (latest / base - 1), refusals, LINE_ABSENT)

    pretax, other = years["profit_before_tax"], years["other_income"]
    core = np.where(financial, pretax, pretax - other)
    # A recovery from one bad year is not growth, so the base is the better of two.
    third_year = accounts.comparable(2) & np.isfinite(core[1]) & ~(demerged_on > years.end[2])
    base = np.fmax(core[1], np.where(third_year, core[2], np.nan))
    put_growth("revenue_growth_pct", revenue[0], revenue[1], (revenue[0] < 0, "revenue is negative"))
    put_growth("profit_growth_pct", years["net_profit"][0], years["net_profit"][1])
    put_growth("core_profit_growth_pct", core[0], base)
    share = 100 * other[0] / pretax[0]
    general = (financial, reasons.NOT_APPLICABLE)
    sheet.put(
        "other_income_share_pct", share, [general, *usable, (pretax[0] <= 0, reasons.LOSS)], LINE_ABSENT
    )

    for name, profit, kinds in (("operating", accounts.operating_profit, [general]), ("pretax", pretax, [])):
        margin = 100 * profit / revenue
        no_sales = revenue <= 0
        level = [*kinds, *usable, (no_sales[0], "there is no revenue")]
        change = [*kinds, *two_years, (no_sales[0] | no_sales[1], "one of the years has no revenue")]
        sheet.put(f"{name}_margin_pct", margin[0], level, LINE_ABSENT)
        sheet.put(f"{name}_margin_delta_pp", margin[0] - margin[1], change, LINE_ABSENT)
    _add_leverage(sheet, accounts, usable[2], max_age_days)


def _add_leverage(sheet: Sheet, accounts: Accounts, mixed: Refusal, max_age_days: int) -> None:
    balance, equity = accounts.balance, accounts.equity
    leverage = np.where(equity > 0, balance["total_assets"] / equity - 1, np.nan)
    refusals = [
        (np.isnan(accounts.balance_age), "no balance sheet was known"),
        (accounts.balance_age > max_age_days, reasons.STALE_ACCOUNTS),
        mixed,
        (equity[0] <= 0, reasons.NEGATIVE_EQUITY),
        (leverage[0] < 0, "the balance sheet shows more equity than assets"),
    ]
    sheet.put("leverage", leverage[0], refusals, LINE_ABSENT)
    change = leverage[0] - balance.ending(balance.end[0] - 365, leverage)
    sheet.put("leverage_delta", change, refusals, "there is no leverage for a year before")
