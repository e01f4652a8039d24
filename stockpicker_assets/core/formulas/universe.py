"""One date's companies, and any formula's value for all of them at once."""

import copy
import datetime as dt
import math
from collections.abc import Callable, Iterator, Mapping
from functools import cache, cached_property

import numpy as np
import orjson
import pandas as pd

from schemas.columns import reasons
from schemas.settings import Settings
from schemas.snapshot import Snapshot
from stockpicker_assets.core.formulas import operations
from stockpicker_assets.core.formulas.readings import ColumnReading, EventReading, Gap, LineReading, Reading
from stockpicker_assets.core.formulas.tree import (
    CHOICES,
    COMPARISONS,
    Apply,
    Cagr,
    Events,
    Line,
    Name,
    Node,
    Number,
    Period,
    is_run,
    lines_in,
    trailing,
    unparse,
)
from stockpicker_assets.core.indicators.events import Events as Announced
from stockpicker_assets.core.indicators.figures import first_of
from stockpicker_assets.core.indicators.history import History

NOT_STORED = "this run is older than that column"
NO_ANNOUNCEMENTS = "the data has no announcements"


class Universe:
    """`rows` are `indicator_rows`. The accounts and the announcements, in the same order of companies, may be
    given as functions, which are called only if a formula reads them.
    """

    def __init__(
        self,
        rows: pd.DataFrame,
        history: History | Callable[[], History] | None = None,
        events: Announced | Callable[[], Announced] | None = None,
    ) -> None:
        self.rows, self._history, self._events = rows, history, events
        self._values: dict[Node, np.ndarray] = {}
        self._gaps: dict[Node, dict[Node, np.ndarray]] = {}
        self._snapshot: Snapshot | None = None

    @classmethod
    def of(cls, snapshot: Snapshot, settings: Settings) -> "Universe":
        max_age = settings.data.max_accounts_age_days

        def build() -> Universe:
            rows = snapshot.table("indicator_rows")
            universe = cls(rows, lambda: History.of(snapshot, max_age), lambda: Announced.of(snapshot))
            universe._snapshot = snapshot
            return universe

        return snapshot.shared(cls, max_age, build)

    def falling_back(self, items: Mapping[Node, str]) -> "Universe":
        """The same, but where one of these formulas is unknown, an export's value of its item stands in."""
        if self._snapshot is None or not items:
            return self
        figures = self._snapshot.table("fundamentals")
        figures = figures[figures["item"].isin(items.values())].sort_values("period_end", kind="stable")
        if figures.empty:
            return self
        filled = {}
        for node, item in items.items():
            rows = figures[figures["item"] == item]
            given = dict(zip(rows["symbol"], rows["value"], strict=True))
            filled[node] = first_of(self.values(node), np.array([given.get(s, np.nan) for s in self.symbols]))
        other = copy.copy(self)
        other._values, other._gaps = filled, {}
        return other

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def history(self) -> History | None:
        return self._history() if callable(self._history) else self._history

    @cached_property
    def events(self) -> Announced | None:
        return self._events() if callable(self._events) else self._events

    @cached_property
    def symbols(self) -> list[str]:
        return self.rows["symbol"].tolist()

    @cached_property
    def currencies(self) -> list[str]:
        return self.rows["currency"].tolist()

    @cached_property
    def position(self) -> dict[str, int]:
        return {symbol: at for at, symbol in enumerate(self.symbols)}

    def values(self, node: Node) -> np.ndarray:
        """One for each company: 1 or 0 for a condition, NaN if unknown. A run has a row for each period."""
        found = self._values.get(node)
        if found is None:
            with np.errstate(all="ignore"):
                found = self._values[node] = _finite(self._worked_out(node))
            found.flags.writeable = False
        return found

    def value(self, node: Node, symbol: str) -> float | None:
        return _or_none(self.values(node)[self.position[symbol]])

    def truth(self, node: Node, symbol: str) -> bool | None:
        value = self.value(node, symbol)
        return None if value is None else bool(value)

    def period_end(self, period: Period, symbol: str, back: int | None = None) -> dt.date | None:
        """The last day of the period, or of the one `back` periods before the latest."""
        if self.history is None:
            return None
        line, back = lines_in(period)[0], period.first if back is None else back
        return self.history.end(period.freq, line, back, self.position[symbol])

    def readings(self, node: Node, symbol: str) -> tuple[Reading, ...]:
        """Each of the company's own figures that the formula read, once, in the formula's order."""
        company = self.position[symbol]
        return tuple(self._reading(each, company) for each in dict.fromkeys(self._inputs(node, company)))

    def lacking(self, node: Node, symbol: str) -> tuple[Gap, ...]:
        """Why the formula is unknown for the company. Empty if it is known."""
        company = self.position[symbol]
        lacked = (part for part, companies in self.gaps(node).items() if companies[company])
        return tuple(Gap(unparse(part), self.reason(part, company)) for part in lacked)

    def gaps(self, node: Node) -> dict[Node, np.ndarray]:
        """Each input for want of which the formula is unknown, with the companies of which that is so."""
        if node not in self._gaps:
            found: dict[Node, np.ndarray] = {}
            for part, companies in self._lacked(node, np.ones(len(self), bool)):
                found[part] = found.get(part, False) | companies
            self._gaps[node] = found
        return self._gaps[node]

    def why_missing(self, column: str, company: int) -> str:
        if column not in self.rows:
            return NOT_STORED
        return self._reasons_of(self._missing[company]).get(column, "no value")

    def _worked_out(self, node: Node) -> np.ndarray:
        match node:
            case Number(value):
                return np.full(len(self), value)
            case Name(column) if column in self.rows:
                return self.rows[column].to_numpy(dtype=float)
            case Events(kind, days) if self.events is not None:
                return self.events.count(kind, days)
            case Period(freq, Line(name), first, last) if self.history is not None:
                return self.history.values(freq, name)[first if last is None else slice(first, last + 1)]
            case Period(_, Apply(operator, _), _, _):
                return operations.ON_VALUES[operator](*map(self.values, _parts(node)))
            case Period(_, of, _, _):
                shape = (len(node.backs), len(self)) if is_run(node) else len(self)
                return np.full(shape, of.value if isinstance(of, Number) else np.nan)
            case Cagr(_, years):
                latest, base = map(self.values, node.ends)
                return operations.yearly_growth(latest, base, years)
            case Apply():
                return self._applied(node)
        return np.full(len(self), np.nan)

    def _applied(self, node: Apply) -> np.ndarray:
        operands = [self.values(operand) for operand in node.operands]
        if node.operator in COMPARISONS:
            exact = all(isinstance(operand, Name | Number) for operand in node.operands)
            return operations.compare(node.operator, *operands, exact=exact)
        if node.operator == "ttm" and isinstance(period := node.operands[0], Period):
            # The last twelve months decide for earlier ones too, so that they lie whole years apart.
            year, quarters = map(self.values, trailing(period.of).operands)
            takes_quarters = np.isnan(year) | (self._quarters_are_newer & ~np.isnan(quarters))
            return np.where(takes_quarters, operands[1], operands[0])
        if node.operator == "sector":
            return operations.comparable_median(operands[0], self.rows)
        table = operations.ON_RUNS if is_run(node.operands[0]) else operations.ON_VALUES
        return table[node.operator](*operands)

    def _inputs(self, node: Node, company: int) -> Iterator[Node]:
        parts = _periods(node) or _parts(node)
        if isinstance(node, Apply) and node.operator in CHOICES:
            parts = [part for part in parts if self.values(part)[company] == self.values(node)[company]][
                :1
            ] or parts
        if not parts and not _is_constant(node):
            yield node
        for part in parts:
            yield from self._inputs(part, company)

    def _reading(self, node: Node, company: int) -> Reading:
        value = _or_none(self.values(node)[company])
        match node:
            case Period(freq, Line(line), back) if self.history is not None:
                rows = tuple(self.history.rows_behind(freq, line, back, company))
                return LineReading(line, freq, back, self.history.end(freq, line, back, company), value, rows)
            case Period(freq, Line(line), back):
                return LineReading(line, freq, back, None, None, ())
            case Events(kind, days):
                found = pd.DataFrame() if self.events is None else self.events.found(kind, days, company)
                return EventReading(kind, days, found)
        return ColumnReading(unparse(node), value)

    def _lacked(self, node: Node, companies: np.ndarray) -> Iterator[tuple[Node, np.ndarray]]:
        companies = unexplained = companies & self._unknown(node)
        is_of_others = isinstance(node, Apply) and node.operator == "sector"
        for part in [] if is_of_others or not companies.any() else _periods(node) or _parts(node):
            yield from self._lacked(part, companies)
            unexplained = unexplained & ~self._unknown(part)
        if unexplained.any():
            yield node, unexplained

    def _unknown(self, node: Node) -> np.ndarray:
        return np.isnan(self.values(node)).any(axis=0) if is_run(node) else np.isnan(self.values(node))

    def reason(self, node: Node, company: int) -> str:
        """Why one of the `gaps` is missing."""
        match node:
            case Name(column):
                return self.why_missing(column, company)
            case Events(_, days):
                return NO_ANNOUNCEMENTS if self.events is None else self.events.why_missing(days, company)
            case Period(freq, Line(line), back) if self.history is not None:
                return self.history.why_missing(freq, line, back, company)
            case Period(_, Line()):
                return reasons.NO_ACCOUNTS
            case Cagr():
                from_a_loss = self.values(node.ends[1])[company] <= 0
                return reasons.NEGATIVE_BASE if from_a_loss else "the latest figure is negative"
            case Apply("mean" | "median", (Period() as run,)) if len(run.backs) < 3:
                return f"an average needs {operations.LEAST_FOR_AN_AVERAGE} periods"
            case Apply("sector"):
                return f"fewer than {operations.LEAST_COMPARABLE} companies of its kind have the figure"
            case Apply("/") | Period(_, Apply("/")) if self.values(_parts(node)[1])[company] == 0:
                return "it divides by zero"
        return "the result is too large"

    @cached_property
    def _quarters_are_newer(self) -> np.ndarray:
        if self.history is None:
            return np.zeros(len(self), bool)
        return self.history.quarters_are_newer()

    @cached_property
    def _missing(self) -> list[str]:
        return self.rows["missing"].tolist() if "missing" in self.rows else ["{}"] * len(self)

    @cached_property
    def _reasons_of(self) -> Callable[[str], dict[str, str]]:
        """Most companies share their reasons with others, so each text is decoded once."""
        return cache(orjson.loads)


def _parts(node: Node) -> list[Node]:
    """What a value is worked out from. Arithmetic within a period is done on that period's lines."""
    match node:
        case Apply(_, operands):
            return list(operands)
        case Period(freq, Apply(_, operands), first, last):
            return [Period(freq, operand, first, last) for operand in operands]
        case Cagr():
            return list(node.ends)
    return []


def _periods(node: Node) -> list[Node]:
    """A run as its single periods."""
    if isinstance(node, Period) and is_run(node):
        return [Period(node.freq, node.of, back) for back in node.backs]
    return []


def _is_constant(node: Node) -> bool:
    return isinstance(node.of if isinstance(node, Period) else node, Number)


def _finite(values: np.ndarray) -> np.ndarray:
    return np.where(np.isinf(values), np.nan, values)


def _or_none(value: float) -> float | None:
    return None if math.isnan(value) else float(value)
