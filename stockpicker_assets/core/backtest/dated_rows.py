"""All that a formula can read on each date of a range, worked out once for every screen that follows.

The functions are those of a daily run. They get each company on each date as a company of its own.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from schemas.calls import ModelDoor
from schemas.lines import DEPTHS, LINES
from schemas.runs import Cutoff
from schemas.settings import Settings
from schemas.tables.backtest import BACKS, DATED_COLUMNS, DATED_LINES, DATED_ROWS
from stockpicker_assets.core.backtest.dated_screen import DatedUniverse
from stockpicker_assets.core.backtest.decisions import flag_names, require_coverage
from stockpicker_assets.core.backtest.history import History
from stockpicker_assets.core.backtest.versions import Span, changed
from stockpicker_assets.core.indicators.history import LaterHistory
from stockpicker_assets.core.indicators.own import own_columns
from stockpicker_assets.core.market.arrays import starts_of_runs
from stockpicker_assets.core.screen.flags import flags_for
from stockpicker_assets.core.screen.rank import rank_universe

SERIES = [(freq, name) for name, line in LINES.items() for freq in line.freqs]
_ROWS_AT_ONCE = 2_000
"""Fewer spend their time in Python, and more no longer fit the processor's cache."""


@dataclass(frozen=True)
class Lines:
    """Each entry is a company's values in one of `SERIES`, from a date on."""

    series: np.ndarray
    owner: np.ndarray
    since: np.ndarray
    values: np.ndarray

    def changes(self, *, from_nothing: bool) -> "Lines":
        """In order, without repeats of the one before. `from_nothing` leaves out an empty first too."""
        order = np.lexsort((self.since, self.owner, self.series))
        values, is_first = self.values[order], starts_of_runs(self.series[order], self.owner[order])
        is_new, bits = np.ones(len(order), bool), values.view(np.int64)
        is_new[1:] = (bits[1:] != bits[:-1]).any(axis=1)
        is_new[is_first] = ~np.isnan(values[is_first]).all(axis=1) if from_nothing else True
        return Lines(*(each[order[is_new]] for each in vars(self).values()))

    def table(self, symbols: pd.Index) -> pd.DataFrame:
        freqs, lines = (pd.Categorical(names).take(self.series) for names in zip(*SERIES, strict=True))
        keys = {"freq": freqs, "line": lines, "symbol": pd.Categorical(symbols).take(self.owner)}
        return DATED_LINES.conform(pd.DataFrame(self.values, columns=BACKS).assign(**keys, since=self.since))


@dataclass(frozen=True)
class Dated:
    rows: pd.DataFrame
    lines: Lines


def rows_over(
    history: History, cutoffs: Sequence[Cutoff], settings: Settings, _: ModelDoor | None = None
) -> Dated:
    """For one of `versions.spans`. Nothing here depends on the screen or the gate."""
    span = Span(history, cutoffs, settings.data.max_accounts_age_days)
    step = max(_ROWS_AT_ONCE // len(span.companies), 1)
    blocks = [_rows(span, slice(at, at + step), settings) for at in range(0, len(cutoffs), step)]
    rows = pd.DataFrame({name: np.concatenate([each[name] for each in blocks]) for name in blocks[0]})
    for name in ("symbol", "isin", "industry"):
        rows[name] = pd.Categorical(span.companies[name]).take(np.arange(len(rows)) % len(span.companies))
    rows["kind"] = rows["kind"].astype("category")
    rows, lines = rows.assign(**_ranks(rows, cutoffs, settings)), _lines(span)
    universe = DatedUniverse(rows, lambda: lines.table(history.prices.symbols), lambda: history.told)
    return Dated(rows.assign(flags=flag_names(flags_for(settings), universe)), lines)


def _rows(span: Span, dates: slice, settings: Settings) -> dict[str, np.ndarray]:
    companies, candles, books = span.on(dates)
    own = own_columns(companies, candles, books, settings)
    return {
        "date": books.today.astype("datetime64[D]").astype("datetime64[us]"),
        "kind": own.kinds,
        **{name: own.sheet.values[name] for name in DATED_COLUMNS},
        "quarters_are_newer": books.history.quarters_are_newer(),
    }


def _ranks(rows: pd.DataFrame, cutoffs: Sequence[Cutoff], settings: Settings) -> dict[str, np.ndarray]:
    found, size = [], len(rows) // len(cutoffs)
    for at, cutoff in enumerate(cutoffs):
        own = rows[at * size : (at + 1) * size]
        ranking = rank_universe(own, settings)
        if 100 * np.isfinite(ranking.score).mean() < settings.data.min_coverage_pct:
            require_coverage(own, cutoff, settings, screening=False)
        found.append({"score": ranking.score, **ranking.themes})
    return {name: np.concatenate([each[name] for each in found]) for name in found[0]}


def _lines(span: Span) -> Lines:
    """A line changes only with its company's version, or by growing too old."""
    whole, today = span.books.history, np.repeat(span.days, len(span.companies))
    stale = LaterHistory(whole, span.version.ravel(), today).staleness().reshape(-1, *span.version.shape)
    dates, companies = np.nonzero(changed(span.version, *stale))
    history = LaterHistory(whole, span.version[dates, companies], span.days[dates])
    values = np.full((len(SERIES), len(dates), len(BACKS)), np.nan)
    for at, (freq, line) in enumerate(SERIES):
        values[at, :, : DEPTHS[freq]] = history.values(freq, line).T
    since = span.days[dates].astype("datetime64[D]").astype("datetime64[us]")
    series, owners = (
        np.repeat(np.arange(len(SERIES)), len(dates)),
        np.tile(span.owners[companies], len(SERIES)),
    )
    lines = Lines(series, owners, np.tile(since, len(SERIES)), values.reshape(-1, len(BACKS)))
    return lines.changes(from_nothing=False)


def dated_tables(spans: Iterable[Dated], symbols: pd.Index) -> tuple[pd.DataFrame, pd.DataFrame]:
    """`backtest_rows` and `backtest_lines`, from the spans in order. A series is kept where it changes."""
    if not (dated := list(spans)):
        return DATED_ROWS.frame(), DATED_LINES.frame()
    lines = Lines(*map(np.concatenate, zip(*(vars(each.lines).values() for each in dated), strict=True)))
    rows = DATED_ROWS.conform(pd.concat(each.rows for each in dated))
    return rows, lines.changes(from_nothing=True).table(symbols)
