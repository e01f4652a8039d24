"""Collect: the only phase in which the market is live. Each table is cleaned and cut to the cutoff."""

import pandas as pd

from schemas.sources import MarketSource, Noted
from schemas.tables.market import ANNOUNCEMENTS, CANDLES, FUNDAMENTALS, INSTRUMENT_MASTER, NEWS
from stockpicker_assets.assets.base.guards import CollectorResource
from stockpicker_assets.assets.base.table_asset import Step, table_asset
from stockpicker_assets.assets.daily import prepared
from stockpicker_assets.core.market.prices import PriceHistory

_SYMBOL = {"symbol": [("instrument_master", "symbol")]}


@table_asset(INSTRUMENT_MASTER)
def instrument_master(step: Step, collector: CollectorResource) -> Noted:
    """The companies of the run date, under today's tickers, each with its industry and kind."""
    with collector.open(step) as source:
        master = prepared.companies_of(step.run.record, source)
    step.metadata["kinds"] = master.table["kind"].value_counts().to_dict()
    return master


def _prices(step: Step, source: MarketSource, companies: pd.DataFrame) -> tuple[PriceHistory, prepared.Notes]:
    """Two steps need them, and the source is asked once."""
    run = step.run.record
    key = step.home.path, run.run_id
    return prepared.kept("prices of a run", key, lambda: prepared.prices(run, source, companies))


@table_asset(CANDLES, lineage=_SYMBOL)
def candles(step: Step, instrument_master: pd.DataFrame, collector: CollectorResource) -> Noted:
    """Finished daily candles of the last 1,460 days, on the share basis of the run date."""
    with collector.open(step) as source:
        prices, notes = _prices(step, source, instrument_master)
    known = prepared.candles_at(step.cutoff, instrument_master, prices)
    step.metadata |= {
        "companies": known.table["symbol"].nunique(),
        "last_day": str(known.table["date"].max())[:10],
    }
    return Noted(known.table, notes + known.notes)


@table_asset(FUNDAMENTALS, lineage=_SYMBOL)
def fundamentals(step: Step, instrument_master: pd.DataFrame, collector: CollectorResource) -> Noted:
    """Lines of the accounts and providers' ratios that were known at the cutoff."""
    with collector.open(step) as source:
        prices, _ = _prices(step, source, instrument_master)
        filings, notes = prepared.filings(step.run.record, source, instrument_master)
    known = prepared.fundamentals_at(step.cutoff, instrument_master, prices, filings)
    step.metadata["companies"] = known.table["symbol"].nunique()
    return Noted(known.table, notes + known.notes)


@table_asset(NEWS, lineage=_SYMBOL)
def news(step: Step, instrument_master: pd.DataFrame, collector: CollectorResource) -> Noted:
    """Distinct headlines that name the company, known at the cutoff."""
    with collector.open(step) as source:
        headlines, notes = prepared.headlines(step.run.record, source, instrument_master)
    known = headlines.known_at(instrument_master, step.cutoff, step.settings.data)
    step.metadata |= {"companies": known.table["symbol"].nunique(), "collected": len(headlines.source)}
    return Noted(NEWS.conform(known.table), notes + known.notes)


@table_asset(ANNOUNCEMENTS, lineage=_SYMBOL)
def announcements(step: Step, instrument_master: pd.DataFrame, collector: CollectorResource) -> Noted:
    """What the companies had told the exchange by the cutoff, by kind of event."""
    with collector.open(step) as source:
        told, notes = prepared.announcements(step.run.record, source, instrument_master)
    known = told.known_at(instrument_master, step.cutoff)
    step.metadata["kinds"] = known.table["kind"].value_counts().to_dict()
    return Noted(ANNOUNCEMENTS.conform(known.table), notes + known.notes)
