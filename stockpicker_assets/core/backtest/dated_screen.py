"""A screen tried on every date's stored rows at once. It decides as `select` does on each date."""

from collections.abc import Callable
from functools import cached_property

import numpy as np
import pandas as pd

from schemas.columns import COLUMNS
from schemas.lines import DEPTHS
from schemas.runs import Cutoff
from schemas.settings import Settings
from schemas.tables.backtest import BACKS, CONTEXT, DATED_ROWS
from schemas.tables.screen import THEMES
from stockpicker_assets.core.formulas import Apply, Events, Line, Node, Period, Universe, operations
from stockpicker_assets.core.indicators.events import Events as Announced
from stockpicker_assets.core.market.announcements import Announcements
from stockpicker_assets.core.market.arrays import days, positions, timeline_key
from stockpicker_assets.core.portfolio.rule import ranks_of
from stockpicker_assets.core.screen import columns_used
from stockpicker_assets.core.screen.rules import LIQUIDITY, columns_read, rules_for
from stockpicker_assets.core.screen.screens import screen_in_use
from stockpicker_assets.core.screen.unknowns import mostly_unknown


class DatedUniverse(Universe):
    """`rows` are `backtest_rows`, in order of date. A rank or a median never reaches beyond its own date."""

    def __init__(
        self, rows: pd.DataFrame, lines: Callable[[], pd.DataFrame], told: Callable[[], Announcements]
    ) -> None:
        super().__init__(rows)
        self._read_lines, self._read_announcements = lines, told
        self._series: dict[tuple[str, str], tuple[np.ndarray, np.ndarray]] = {}
        self.date_number, self.dates = pd.factorize(rows["date"])
        self.starts = np.searchsorted(self.date_number, np.arange(len(self.dates)))

    def _worked_out(self, node: Node) -> np.ndarray:
        match node:
            case Period(freq, Line(line), first, last):
                periods, current = self._versions(freq, line)
                return periods[first if last is None else slice(first, last + 1)].take(current, axis=-1)
            case Events(kind, within):
                return np.concatenate([each.count(kind, within) for each in self._announced])
            case Apply("rank", (of,)):
                by_date = np.split(self.values(of), self.starts[1:])
                return np.concatenate([operations.ON_VALUES["rank"](values) for values in by_date])
            case Apply("sector", (of,)):
                kinds = self.date_number * len(self) + self.rows["kind"].cat.codes.to_numpy(int)
                return operations.comparable_median(
                    self.values(of), self.rows[["industry"]].assign(kind=kinds)
                )
        return super()._worked_out(node)

    def _versions(self, freq: str, line: str) -> tuple[np.ndarray, np.ndarray]:
        """Each stored version of a series, then an empty one, and which of them each row has."""
        if (freq, line) not in self._series:
            at = np.flatnonzero((self._lines["freq"].array == freq) & (self._lines["line"].array == line))
            own, owners = self._lines.take(at), self._owners[at]
            current = np.searchsorted(timeline_key(owners, days(own["since"])), self._keys, side="right") - 1
            is_own = np.append(owners, -1)[current] == self.rows["symbol"].cat.codes.to_numpy()
            periods = np.vstack([own[list(BACKS[: DEPTHS[freq]])], np.full(DEPTHS[freq], np.nan)]).T
            self._series[freq, line] = periods, np.where(is_own, current, -1)
        return self._series[freq, line]

    @cached_property
    def _lines(self) -> pd.DataFrame:
        return self._read_lines()

    @cached_property
    def _owners(self) -> np.ndarray:
        return positions(self._lines["symbol"], self.rows["symbol"].cat.categories)

    @cached_property
    def _keys(self) -> np.ndarray:
        return timeline_key(self.rows["symbol"].cat.codes.to_numpy(), days(self.rows["date"]))

    @cached_property
    def _quarters_are_newer(self) -> np.ndarray:
        return self.rows["quarters_are_newer"].to_numpy()

    @cached_property
    def _announced(self) -> list[Announced]:
        told = self._read_announcements()
        return [
            Announced(told.events_at(members, Cutoff.at_close(date.date())), members, date.date())
            for date, members in self.rows[["date", "symbol"]].groupby("date")
        ]


def columns_needed(settings: Settings) -> list[str]:
    """Of `backtest_rows`. Decoding them all would take longer than the screen."""
    read = {"is_financial", "is_bank", *columns_read(settings, settings.gate.liquidity_from)}
    return [name for name in DATED_ROWS.names if name in read or name not in COLUMNS]


def rows_suffice(settings: Settings) -> bool:
    """Otherwise each date is worked out afresh."""
    return settings.backtest.stores_rows and CONTEXT.isdisjoint(
        columns_used(settings, settings.gate.liquidity_from)
    )


def screen_dates(universe: DatedUniverse, settings: Settings) -> pd.DataFrame:
    """Rows of `backtest_decisions`, with no calls."""
    rows, dates, screen = universe.rows, universe.date_number, screen_in_use(settings.screens)
    members, passed = np.bincount(dates)[dates], np.ones(len(rows), bool)
    for rule in rules_for(settings, members.max()):
        too_few = members < settings.gate.liquidity_from if rule.name == LIQUIDITY else False
        passed &= too_few | ~rule.applies(universe) | (universe.values(rule.formula) == 1)
    score, priced = rows["score"], rows["score"].notna()
    if screen and screen.sort:
        values = pd.Series(universe.values(screen.sort)).where(priced)
        score = values.groupby(dates).rank(pct=True).fillna(0).where(priced).round(10)
    isins = rows["isin"].cat.codes.to_numpy().astype(np.uint32)  # One that is missing then comes last.
    order = np.lexsort((rows["symbol"].cat.codes, isins, -score.fillna(0), ~passed, dates))
    place = np.argsort(order) - universe.starts[dates] + 1
    decided = rows[["date", "symbol", "flags", *THEMES]].assign(
        priced=priced,
        passed_gate=passed,
        shortlisted=passed & (place <= settings.rank.candidates),
        score=score,
        unknown=pd.Categorical(mostly_unknown(universe, settings, dates)).take(dates),
    )
    return decided.assign(rank=ranks_of(decided, by_screen=screen is not None))
