"""A backtest after its Collect phase: decide on each date, trade the picks, and measure what followed."""

from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from itertools import accumulate

import dagster as dg
import pandas as pd

from resources import progress
from resources.governance.seal import seal_level
from schemas.backtest import HTML_DOCUMENT
from schemas.calls import ModelDoor
from schemas.dossier import JSON_DOCUMENT as DOSSIER_DOCUMENT
from schemas.dossier import Published
from schemas.graph import GRAPH
from schemas.runs import Cutoff
from schemas.settings import Settings
from schemas.settings.screen import ScreenSettings
from schemas.sources import Noted
from schemas.tables.backtest import DATED_LINES, DATED_ROWS, DECISIONS, EQUITY, HISTORY_NEWS, SUMMARY, TRADES
from stockpicker_assets.assets.base.guards import AnalystResource, BudgetResource
from stockpicker_assets.assets.base.request import KIND_TAG
from stockpicker_assets.assets.base.table_asset import Step, table_asset
from stockpicker_assets.assets.daily import prepared
from stockpicker_assets.assets.history.backtest_range import (
    argues_itself,
    decision_dates,
    makes_decisions,
    stored_dossiers,
)
from stockpicker_assets.assets.history.trading import Trading
from stockpicker_assets.assets.history.walk import T, Workers, workers
from stockpicker_assets.core.analysts.plan import compile_plan
from stockpicker_assets.core.backtest.batches import batch_slots
from stockpicker_assets.core.backtest.dated_rows import dated_tables, rows_over
from stockpicker_assets.core.backtest.dated_screen import rows_suffice
from stockpicker_assets.core.backtest.decisions import decide_at, decided_in
from stockpicker_assets.core.backtest.history import History
from stockpicker_assets.core.backtest.versions import spans
from stockpicker_assets.core.market.renames import without_former_tickers

_HISTORY = [name for name, node in GRAPH.items() if node.phase == "history"]


def _trading(step: Step) -> Trading:
    """The steps share it, so it gets the settings of them all."""
    run = step.home.runs.find(step.run.id) or step.run
    return prepared.kept("trading", (step.home.path, run.id), lambda: Trading(step.home, run))


def _closes(step: Step) -> list[Cutoff]:
    """A decision after the last candle but one could never be filled."""
    last = _trading(step).arena().stocks.dates[-1].date()
    return [Cutoff.at_close(date) for date in decision_dates(step.settings, step.run.date) if date < last]


def _history(step: Step, *, with_news: bool) -> History:
    """Dated rows do not read the headlines, of which every worker would get a copy."""
    trading, read = _trading(step), step.run.table
    figures, indices, macro, told = (
        read(f"history_{name}") for name in ("fundamentals", "indices", "macro", "announcements")
    )
    news, live = (
        read("history_news") if with_news else HISTORY_NEWS.frame(),
        not step.run.record.request.traits.is_folder,
    )
    return History(
        trading.members, trading.prices, figures, news, indices, macro, step.settings.data, live, told
    )


def _workers(step: Step, settings: Settings) -> AbstractContextManager[Workers]:
    return workers(
        len(decision_dates(settings, step.run.date)), settings, argued=argues_itself(step.settings)
    )


def _counted(found: Iterable[T], sizes: list[int]) -> Iterator[T]:
    for each, done in zip(found, accumulate(sizes), strict=True):
        yield each
        progress.advance("Backtest dates", done, sum(sizes))


def _dated(step: Step) -> tuple[pd.DataFrame, pd.DataFrame]:
    def build() -> tuple[pd.DataFrame, pd.DataFrame]:
        read = {
            name: getattr(step.settings, name) for name in ("data", "rank", "flags", "research", "backtest")
        }
        ratios = ScreenSettings(ratios=step.settings.screens.ratios)
        with _workers(step, Settings.model_construct(**read, screens=ratios)) as team:
            history = _history(step, with_news=False)
            parts = list(spans(history, _closes(step)))
            dated = _counted(team.walk(rows_over, history, parts, None), [len(part) for part in parts])
            return dated_tables(dated, history.prices.symbols)

    if not step.settings.backtest.stores_rows:
        return DATED_ROWS.frame(), DATED_LINES.frame()
    return prepared.kept("dated", (step.home.path, step.run.id), build)


@table_asset(DATED_ROWS)
def backtest_rows(step: Step) -> pd.DataFrame:
    """Each date's indicators, themes and flags, which every further screen on this range reads."""
    return _dated(step)[0]


@table_asset(DATED_LINES)
def backtest_lines(step: Step) -> pd.DataFrame:
    """The accounts as they were known on those dates."""
    return _dated(step)[1]


@table_asset(DECISIONS)
def backtest_decisions(step: Step, budget: BudgetResource, analyst: AnalystResource) -> Noted:
    """What a daily run decides on each date, and what the portfolio holds. The analyst may be live."""
    trading, decided = _trading(step), []
    for run in stored_dossiers(step.home, step.run).values():
        dossier = Published.from_stored(run.document(DOSSIER_DOCUMENT) or b"", f"The dossier of run {run.id}")
        shortlist = Noted(run.table("shortlist"), run.pin("shortlist").notes)
        flags = run.table("red_flags") if run.has("red_flags") else None
        rows = decided_in(dossier, shortlist, flags, run.settings).assign(dossier=run.id)
        decided.append(without_former_tickers(rows, trading.members))
    if rows_suffice(step.settings):
        decided = trading.screened()
    elif makes_decisions(step.settings):
        closes = _closes(step)
        with _door(step, len(closes), budget, analyst) as door, _workers(step, step.settings) as team:
            found_on = team.walk(decide_at, _history(step, with_news=True), closes, door)
            decided = list(_counted(found_on, [1] * len(closes)))
    found = trading.decisions(decided)
    step.metadata["dates"] = found.table["date"].nunique()
    return found


@contextmanager
def _door(
    step: Step, dates: int, budget: BudgetResource, analyst: AnalystResource
) -> Iterator[ModelDoor | None]:
    if not argues_itself(step.settings):
        yield None
        return
    bound_to = {name: step.run.pin(name).table for name in _HISTORY}
    plan = compile_plan(bound_to, [], batch_slots(dates, step.settings), step.settings, seal_level())
    budget.approve(step, plan)
    with analyst.open(step, plan) as door:
        yield door


@table_asset(TRADES)
def backtest_trades(step: Step, backtest_decisions: pd.DataFrame) -> pd.DataFrame:
    """Each strategy's orders, filled at the open after their decision, with their costs."""
    return _trading(step).trades(backtest_decisions)


@table_asset(EQUITY, lineage={"value": [("backtest_trades", "units")]})
def backtest_equity(
    step: Step, backtest_decisions: pd.DataFrame, backtest_trades: pd.DataFrame
) -> pd.DataFrame:
    """Each strategy's value at each close."""
    return _trading(step).equity(backtest_decisions, backtest_trades)


@table_asset(SUMMARY)
def backtest_report(
    step: Step, backtest_decisions: pd.DataFrame, backtest_trades: pd.DataFrame, backtest_equity: pd.DataFrame
) -> pd.DataFrame:
    """The strategies side by side, the themes, calibration and the biases that remain, as JSON and HTML."""
    summary = _trading(step).report(backtest_decisions, backtest_trades, backtest_equity)
    if step.run.document(HTML_DOCUMENT):
        step.metadata["report"] = dg.MetadataValue.path(step.run.location(HTML_DOCUMENT))
    return summary


backtest = dg.define_asset_job(
    "backtest",
    dg.AssetSelection.groups("history", "backtest"),
    tags={KIND_TAG: "backtest"},
    description="A walk-forward that ends on the partition's date. "
    "Give its first day as backtest.start=YYYY-MM-DD in resources.request.config.set.",
)
