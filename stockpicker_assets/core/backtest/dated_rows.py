"""All that a formula can read on each date of a range, worked out once for every screen that follows.

The functions are those of a daily run. They get each company on each date as a company of its own.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from schemas.calls import ModelDoor
from schemas.lines import LINES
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
    """One of `SERIES`. Each entry is a company's values from a date on, and a company's are in order."""

    owner: np.ndarray
    since: np.ndarray
    values: np.ndarray

    @classmethod
    def joined(cls, parts: Iterable["Lines"]) -> "Lines":
        return cls(*map(np.concatenate, zip(*(vars(each).values() for each in parts), strict=True)))

    def changes(self, *, from_nothing: bool) -> "Lines":
        """By company, without repeats of the one before. `from_nothing` leaves out an empty first too."""
        order = np.argsort(self.owner, kind="stable")
        values, is_first = self.values.take(order, axis=0), starts_of_runs(self.owner[order])
        is_new, bits = np.ones(len(order), bool), values.view(np.int64)
        is_new[1:] = (bits[1:] != bits[:-1]).any(axis=1)
        is_new[is_first] = ~np.isnan(values[is_first]).all(axis=1) if from_nothing else True
        return Lines(*(each.take(order[is_new], axis=0) for each in vars(self).values()))


@dataclass(frozen=True)
class Dated:
    rows: pd.DataFrame
    lines: list[Lines]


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
    universe = DatedUniverse(rows, lambda: _table(lines, history.prices.symbols), lambda: history.told)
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


def _lines(span: Span) -> list[Lines]:
    """A line changes only with its company's version, or by growing too old."""
    whole, today = span.books.history, np.repeat(span.days, len(span.companies))
    stale = LaterHistory(whole, span.version.ravel(), today).staleness().reshape(-1, *span.version.shape)
    dates, companies = np.nonzero(changed(span.version, *stale))
    history = LaterHistory(whole, span.version[dates, companies], span.days[dates])
    since = span.days[dates].astype("datetime64[D]").astype("datetime64[us]")
    return [
        Lines(span.owners[companies], since, history.values(*each).T).changes(from_nothing=False)
        for each in SERIES
    ]


def _table(lines: list[Lines], symbols: pd.Index) -> pd.DataFrame:
    series = np.repeat(np.arange(len(SERIES)), [len(each.owner) for each in lines])
    values = np.full((len(series), len(BACKS)), np.nan, order="F")
    for first, each in zip(np.searchsorted(series, range(len(SERIES))), lines, strict=True):
        values[first : first + len(each.values), : each.values.shape[1]] = each.values
    freqs, names = (pd.Categorical(names).take(series) for names in zip(*SERIES, strict=True))
    owner, since = (
        np.concatenate([each.owner for each in lines]),
        np.concatenate([each.since for each in lines]),
    )
    keys = {"freq": freqs, "line": names, "symbol": pd.Categorical(symbols).take(owner), "since": since}
    return DATED_LINES.conform(pd.DataFrame(values, columns=BACKS, copy=False).assign(**keys))


def dated_tables(spans: Iterable[Dated], symbols: pd.Index) -> tuple[pd.DataFrame, pd.DataFrame]:
    """`backtest_rows` and `backtest_lines`, from the spans in order. A series is kept where it changes."""
    if not (dated := list(spans)):
        return DATED_ROWS.frame(), DATED_LINES.frame()
    series = zip(*(each.lines for each in dated), strict=True)
    lines = [Lines.joined(parts).changes(from_nothing=True) for parts in series]
    return DATED_ROWS.conform(pd.concat(each.rows for each in dated)), _table(lines, symbols)
