"""A backtest's Collect phase: whole histories, read once. Its partition is the range's last day."""

import datetime as dt
from collections.abc import Callable

import pandas as pd

from resources.stores.runs import Run
from schemas.errors import InputError
from schemas.runs import Note
from schemas.sources import MarketSource, Noted
from schemas.tables import backtest as tables
from schemas.tables.source import SOURCE_UNIVERSE, SOURCE_UNIVERSE_HISTORY
from schemas.tables.table import Table
from stockpicker_assets.assets.base.guards import CollectorResource
from stockpicker_assets.assets.base.table_asset import Step, table_asset
from stockpicker_assets.assets.daily import prepared
from stockpicker_assets.assets.history.backtest_range import (
    first_day,
    makes_decisions,
    member_dates,
    reads_context,
    stored_dossiers,
)
from stockpicker_assets.core.backtest.history import ever_members, members_over
from stockpicker_assets.core.market.backdrop import wanted_reads
from stockpicker_assets.core.market.universe import Membership


@table_asset(tables.HISTORY_MEMBERS)
def history_members(step: Step, collector: CollectorResource) -> Noted:
    """The members on each date of a backtest."""
    stored = stored_dossiers(step.home, step.run) if step.settings.backtest.track_record else {}
    with collector.open(step) as source:
        if step.settings.backtest.track_record:
            return _members_of(stored, source)
        members, listed = prepared.membership(step.run.record, source)
    found = members_over(members, member_dates(step.settings, step.run.date))
    return Noted(found.table, found.notes + tuple(note for note in listed.notes if note.code != "fictional"))


def _members_of(stored: dict[dt.date, Run], source: MarketSource) -> Noted:
    seen = pd.concat(run.table("instrument_master") for run in stored.values())
    listed = SOURCE_UNIVERSE.conform(seen.drop_duplicates("symbol", keep="last"))
    members = Membership(listed, source.symbol_changes().table, SOURCE_UNIVERSE_HISTORY.frame())
    text = (
        "Each dossier had the universe and the settings of its own run. One that was made later than "
        "its date carries the survivorship bias and the restatements that its own notes state."
    )
    return Noted(members_over(members, [min(stored)]).table, (Note(code="own_dossiers", text=text),))


def _collected(
    step: Step,
    collector: CollectorResource,
    members: pd.DataFrame,
    table: Table,
    method: Callable[[MarketSource], Callable[[pd.DataFrame], Noted]],
) -> Noted:
    with collector.open(step) as source:
        return prepared.whole(step.run.record, table, method(source), ever_members(members))


@table_asset(tables.HISTORY_CANDLES)
def history_candles(step: Step, history_members: pd.DataFrame, collector: CollectorResource) -> Noted:
    """Every candle of every company that was ever a member."""
    found = _collected(
        step, collector, history_members, tables.HISTORY_CANDLES, lambda source: source.candles
    )
    if found.table.empty:
        raise InputError("The source has no candles for these companies. Check --data and --universe.")
    return found


@table_asset(tables.HISTORY_ACTIONS)
def history_actions(step: Step, history_members: pd.DataFrame, collector: CollectorResource) -> Noted:
    """Their corporate actions."""
    return _collected(
        step, collector, history_members, tables.HISTORY_ACTIONS, lambda source: source.corporate_actions
    )


@table_asset(tables.HISTORY_FUNDAMENTALS)
def history_fundamentals(step: Step, history_members: pd.DataFrame, collector: CollectorResource) -> Noted:
    """Their accounts and providers' ratios, if the backtest has decisions to make."""
    if not makes_decisions(step.settings):
        return Noted(tables.HISTORY_FUNDAMENTALS.frame())
    found = _collected(
        step, collector, history_members, tables.HISTORY_FUNDAMENTALS, lambda source: source.fundamentals
    )
    text = (
        "Accounts count from their publication, or from a fixed lag where that is unknown. Their figures are "
        "as the provider showed them when they were fetched, so they include later restatements."
    )
    notes = [] if found.table.empty else [Note(code="restated_accounts", text=text)]
    if not step.run.record.request.traits.is_folder:
        text = (
            "This source serves only its latest accounts, ratios and headlines. Earlier dates use ratios "
            "derived from those accounts, so their picks can differ from a dossier made at the time."
        )
        notes.append(Note(code="no_history", text=text))
    return Noted(found.table, (*found.notes, *notes))


@table_asset(tables.HISTORY_NEWS)
def history_news(step: Step, history_members: pd.DataFrame, collector: CollectorResource) -> Noted:
    """Their headlines, if analysts are to argue."""
    if not reads_context(step.run.record.request):
        return Noted(tables.HISTORY_NEWS.frame())
    found = _collected(step, collector, history_members, tables.HISTORY_NEWS, lambda source: source.news)
    earliest = found.table["first_seen_at"].fillna(found.table["published_at"]).min()
    whole = pd.notna(earliest) and earliest.date() <= first_day(step.settings, step.run.date)
    if whole or not step.settings.backtest.argues:
        return found
    since = "" if pd.isna(earliest) else f" before {earliest.date()}"
    text = f"The data has no headlines{since}, so the calls of those dates rest on accounts and prices alone."
    return Noted(found.table, (*found.notes, Note(code="no_headlines", text=text)))


@table_asset(tables.HISTORY_ANNOUNCEMENTS)
def history_announcements(step: Step, history_members: pd.DataFrame, collector: CollectorResource) -> Noted:
    """Their announcements, if the backtest has decisions to make."""
    table = tables.HISTORY_ANNOUNCEMENTS
    if not makes_decisions(step.settings):
        return Noted(table.frame())
    return _collected(step, collector, history_members, table, lambda source: source.announcements)


@table_asset(tables.HISTORY_INDICES)
def history_indices(step: Step, collector: CollectorResource) -> Noted:
    """Market indices, one of which is the benchmark."""
    with collector.open(step) as source:
        found = source.indices()
    return Noted(tables.HISTORY_INDICES.conform(found.table), found.notes)


@table_asset(tables.HISTORY_MACRO)
def history_macro(step: Step, collector: CollectorResource) -> Noted:
    """Economic series, if analysts are to argue."""
    if not (reads_context(step.run.record.request) and wanted_reads(step.run.record.request)[1]):
        return Noted(tables.HISTORY_MACRO.frame())
    with collector.open(step) as source:
        found = source.macro()
    return Noted(tables.HISTORY_MACRO.conform(found.table), found.notes)
