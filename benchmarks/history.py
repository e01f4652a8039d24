"""What a date costs in the weekly walk-forward and in a backfill. Start-up and the report are counted in."""

import datetime as dt

from benchmarks.harness import (
    STOCKPICKER,
    Figure,
    empty_graph_seconds,
    median_cost,
    ratio,
    real_data,
    real_run_cost,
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
    ]


def _seconds_a_date(name: str, first: dt.date, last: dt.date, *more: str) -> float:
    command = [STOCKPICKER, name, "--source", "files", "--data", str(real_data("nse")), *more]
    cost = median_cost([*command, "--from", str(first), "--to", str(last)], repeats=1)
    return cost.seconds / len(dates_between(first, last, "week"))
