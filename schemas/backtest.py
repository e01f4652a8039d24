"""What a backtest found."""

import datetime as dt
from typing import Literal

from schemas.dossier import NOTICE
from schemas.record import Record
from schemas.runs import Note

JSON_DOCUMENT = "backtest.json"
HTML_DOCUMENT = "backtest.html"
HORIZONS = (20, 60)
"""Trading days over which a pick is judged."""

STRATEGY_LABELS = {
    "index": "The index",
    "universe": "Universe, equal weight",
    "gate": "All that pass the gate",
    "rank": "The rank alone",
    "portfolio": "The portfolio",
    "calls": "The buy calls",
    "buy-and-hold": "Buy and hold",
}

Period = Literal["after_cutoff", "contaminated"]
"""A date on or before a model's training cutoff is contaminated, and so is any date if that is unknown."""


class Estimate(Record):
    """A figure with its 95% interval, which is absent where the sample is too short to give one."""

    value: float
    low: float | None
    high: float | None
    samples: int


class Performance(Record):
    """A figure is None where it has no meaning, such as the win rate of a strategy that never traded."""

    strategy: str
    total_return_pct: float
    cagr_pct: float | None
    cagr_interval: tuple[float, float] | None
    sharpe: float | None
    sharpe_interval: tuple[float, float] | None
    volatility_pct: float | None
    max_drawdown_pct: float
    over_index_pp: Estimate | None
    """Its CAGR less the index's."""
    over_universe_pp: Estimate | None
    trades: int
    """Orders filled."""
    positions: int
    """From a first purchase to the last sale. One still open counts at the last close."""
    win_rate_pct: float | None
    payoff: float | None
    """The mean return of winning positions over the mean loss of the others."""
    turnover_pct: float
    """Half of all that was bought and sold in a year, over the portfolio's value."""
    costs_pct: float
    """Paid in a year, over the portfolio's value."""
    mean_picks: float
    precision_20d_pct: Estimate | None
    precision_60d_pct: Estimate | None


class ThemeCorrelation(Record):
    theme: str
    days: int
    correlation: Estimate | None


class FlagReturn(Record):
    """What followed a red flag: the mean return of the companies that had it, less the universe's."""

    flag: str
    serious: bool
    days: int
    raised: int
    """Once for each company and date."""
    excess_pp: Estimate | None


class Bin(Record):
    confidence: float
    """The mean that was stated."""
    hit_rate: float
    claims: int


class Calibration(Record):
    """A claim is a hit if the share then beat the benchmark, or for a negative claim lagged it."""

    model: str
    lane: str
    period: Period
    claims: int
    mean_confidence: float
    hit_rate: Estimate
    brier: float
    bins: tuple[Bin, ...]


class ModelPeriod(Record):
    """The calls on one side of the training cutoff, and what the auditor added to them."""

    period: Period
    dates: int
    first: dt.date
    last: dt.date
    calls_return_pct: float | None
    """Over the days that followed these dates' decisions."""
    buys: int
    buys_excess_pp: Estimate | None
    """Over the benchmark, in the next 20 trading days."""
    buys_before_audit: int
    buys_before_audit_excess_pp: Estimate | None
    auditor_added_pp: Estimate | None
    struck_claims: int
    struck_hit_rate: Estimate | None
    standing_hit_rate: Estimate | None
    """Of positive claims, the only ones that an audit can strike."""


class PastDossier(Record):
    """One date's buys, bought at the next open and held to the end, without costs."""

    date: dt.date
    run_id: str
    made_then: bool
    """Made within a week of its date, and so not with hindsight."""
    buys: tuple[str, ...]
    buys_return_pct: float | None
    benchmark_return_pct: float | None


class Trial(Record):
    """The screen that stood in for the gate."""

    name: str | None
    formula: str
    sort: str | None
    query: str | None = None
    """The formula and its sort, in the names that the user chose."""
    approximate: tuple[str, ...] = ()
    """Those of them that only approximate Screener.in's."""
    tries: int
    """Different screens tested in this home on ranges that overlap this one, itself included."""
    widened_pp: Estimate | None
    """The verdict's gap, with an interval that holds for all the tries together at 95%."""
    unknown_dates: tuple[dt.date, ...]
    """Most companies lacked its inputs then, so nothing was traded."""


class Backtest(Performance):
    """The fields of `Performance` are the headline strategy's."""

    format: Literal[1] = 1
    run_id: str
    source: str
    track_record: bool
    first: dt.date
    last: dt.date
    every: str
    decisions: int
    benchmark: str
    risk_gate: bool
    screen: Trial | None = None
    strategies: tuple[Performance, ...]
    themes: tuple[ThemeCorrelation, ...]
    flags: tuple[FlagReturn, ...] = ()
    calibration: tuple[Calibration, ...]
    periods: tuple[ModelPeriod, ...]
    dossiers: tuple[PastDossier, ...]
    notes: tuple[Note, ...]
    notice: str = NOTICE
