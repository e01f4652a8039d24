"""What a date costs in the walk-forward and in a backfill, and a screen's backtest against `bt`'s."""

import datetime as dt
import sys

from benchmarks.harness import (
    STOCKPICKER,
    Figure,
    empty_graph_seconds,
    fresh_home,
    in_turns,
    median_cost,
    process_cost,
    ratio,
    real_data,
    real_run_cost,
    typical,
)
from stockpicker_assets.core.backtest.calendar import dates_between

WALK_FORWARD = dt.date(2021, 9, 1), dt.date(2026, 6, 30)
BACKFILL = dt.date(2025, 12, 26), dt.date(2026, 6, 19)


def measure() -> list[Figure]:
    every_strategy = _seconds_a_date("backtest", *WALK_FORWARD)
    screen_alone = _seconds_a_date("backtest", *WALK_FORWARD, "--strategy", "index,universe,gate,rank")
    backfilled = _seconds_a_date("backfill", *BACKFILL)
    return [
        ratio("A walk-forward date, over the empty graph", every_strategy, empty_graph_seconds(), 0.05),
        ratio("The same without the calls", screen_alone, empty_graph_seconds(), 0.05),
        ratio("A date of a 26-date backfill, over a lone run", backfilled, real_run_cost().seconds, 0.6),
        _native_backfill(),
        *_screens_against_bt(),
    ]


def _native_backfill() -> Figure:
    """Twelve dates each. Dagster's takes every day of the calendar, and ours only weekdays."""
    data, last = str(real_data("nse")), "2026-06-19"
    commands = (
        [sys.executable, "-m", "benchmarks._native_backfill", data, "2026-06-08", last],
        [STOCKPICKER, "backfill", "--data", data, "--every", "day", "--from", "2026-06-04", "--to", last],
    )
    native, ours = in_turns(commands, 3)
    return ratio("Dagster's own backfill of 12 dates, over ours", native.seconds, ours.seconds, 1)


def _screens_against_bt() -> list[Figure]:
    """Whole processes, in three turns. Each further screen is new to the home, and reads the accounts."""
    folder, (first, last) = real_data("nse"), map(str, WALK_FORWARD)
    theirs = [sys.executable, "-m", "benchmarks._bt_momentum", str(folder / "candles/nifty500.parquet")]
    ours = [STOCKPICKER, "backtest", "--data", str(folder), "--from", first, "--to", last, "--screen"]
    turns = []
    for screen in ("quality", "magic_formula", "graham"):
        with fresh_home() as home:
            commands = [*ours, "momentum"], [*ours, screen], [*theirs, first, last]
            turns.append([process_cost(command, home) for command in commands])
    opening, further, baseline = map(typical, zip(*turns, strict=True))
    return [
        ratio(
            "A further five-year backtest of a new screen, over `bt`", further.seconds, baseline.seconds, 0.25
        ),
        ratio("The first one, over the same", opening.seconds, baseline.seconds, 1.25),
        Figure("Its largest process", opening.peak_gb, 2, "GB"),
    ]


def _seconds_a_date(name: str, first: dt.date, last: dt.date, *more: str) -> float:
    command = [STOCKPICKER, name, "--source", "files", "--data", str(real_data("nse")), *more]
    cost = median_cost([*command, "--from", str(first), "--to", str(last)], repeats=1)
    return cost.seconds / len(dates_between(first, last, "week"))
