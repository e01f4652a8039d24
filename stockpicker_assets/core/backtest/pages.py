"""A backtest as a page: for the terminal, the HTML report and the dashboard."""

from collections.abc import Iterator

import pandas as pd

from schemas.backtest import HORIZONS, STRATEGY_LABELS, Backtest, Estimate, Performance, Trial
from schemas.dossier import FICTIONAL
from schemas.source_traits import traits_of
from stockpicker_assets.core.backtest import charts
from stockpicker_assets.core.reports import Block, Bullets, Callout, Grid, Report, Section, Text, Tile, Tiles
from stockpicker_assets.core.reports.text import counted

_ABSENT = "–"
_LEADING_NOTES = ("mostly_unknown", "mostly_cash")


def summary_report(result: Backtest) -> Report:
    """The tables alone."""
    return _report(
        result, [_returns(result), _trading(result), *_dossiers(result), *_flags(result), _limits(result)]
    )


def full_report(result: Backtest, equity: pd.DataFrame) -> Report:
    growth = Section("Growth and drawdown", charts.value_charts(result, equity))
    return _report(
        result,
        [
            _tiles(result),
            growth,
            _returns(result),
            _trading(result),
            *_dossiers(result),
            *_themes(result),
            *_flags(result),
            *_calibration(result),
            *_audit(result),
            *_screen(result),
            _limits(result),
        ],
    )


def verdict(result: Backtest, one: Performance | None = None) -> str | None:
    """Whether a strategy, the headline unless another is given, did better than luck explains."""
    trial, one = None if one else result.screen, one or result
    gap, other = (one.over_universe_pp, "the universe at equal weight")
    if gap is None or (result.track_record and one.over_index_pp):
        gap, other = one.over_index_pp, "the index"
    if gap is None or one.strategy in ("index", "buy-and-hold"):
        return None
    gap, tries = (trial.widened_pp or gap, trial.tries) if trial else (gap, 1)
    found = f"{STRATEGY_LABELS[one.strategy]} made {gap.value:+.1f} points a year against {other}"
    if gap.low is None or gap.high is None:
        return f"{found}. The range is too short to tell that from luck."
    reading = "an edge in this sample" if gap.low > 0 else "a lag" if gap.high < 0 else "no measurable edge"
    widened = f", widened for the {tries} screens tried in this home on these dates" if tries > 1 else ""
    return f"{found} (95% interval {gap.low:+.1f} to {gap.high:+.1f}{widened}): {reading}."


def _tested(trial: Trial) -> str:
    return f"{trial.formula}, sorted by {trial.sort}" if trial.sort else trial.formula


def _called(trial: Trial) -> str:
    return trial.name or trial.query or _tested(trial)


def _screen(result: Backtest) -> Iterator[Section]:
    """A name can later mean another formula."""
    if result.screen and _called(result.screen) != _tested(result.screen):
        yield Section("The screen as tested", [Text(_tested(result.screen))], folded=True)


def _lead(result: Backtest) -> Iterator[Block]:
    if traits_of(result.source).fictional:
        yield Callout(FICTIONAL)
    if trial := result.screen:
        rough = f" Only near Screener.in's: {', '.join(trial.approximate)}." if trial.approximate else ""
        yield Text(f"The screen, in place of the gate: {_called(trial)}.{rough}", muted=True)
    beside = [one for one in result.strategies[:-1] if one.strategy == "portfolio" and not trial]
    yield from map(Text, filter(None, (*(verdict(result, one) for one in beside), verdict(result))))
    yield from (Callout(note.text) for note in result.notes if note.code in _LEADING_NOTES)


def _report(result: Backtest, blocks: list[Block]) -> Report:
    facts = [f"{result.first} to {result.last}", f"source {result.source}"]
    if result.decisions:
        decided = counted(result.decisions, "dossier" if result.track_record else "decision")
        rhythm = "" if result.track_record else f", one a {result.every}"
        facts += [decided + rhythm, f"benchmark {result.benchmark}"]
    if result.periods and not result.track_record:
        facts.append(f"risk gate {'on' if result.risk_gate else 'off'}")
    title = "Track record" if result.track_record else "Backtest"
    return Report(title, " · ".join(facts), [*_lead(result), *blocks], result.notice)


def _tiles(result: Backtest) -> Tiles:
    name = STRATEGY_LABELS[result.strategy]
    return Tiles(
        [
            Tile("Return", _number(result.total_return_pct, "{:+z.1f}%"), name),
            Tile("CAGR", _number(result.cagr_pct, "{:+z.1f}%"), _range(result.cagr_interval, "{:+z.1f}")),
            Tile("Sharpe", _number(result.sharpe, "{:.2f}"), _range(result.sharpe_interval, "{:.2f}")),
            Tile("Deepest fall", _number(result.max_drawdown_pct, "{:.1f}%")),
        ]
    )


def _returns(result: Backtest) -> Section:
    def row(one: Performance) -> list[str]:
        return [
            STRATEGY_LABELS[one.strategy],
            _number(one.total_return_pct, "{:+z.2f}%"),
            _number(one.cagr_pct, "{:+z.1f}%"),
            _number(one.sharpe, "{:.2f}"),
            _number(one.max_drawdown_pct, "{:.2f}%"),
            _estimate(one.over_index_pp, "{:+z.1f}"),
            _estimate(one.over_universe_pp, "{:+z.1f}"),
        ]

    columns = ("Strategy", "Return", "CAGR", "Sharpe", "Drawdown", "CAGR over index", "Over universe")
    grid = _grid(columns, [row(one) for one in result.strategies], minor=(1, 3, 4, 5))
    narrow = ", not widened for the other screens tried" if result.screen and result.screen.tries > 1 else ""
    return Section("Returns", [grid], subtitle=f"After costs. Brackets hold 95% intervals{narrow}.")


def _trading(result: Backtest) -> Section:
    def row(one: Performance) -> list[str]:
        return [
            STRATEGY_LABELS[one.strategy],
            f"{one.mean_picks:.0f}",
            f"{one.trades:,}",
            f"{one.turnover_pct:,.0f}%",
            f"{one.costs_pct:.1f}%",
            _number(one.win_rate_pct, "{:.0f}%"),
            _estimate(one.precision_20d_pct, "{:.0f}", "%"),
            _estimate(one.precision_60d_pct, "{:.0f}", "%"),
        ]

    columns = (
        "Strategy",
        "Picks",
        "Trades",
        "Turnover",
        "Costs",
        "Win rate",
        "Precision, 20 days",
        "60 days",
    )
    rows = [row(one) for one in result.strategies if one.strategy != "index" or len(result.strategies) == 1]
    explained = "Turnover and costs are for a year. Precision is the share of picks that beat the benchmark."
    return Section("Trading", [_grid(columns, rows, minor=(1, 2, 3, 7))], subtitle=explained)


def _dossiers(result: Backtest) -> Iterator[Section]:
    if result.dossiers:
        rows = [
            [
                str(past.date),
                "at the time" if past.made_then else "later",
                " ".join(past.buys) or "none",
                _number(past.buys_return_pct, "{:+z.1f}%"),
                _number(past.benchmark_return_pct, "{:+z.1f}%"),
            ]
            for past in reversed(result.dossiers)
        ]
        grid = Grid(("Dossier", "Made", "Buys", "Buys since", "Benchmark"), rows, right=(3, 4), minor=(2,))
        explained = f"Each dossier's buys in equal parts, from the next open to {result.last}, without costs."
        yield Section("Dossiers", [grid], subtitle=explained)


def _themes(result: Backtest) -> Iterator[Section]:
    if result.themes:
        found = {(one.theme, one.days): one.correlation for one in result.themes}
        rows = [
            [
                charts.theme_label(theme),
                *(_estimate(found.get((theme, days)), "{:+z.3f}") for days in (20, 60)),
            ]
            for theme in dict.fromkeys(one.theme for one in result.themes)
        ]
        blocks: list[Block] = [charts.theme_chart(result), _grid(("Theme", "20 days", "60 days"), rows)]
        explained = "Rank correlation between a theme's score and the return that followed. 0 is no link."
        yield Section("Themes", blocks, subtitle=explained)


def _flags(result: Backtest) -> Iterator[Section]:
    if result.flags:
        found = {(one.flag, one.days): one.excess_pp for one in result.flags}
        rows = [
            [
                one.flag.replace("_", " ") + " (serious)" * one.serious,
                f"{one.raised:,}",
                *(_estimate(found[one.flag, days], "{:+z.1f}") for days in HORIZONS),
            ]
            for one in result.flags
            if one.days == HORIZONS[0]
        ]
        explained = "The later return of companies with a flag, in points over the universe, before costs."
        grid = _grid(("Flag", "Times raised", *(f"{days} days" for days in HORIZONS)), rows)
        yield Section("Red flags", [grid], subtitle=explained)


def _calibration(result: Backtest) -> Iterator[Section]:
    if result.calibration:
        rows = [
            [
                f"{one.model}, {one.lane}",
                charts.PERIOD_LABELS[one.period],
                f"{one.claims:,}",
                f"{one.mean_confidence:.2f}",
                _estimate(one.hit_rate, "{:.2f}"),
                f"{one.brier:.3f}",
            ]
            for one in result.calibration
        ]
        columns = ("Model and lane", "Dates", "Claims", "Stated", "Hit rate", "Brier score")
        explained = (
            "A claim is a hit if the share went its way against the benchmark over 20 trading days. "
            "Always saying 0.5 gives a Brier score of 0.250, and lower is better."
        )
        grid = Grid(columns, rows, right=(2, 3, 4, 5), minor=(3,))
        yield Section("Calibration", [*charts.reliability_charts(result), grid], subtitle=explained)


def _audit(result: Backtest) -> Iterator[Section]:
    if result.periods:
        figures = [
            {
                "Dates": f"{one.dates}, {one.first} to {one.last}",
                "Return of the buy calls": _number(one.calls_return_pct, "{:+z.1f}%"),
                "Buys before the audit": f"{one.buys_before_audit:,}",
                "Their 20-day excess, points": _estimate(one.buys_before_audit_excess_pp, "{:+z.2f}"),
                "Buys after the audit": f"{one.buys:,}",
                "Their 20-day excess after it": _estimate(one.buys_excess_pp, "{:+z.2f}"),
                "Added by the auditor, date by date": _estimate(one.auditor_added_pp, "{:+z.2f}"),
                "Claims struck": f"{one.struck_claims:,}",
                "Hit rate of those struck": _estimate(one.struck_hit_rate, "{:.2f}"),
                "Hit rate of positive claims that stood": _estimate(one.standing_hit_rate, "{:.2f}"),
            }
            for one in result.periods
        ]
        columns = ("Figure", *(charts.PERIOD_LABELS[one.period] for one in result.periods))
        rows = [[label, *(period[label] for period in figures)] for label in figures[0]]
        explained = (
            "A model may remember what followed the dates before its training cutoff, so they stand apart."
        )
        yield Section("The calls and the auditor", [_grid(columns, rows)], subtitle=explained)


def _limits(result: Backtest) -> Section:
    texts = [note.text for note in result.notes if note.code not in _LEADING_NOTES]
    return Section("Biases and limits", [Bullets(texts)])


def _grid(columns: tuple[str, ...], rows: list[list[str]], minor: tuple[int, ...] = ()) -> Grid:
    return Grid(columns, rows, right=range(1, len(columns)), minor=minor)


def _number(value: float | None, shape: str) -> str:
    return _ABSENT if value is None else shape.format(value)


def _range(ends: tuple[float, float] | None, shape: str) -> str:
    return "" if ends is None else f"95% interval {shape.format(ends[0])} to {shape.format(ends[1])}"


def _estimate(found: Estimate | None, shape: str, unit: str = "") -> str:
    if found is None:
        return _ABSENT
    ends = "" if found.low is None else f" ({shape.format(found.low)} to {shape.format(found.high)})"
    return shape.format(found.value) + unit + ends
