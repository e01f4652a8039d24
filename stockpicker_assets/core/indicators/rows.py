"""The `indicator_rows` table: one row for each company."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from schemas.columns import COLUMNS
from schemas.runs import Cutoff, Note
from schemas.settings import Settings
from schemas.sources import Noted
from stockpicker_assets.core.indicators.books import Books
from stockpicker_assets.core.indicators.history import History
from stockpicker_assets.core.indicators.macro import add_macro
from stockpicker_assets.core.indicators.own import own_columns
from stockpicker_assets.core.indicators.peers import add_peers
from stockpicker_assets.core.indicators.risk import add_beta
from stockpicker_assets.core.indicators.shares import Shares
from stockpicker_assets.core.indicators.sheet import Sheet
from stockpicker_assets.core.indicators.technical import Candles
from stockpicker_assets.core.indicators.valuation import valuation_notes
from stockpicker_assets.core.market.arrays import day, positions
from stockpicker_assets.core.market.backdrop import Backdrop
from stockpicker_assets.core.market.known import Market


@dataclass(frozen=True)
class Worked:
    """A date's columns, before the texts that explain them are written."""

    rows: pd.DataFrame
    history: History
    sheet: Sheet
    notes: tuple[Note, ...]

    def table(self) -> pd.DataFrame:
        missing, basis = map(self.sheet.as_json, (self.sheet.missing, self.sheet.basis))
        return pd.concat([self.rows, pd.DataFrame({"missing": missing, "basis": basis})], axis=1)


def indicator_rows(market: Market, cutoff: Cutoff, settings: Settings) -> Noted:
    found = work_out(market, cutoff, settings)
    return Noted(found.table(), found.notes)


def work_out(market: Market, cutoff: Cutoff, settings: Settings, *, desk: bool = True) -> Worked:
    companies, today = market.companies, np.full(len(market.companies), day(market.date))
    candles = Candles(market.candles, companies["symbol"])
    books = Books(market.fundamentals, companies, today, settings.data.max_accounts_age_days)
    own = own_columns(companies, candles, books, settings, desk=desk)
    sheet, kinds = own.sheet, own.kinds
    if own.year:
        backdrop = Backdrop(market, settings.research.index)
        with np.errstate(divide="ignore", invalid="ignore"):
            add_beta(sheet, companies, candles, own.year, backdrop)
            add_macro(sheet, companies, own.fresh, backdrop)
            add_peers(sheet, companies, kinds, books.accounts, own.fresh, settings.research.peers)
    _add_news(sheet, market, cutoff)
    price_date = own.price_day.astype("datetime64[D]")
    table = pd.DataFrame(
        {
            **{name: companies[name].array for name in ("symbol", "name", "isin", "industry")},
            "kind": pd.array(kinds, "str"),
            "currency": companies["currency"].array,
            "price_date": price_date.astype("datetime64[us]"),
            **{name: sheet.values[name] for name in COLUMNS if name in sheet.values},
        }
    )
    symbols = companies["symbol"].to_numpy()
    notes = (
        *valuation_notes(sheet, own.provided, books.history, symbols),
        *_unrecorded_notes(own.shares, symbols),
    )
    return Worked(table, books.history, sheet, notes)


def _add_news(sheet: Sheet, market: Market, cutoff: Cutoff) -> None:
    owner = positions(market.news["symbol"], market.companies["symbol"])
    this_week = (market.news["published_at"] > cutoff.at - pd.Timedelta(days=7)).to_numpy()
    # Silence about every company is a lack of data, and must not read as a quiet week.
    unheard = [(np.full(sheet.size, market.news.empty), "the source has no headlines for these days")]
    sheet.put("news_count_7d", np.bincount(owner[this_week], minlength=sheet.size), unheard)
    sheet.put("news_count_window", np.bincount(owner, minlength=sheet.size), unheard)


def _unrecorded_notes(shares: Shares, symbols: np.ndarray) -> Iterator[Note]:
    for at in np.flatnonzero(np.abs(shares.unrecorded - 1) > 0.05):
        text = (
            f"{symbols[at]}: its workbook shows {shares.unrecorded[at]:.2f} shares for each one of its last "
            "balance sheet, and no such split or bonus is on record. That count is used, so its ratios are "
            "right only for prices after the change. Import its corporate actions."
        )
        yield Note(code="unrecorded_action", symbol=symbols[at], text=text)
