"""Cleaned histories, kept in memory so that the steps of a run, and the dates of a backfill, share them."""

from collections.abc import Callable, Hashable

import pandas as pd

from resources import clock
from schemas.keeping import Shelf, T, kept_on
from schemas.runs import Cutoff, Note, RunRecord
from schemas.sources import MarketSource, Noted
from schemas.tables.market import CANDLES, FUNDAMENTALS
from schemas.tables.table import Table
from stockpicker_assets.core.market.announcements import Announcements
from stockpicker_assets.core.market.filings import Filings
from stockpicker_assets.core.market.headlines import Headlines
from stockpicker_assets.core.market.prices import PriceHistory
from stockpicker_assets.core.market.renames import under_both_tickers, under_current_tickers
from stockpicker_assets.core.market.universe import Membership

Notes = tuple[Note, ...]
_latest: Shelf = {}


def membership(run: RunRecord, source: MarketSource) -> tuple[Membership, Noted]:
    """A universe that the user chose is taken as it is. The source's own may have dated lists."""
    request = run.request
    listed, history = source.universe(), source.universe_history().table
    dated = request.universe is None and not request.focus and request.settings.data.membership == "dated"
    tables = listed.table, source.symbol_changes().table, history if dated else history[:0]
    key = [pd.util.hash_pandas_object(table).to_numpy().tobytes() for table in tables]
    return kept("membership", key, lambda: Membership(*tables)), listed


def companies_of(run: RunRecord, source: MarketSource) -> Noted:
    members, listed = membership(run, source)
    # A live source's list is that of the day it was collected, so only files can hold a later one.
    past = run.request.traits.is_folder and run.cutoff.date < clock.now().date()
    master = members.known_at(run.cutoff.date, past=past)
    return Noted(master.table, listed.notes + master.notes)


def read(run: RunRecord, method: Callable[[pd.DataFrame], Noted], companies: pd.DataFrame) -> Noted:
    """A source's table for the companies. Files may hold a company under the ticker that its list used."""
    if not run.request.traits.is_folder:
        return method(companies)
    found = method(under_both_tickers(companies))
    return Noted(under_current_tickers(found.table, companies), found.notes)


def prices(run: RunRecord, source: MarketSource, companies: pd.DataFrame) -> tuple[PriceHistory, Notes]:
    candles, actions = (read(run, method, companies) for method in (source.candles, source.corporate_actions))
    key = (
        _identity(run, companies, candles.table, actions.table),
        companies["face_value"].to_numpy().tobytes(),
    )
    history = kept("prices", key, lambda: PriceHistory(candles.table, actions.table, companies))
    return history, candles.notes + actions.notes


def filings(run: RunRecord, source: MarketSource, companies: pd.DataFrame) -> tuple[Filings, Notes]:
    figures = read(run, source.fundamentals, companies)
    limits, live = run.request.settings.data, not run.request.traits.is_folder
    key = _identity(run, companies, figures.table)
    return kept("filings", key, lambda: Filings(figures.table, limits, live=live)), figures.notes


def headlines(run: RunRecord, source: MarketSource, companies: pd.DataFrame) -> tuple[Headlines, Notes]:
    found = read(run, source.news, companies)
    key = _identity(run, companies, found.table)
    return kept("headlines", key, lambda: Headlines(found.table)), found.notes


def announcements(
    run: RunRecord, source: MarketSource, companies: pd.DataFrame
) -> tuple[Announcements, Notes]:
    told = read(run, source.announcements, companies)
    key = _identity(run, companies, told.table)
    return kept("announcements", key, lambda: Announcements(told.table)), told.notes


def whole(
    run: RunRecord, table: Table, method: Callable[[pd.DataFrame], Noted], companies: pd.DataFrame
) -> Noted:
    """A source's table as a backtest stores it."""
    found = read(run, method, companies)
    key = _identity(run, companies, found.table)
    return Noted(kept(table.name, key, lambda: table.conform(found.table)), found.notes)


def candles_at(cutoff: Cutoff, companies: pd.DataFrame, prices: PriceHistory) -> Noted:
    """`companies` are those that the history was made for, here and below."""
    return _cut(CANDLES, (cutoff, prices), lambda: prices.known_at(companies, cutoff))


def fundamentals_at(cutoff: Cutoff, companies: pd.DataFrame, prices: PriceHistory, filed: Filings) -> Noted:
    return _cut(FUNDAMENTALS, (cutoff, prices, filed), lambda: filed.known_at(companies, cutoff, prices))


def _cut(table: Table, key: object, cut: Callable[[], Noted]) -> Noted:
    def conformed() -> Noted:
        known = cut()
        return Noted(table.conform(known.table), known.notes)

    return kept(table.name, key, conformed)


def _identity(run: RunRecord, companies: pd.DataFrame, *tables: pd.DataFrame) -> Hashable:
    """Raw IDs are hashes of content, so they tell whether a source gave the same rows as last time."""
    request = run.request
    content = tuple((len(table), *table["raw_id"].cat.categories) for table in tables)
    # A live source also dates its rows by the day of the fetch, so they are never shared between runs.
    scope = None if request.traits.is_folder else run.run_id
    return scope, request.settings.files, request.settings.data, tuple(companies["symbol"].tolist()), content


def kept(name: str, key: object, build: Callable[[], T]) -> T:
    return kept_on(_latest, name, key, build)
