"""The columns that a company's own prices and accounts give, with its sector's medians."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from schemas.settings import Settings
from stockpicker_assets.core.indicators.accounts import Accounts
from stockpicker_assets.core.indicators.books import Books
from stockpicker_assets.core.indicators.figures import BASES
from stockpicker_assets.core.indicators.growth import add_growth
from stockpicker_assets.core.indicators.levels import add_levels
from stockpicker_assets.core.indicators.ownership import add_cash_flow, add_ownership
from stockpicker_assets.core.indicators.provided import PRICE, Provided
from stockpicker_assets.core.indicators.ratios import add_ratios, derive
from stockpicker_assets.core.indicators.risk import add_risk
from stockpicker_assets.core.indicators.sectors import add_sector_values
from stockpicker_assets.core.indicators.shares import Shares, share_count
from stockpicker_assets.core.indicators.sheet import NO_TEXT, Sheet
from stockpicker_assets.core.indicators.soundness import add_filing, add_soundness
from stockpicker_assets.core.indicators.technical import Candles, add_technical
from stockpicker_assets.core.indicators.trading import add_trading
from stockpicker_assets.core.indicators.unpriced import EXPORT
from stockpicker_assets.core.indicators.valuation import add_valuation
from stockpicker_assets.core.indicators.year import Year


@dataclass(frozen=True)
class Own:
    sheet: Sheet
    kinds: np.ndarray
    price_day: np.ndarray
    fresh: np.ndarray
    provided: Provided
    shares: Shares
    year: Year | None


def own_columns(
    companies: pd.DataFrame, candles: Candles, books: Books, settings: Settings, *, desk: bool = True
) -> Own:
    """Without `desk`, the research desk's columns are left out."""
    accounts, history, provided = books.accounts, books.history, Provided(books.quoted, candles)
    sheet = Sheet(len(companies), provided.fallbacks())
    price_day = np.where(candles.count > 0, candles.last_day, provided.price_day)
    add_technical(sheet, candles, books.today, price_day)
    with np.errstate(divide="ignore", invalid="ignore"):
        implied = provided.values["market_cap_cr"] / sheet.values["close"]
        face_value = companies["face_value"].to_numpy()
        shares = share_count(accounts, books.exchange_count, face_value, candles, implied)
        kinds = _kinds(companies, accounts, provided)
        financial, max_age = kinds != "general", settings.data.max_accounts_age_days
        sheet.put("is_bank", (kinds == "bank") * 1.0)
        sheet.put("is_financial", financial * 1.0)
        bases = np.array([*BASES, None])[accounts.basis]
        sheet.basis["accounts"] = np.where(np.isnan(accounts.age), NO_TEXT, bases)
        sheet.basis[EXPORT] = np.where(provided.values[PRICE] > 0, provided.basis(PRICE), NO_TEXT)
        add_growth(sheet, accounts, financial, candles.last_large_demerger(), max_age)
        add_valuation(sheet, accounts, history, shares, provided, financial, max_age)
        add_ratios(
            sheet, provided, derive(accounts, sheet.values["close"], shares.at_year_end, max_age), kinds
        )
        add_soundness(sheet, accounts, history, financial, max_age)
        add_filing(sheet, accounts, books.has_dated_results, companies, books.today, settings.data)
        fresh = sheet.values["last_candle_age_days"] <= settings.data.max_price_age_days
        add_sector_values(sheet, provided, companies["industry"], kinds, fresh, books.today)
        if desk:
            year = Year(candles)
            add_levels(sheet, candles, year)
            add_trading(sheet, candles, year)
            add_risk(sheet, companies, candles, year)
            add_ownership(sheet, books.holdings, books.today)
            add_cash_flow(sheet, companies, books.cash_and_profit, accounts, max_age)
    return Own(sheet, kinds, price_day, fresh, provided, shares, year if desk else None)


def _kinds(companies: pd.DataFrame, accounts: Accounts, provided: Provided) -> np.ndarray:
    kinds, open_ = companies["kind"].to_numpy(object, copy=True), companies["kind_inferred"].to_numpy()
    lends = np.isfinite(accounts.years["financing_profit"][0]) | np.isfinite(provided.values["nim_pct"])
    takes_deposits = (lends & (accounts.balance["deposits"][0] > 0)) | np.isfinite(
        provided.values["casa_pct"]
    )
    kinds[open_ & lends & (kinds == "general")] = "lender"
    kinds[open_ & takes_deposits] = "bank"
    return kinds
