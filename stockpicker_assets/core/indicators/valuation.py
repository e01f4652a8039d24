"""Price ratios from the reported figures at the run's close. A provider's stands in where they lack."""

from collections.abc import Iterator

import numpy as np

from schemas.columns import COLUMNS, reasons
from schemas.runs import Note
from stockpicker_assets.core.indicators.accounts import Accounts
from stockpicker_assets.core.indicators.figures import CRORE, first_of
from stockpicker_assets.core.indicators.growth import LINE_ABSENT, unusable
from stockpicker_assets.core.indicators.history import History
from stockpicker_assets.core.indicators.provided import Provided
from stockpicker_assets.core.indicators.shares import PLAUSIBLE, Shares
from stockpicker_assets.core.indicators.sheet import Refusal, Sheet
from stockpicker_assets.core.indicators.technical import NO_CANDLES

DERIVED = "derived from the accounts"
OTHER_INCOME_LIMIT_PCT = 100 / 3
WIDE_GAP = 1.25
_MOST_YIELD_PCT = 50
"""More comes of an EPS from before a split or bonus that preceded the listing."""
_INCONSISTENT = 10
"""P/B is P/E × ROE, but for one-off items and growth in equity. Those do not make it ten times that."""


def add_valuation(
    sheet: Sheet,
    accounts: Accounts,
    history: History,
    shares: Shares,
    provided: Provided,
    financial: np.ndarray,
    max_age_days: int,
) -> None:
    years, quarters, given, close = accounts.years, accounts.quarters, provided.values, sheet.values["close"]
    reported = [*unusable(accounts, max_age_days), (accounts.foreign, reasons.FOREIGN_ACCOUNTS)]
    reported.append((shares.outdated, "its accounts are from before its listing, and on another share basis"))
    priced = [*reported, (np.isnan(close), NO_CANDLES)]
    stale = (accounts.balance_age > max_age_days, reasons.STALE_ACCOUNTS)

    demerged = (years.kept[0] <= 0.8, "its accounts are from before a large demerger")

    def put(name: str, values: np.ndarray, *refusals: Refusal, absent: str = LINE_ABSENT) -> None:
        sheet.put(name, values, refusals, absent, DERIVED)

    earnings = accounts.trailing(years["net_profit"], quarters["net_profit"])
    put("eps_ttm", _trailing_eps(accounts, earnings, shares.at_year_end), *reported)
    eps = np.where(sheet.basis["eps_ttm"] == DERIVED, sheet.values["eps_ttm"], np.nan)
    no_loss = ~np.logical_or.reduce([refused for refused, _ in reported])
    loss = np.where(np.isnan(eps), (no_loss & (earnings <= 0)) | (given["pe"] <= 0), eps <= 0)
    loss |= np.isnan(eps) & np.isnan(given["pe"]) & (sheet.values["eps_ttm"] <= 0)
    put("pe", close / eps, (loss, reasons.LOSS), *priced)
    absent = [(given["pe"] <= 0, reasons.LOSS)]
    sheet.put("provider_pe", given["pe"], absent, "no provider gave it", provided.basis("pe"))
    _add_core_pe(sheet)

    book_value = accounts.equity[0] / shares.at_year_end
    market_cap = close * shares.latest / CRORE
    # A provider has the true count of shares, which shows where profit over EPS overstates it.
    gap = first_of(given["market_cap_cr"] / market_cap, given["pb"] * book_value / close)
    overcounted = (shares.implied & (gap >= PLAUSIBLE[0]) & (gap < 0.95), "the share count is not known")
    put("book_value", book_value, *reported, stale, demerged, overcounted)
    in_deficit = sheet.missing["leverage"] == reasons.NEGATIVE_EQUITY
    in_deficit |= np.isnan(sheet.values["book_value"]) & (given["pb"] < 0)
    put(
        "pb", close / book_value, (in_deficit, reasons.NEGATIVE_EQUITY), *priced, stale, demerged, overcounted
    )
    implied = np.where(given["roe_pct"] >= 5, given["pe"] * given["roe_pct"] / 100, np.nan)
    wild = (sheet.basis["pb"] != DERIVED) & (sheet.values["pb"] > _INCONSISTENT * implied) & (implied > 0)
    sheet.withdraw("pb", wild, "the provider's is inconsistent with its own P/E and ROE")

    put("market_cap_cr", market_cap, *priced, overcounted, absent=overcounted[1])
    worth = sheet.values["market_cap_cr"]
    revenue = accounts.trailing(accounts.revenue, quarters["revenue"]) / CRORE
    put("ps", worth / revenue, *priced, demerged, (revenue <= 0, "there is no revenue"))
    payout, paid_on = history.values("y", "dividend_payout_pct")[0], history.values("y", "eps")[0]
    paid = np.abs(payout * paid_on) / close
    put(
        "dividend_yield_pct", paid, *priced, demerged, (paid > _MOST_YIELD_PCT, "its EPS is on another basis")
    )
    free_cash = history.values("y", "free_cash_flow")[0]
    put("fcf_yield_pct", 100 * free_cash / worth, (financial, reasons.NOT_APPLICABLE), *priced, demerged)


def _trailing_eps(accounts: Accounts, earnings: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """Where newer quarters give profit but no EPS, the year's EPS moves with the profit."""
    years, quarters = accounts.years, accounts.quarters
    for_a_share = years["eps"][0] / years["net_profit"][0]
    for_a_share = np.where((for_a_share > 0) & (for_a_share < np.inf), for_a_share * years.kept[0], np.nan)
    by_quarter = first_of(quarters["eps"] * quarters.kept, quarters["net_profit"] * for_a_share)
    return first_of(accounts.trailing(years["eps"] * years.kept, by_quarter), earnings / shares)


def _add_core_pe(sheet: Sheet) -> None:
    pe, share = sheet.values["pe"], sheet.values["other_income_share_pct"]
    flagged = share > OTHER_INCOME_LIMIT_PCT
    sheet.put(
        "core_pe",
        np.where(flagged, pe / (1 - share / 100), pe),
        [(np.isnan(pe), sheet.missing["pe"]), (share >= 100, reasons.NO_CORE_PROFIT)],
        basis=np.where(flagged, "without other income, which is over a third of pre-tax profit", "the P/E"),
    )


def valuation_notes(
    sheet: Sheet, provided: Provided, history: History, symbols: np.ndarray
) -> Iterator[Note]:
    share = sheet.values["other_income_share_pct"]
    for at in np.flatnonzero((share > OTHER_INCOME_LIMIT_PCT) & np.isfinite(sheet.values["pe"])):
        text = (
            f"{symbols[at]}: other income is {share[at]:.0f}% of pre-tax profit, "
            "which flatters its P/E. It is ranked without that income."
        )
        yield Note(code="other_income", symbol=symbols[at], text=text)
    for name, cause in (
        ("pe", "Providers often leave one-off items out."),
        ("pb", "The two are inconsistent, so check the share count and the equity."),
    ):
        own, given, column = sheet.values[name], provided.values[name], COLUMNS[name]
        for at in np.flatnonzero((given > 0) & ((own > WIDE_GAP * given) | (given > WIDE_GAP * own))):
            text = (
                f"{symbols[at]}: its {column.label} is {column.show(own[at])} on reported figures, "
                f"and the provider's is {column.show(given[at])}. {cause}"
            )
            yield Note(code="provider_differs", symbol=symbols[at], text=text)
    used, reported, show = sheet.values["roe_pct"], history.values("y", "roe_pct")[0], COLUMNS["roe_pct"].show
    for at in np.flatnonzero((used > 0) & (used > WIDE_GAP * reported)):
        text = (
            f"{symbols[at]}: its ROE is taken as {show(used[at])}, but is {show(reported[at])} on the last "
            "year's reported profit. The first can leave out one-off charges."
        )
        yield Note(code="roe_differs", symbol=symbols[at], text=text)
