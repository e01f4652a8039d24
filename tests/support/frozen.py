"""Snapshots built in memory by the core functions, without Dagster or a home."""

import datetime as dt
from functools import cache

from resources.sources.files.folder import DataFolder
from schemas.hashing import digest
from schemas.runs import Cutoff
from schemas.settings import Settings
from schemas.snapshot import Manifest, Snapshot
from schemas.tables.market import (
    ANNOUNCEMENTS,
    CANDLES,
    FUNDAMENTALS,
    INDICATOR_ROWS,
    INSTRUMENT_MASTER,
    NEWS,
)
from schemas.tables.source import SOURCE_ANNOUNCEMENTS
from stockpicker_assets.core.indicators.evidence.index import evidence_index
from stockpicker_assets.core.indicators.rows import indicator_rows
from stockpicker_assets.core.market.announcements import Announcements
from stockpicker_assets.core.market.backdrop import cut_backdrop
from stockpicker_assets.core.market.filings import Filings
from stockpicker_assets.core.market.headlines import Headlines
from stockpicker_assets.core.market.known import Market
from stockpicker_assets.core.market.prices import PriceHistory
from stockpicker_assets.core.market.universe import Membership
from tests.support.market_data import real_data

DEFAULTS = Settings()


@cache
def real_tables():
    """The source tables of the real Nifty 500. They are shared, so copy before changing one."""
    folder = DataFolder(real_data("nse"), DEFAULTS.files)
    symbols = folder.universe().table["symbol"]
    whole = ("universe", "symbol_changes", "universe_history", "indices", "macro")
    by_company = ("candles", "corporate_actions", "fundamentals", "news", "announcements")
    return {name: getattr(folder, name)().table for name in whole} | {
        name: getattr(folder, name)(symbols).table for name in by_company
    }


def freeze(tables, date, settings=DEFAULTS, cutoff=None, evidence=True):
    """What the Collect and Freeze phases make of source tables."""
    cutoff = cutoff or Cutoff.at_close(dt.date.fromisoformat(str(date)))
    members = Membership(tables["universe"], tables["symbol_changes"], tables["universe_history"])
    master = members.known_at(cutoff.date, past=True)
    companies = master.table
    prices = PriceHistory(tables["candles"], tables["corporate_actions"], companies)
    parts = [
        master,
        prices.known_at(companies, cutoff),
        Filings(tables["fundamentals"], settings.data, live=False).known_at(companies, cutoff, prices),
        Headlines(tables["news"]).known_at(companies, cutoff, settings.data),
        Announcements(tables.get("announcements", SOURCE_ANNOUNCEMENTS.frame())).known_at(companies, cutoff),
    ]
    backdrop = cut_backdrop(tables["indices"], tables["macro"], cutoff)
    market = Market(cutoff.date, *(part.table for part in parts[:4]), backdrop, parts[4].table)
    parts.append(indicator_rows(market, cutoff, settings))
    kept = (INSTRUMENT_MASTER, CANDLES, FUNDAMENTALS, NEWS, ANNOUNCEMENTS, INDICATOR_ROWS)
    frames = {table.name: table.conform(part.table) for table, part in zip(kept, parts, strict=True)}
    if evidence:
        frames["evidence_index"] = evidence_index(market, frames["indicator_rows"])
    notes = tuple(note for part in parts for note in part.notes)
    manifest = Manifest(date=cutoff.date, source="files", files={}, notes=notes)
    return Snapshot(digest(str(date)), manifest, frames.__getitem__)


@cache
def real_snapshot(date="2026-06-19"):
    return freeze(real_tables(), date)
