"""Ordering a backtest, and testing a further screen on the rows that an earlier one stored."""

import datetime as dt
import uuid
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import pandas as pd

from resources import clock, progress
from resources.governance.occupancy import in_use
from resources.home import Home
from resources.stores.runs import ENDING, Run
from schemas.graph import with_ancestors
from schemas.orders import Order
from schemas.runs import Cutoff, Note, RunRequest
from schemas.settings.backtest import BacktestSettings
from schemas.settings.overrides import with_overrides
from stockpicker_assets.assets.base.failures import recording_failure
from stockpicker_assets.assets.history.trading import Trading
from stockpicker_assets.core.backtest.calendar import check_order
from stockpicker_assets.core.backtest.dated_screen import rows_suffice
from stockpicker_assets.queries.backtests import KIND
from stockpicker_assets.queries.inputs import inheritable, inputs_in

_STORED = with_ancestors(["backtest_rows", "backtest_lines"])


def backtest_order(request: RunRequest, given: Mapping[str, Any], last: dt.date | None) -> Order:
    """`given` are settings, None where left out. Nobody argues a screen unless `calls` is asked for."""
    settings = with_overrides(request.settings, {key: one for key, one in given.items() if one is not None})
    if settings.screens.use and not settings.backtest.track_record:
        names, usual = settings.backtest.strategies, BacktestSettings().strategies
        if names == usual and given.get("backtest.strategies") is None:
            names = tuple(name for name in names if name != "calls")
        unargued = {"backtest.strategies": names, "backtest.analysts": "calls" in names}
        settings = with_overrides(settings, unargued)
    request, last = request.model_copy(update={"settings": settings}), last or clock.now().date()
    if first := settings.backtest.start:
        check_order(first, last)
        Cutoff.for_run(first, clock.now())
    return Order(request=request, date=last, kind=KIND)


def on_stored_rows(home: Home, order: Order, run_id: str | None) -> Run | None:
    """The finished run, or None where no earlier one has rows for this market, range and settings."""
    if not rows_suffice(order.request.settings) or order.until or order.fresh:
        return None
    with in_use(home):
        base = next(
            (run for run in home.runs.having(_STORED[-1], order.date, KIND) if _fits(run, order)), None
        )
        if base is None:
            return None
        progress.say(f"Using the dated rows of run {base.id[:8]}. --fresh collects again.")
        run = home.runs.start(run_id or str(uuid.uuid4()), order.request, order.date, KIND, base, _STORED)
        _trade(home, run)
    return run


def _trade(home: Home, run: Run) -> None:
    def pinned(asset: str, table: pd.DataFrame, notes: tuple[Note, ...] = ()) -> pd.DataFrame:
        pin = run.store_table(asset, table, notes)
        run.put_pin(asset, pin.model_copy(update={"inputs": inputs_in(run, asset)}))
        return table

    trading = Trading(home, run)
    with recording_failure(run, "backtest_decisions"), ThreadPoolExecutor(1) as beside:
        screened = beside.submit(trading.screened)
        trading.arena()  # Unpacking two large tables is most of the work, and needs no lock.
        decided = trading.decisions(screened.result())
        decisions = pinned("backtest_decisions", decided.table, decided.notes)
    with recording_failure(run, "backtest_report"):
        trades = pinned("backtest_trades", trading.trades(decisions))
        equity = pinned("backtest_equity", trading.equity(decisions, trades))
        pinned("backtest_report", trading.report(decisions, trades, equity))
    run.put_document(ENDING, b"done")


def _fits(run: Run, order: Order) -> bool:
    """A file that was touched since the run began may have changed what the source gives."""
    request = order.request
    named = [Path(path) for path in (request.data, request.universe) if path and path.startswith("/")]
    return (
        run.record.resumed_from is None
        and run.record.cutoff.last_candle == Cutoff.for_run(order.date, clock.now()).last_candle
        and inheritable(run, request, _STORED) == _STORED
        and all(
            each.exists() and each.stat().st_ctime < run.record.started_at.timestamp()
            for path in named
            for each in (path, *path.rglob("*"))
        )
    )
