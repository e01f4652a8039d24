"""What claims are checked against: every company's fresh values, and the evidence."""

import datetime as dt
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import orjson
import pandas as pd

from schemas.columns import COLUMNS, Column, Lane
from schemas.evidence import Evidence
from schemas.lines import LINES
from schemas.settings import Settings
from schemas.settings.data import DataSettings
from schemas.snapshot import Snapshot
from stockpicker_assets.core.claims.groups import BACKGROUND_GROUPS
from stockpicker_assets.core.formulas import (
    Apply,
    ColumnReading,
    EventReading,
    Events,
    LineReading,
    Name,
    Node,
    Universe,
    unparse,
    walk,
)
from stockpicker_assets.core.formulas.readings import in_words
from stockpicker_assets.core.indicators.events import Events as Announced
from stockpicker_assets.core.indicators.history import History


@dataclass(frozen=True)
class Company:
    symbol: str
    name: str
    currency: str
    price_date: dt.date | None
    values: dict[str, float]
    """Only those that are present and fresh."""
    gaps: dict[str, str]
    """For every other column, what is wrong with it, such as "missing (a loss)"."""


class Facts:
    """`known` is the universe as the snapshot has it. In `universe`, a stale value is missing."""

    def __init__(self, known: Universe, evidence: pd.DataFrame, date: dt.date, limits: DataSettings) -> None:
        self.date, self.known = date, known
        self._evidence, self._limits = evidence, limits
        self._companies: dict[str, Company] = {}
        self._records: dict[str, Evidence] = {}

    @classmethod
    def from_snapshot(cls, snapshot: Snapshot, settings: Settings) -> "Facts":
        def build() -> Facts:
            evidence, date = snapshot.table("evidence_index"), snapshot.manifest.date
            return cls(Universe.of(snapshot, settings), evidence, date, settings.data)

        return snapshot.shared(cls, settings.data, build)

    @cached_property
    def universe(self) -> Universe:
        return _Fresh(self.known, self._limits)

    def company(self, symbol: str) -> Company | None:
        if symbol not in self._companies and symbol in self.known.position:
            self._companies[symbol] = self._company(symbol)
        return self._companies.get(symbol)

    def evidence(self, evidence_id: str) -> Evidence | None:
        if evidence_id not in self._records and evidence_id in self._evidence_rows:
            at = self._evidence_rows[evidence_id]
            symbol, kind, values = (column[at] for column in self._evidence_columns)
            self._records[evidence_id] = Evidence(evidence_id, symbol, kind, orjson.loads(values))
        return self._records.get(evidence_id)

    def values_read(self, formula: Node, symbol: str) -> dict[str, float | None]:
        """Each figure that the formula read, keyed by the formula that reads it."""
        values = {}
        for each in self.universe.readings(formula, symbol):
            if isinstance(each, ColumnReading):
                values[each.column] = each.value
            elif isinstance(each, LineReading):
                values[f"{each.freq}({each.line}, {each.back})"] = each.value
        for part in walk(formula):
            if isinstance(part, Events) or (isinstance(part, Apply) and part.operator in ("rank", "sector")):
                values[unparse(part)] = self.universe.value(part, symbol)
        return values

    def records_read(self, formula: Node, symbol: str) -> Iterator[str]:
        """The IDs of the records that hold what the formula read."""
        for each in self.universe.readings(formula, symbol):
            if isinstance(each, EventReading):
                yield from self._announcements(each, symbol)
            elif isinstance(each, ColumnReading):
                yield from self._ids.get((symbol, COLUMNS[each.column].evidence), ())
            else:
                yield from self._ids.get((symbol, LINES[each.line].evidence(each.freq)), ())

    def why_unknown(self, formula: Node, symbol: str) -> str:
        return in_words(self.universe.lacking(formula, symbol))

    def _announcements(self, read: EventReading, symbol: str) -> Iterator[str]:
        since = (self.date - dt.timedelta(read.days)).isoformat()
        for record in filter(None, map(self.evidence, self._ids.get((symbol, "announcement"), ()))):
            if record.values.get("event") == read.kind and record.values["date"] >= since:
                yield record.evidence_id

    def _company(self, symbol: str) -> Company:
        at, rows = self.known.position[symbol], self.known.rows
        values, gaps = {}, {}
        for name in COLUMNS:
            if (value := self.universe.value(Name(name), symbol)) is not None:
                values[name] = value
            else:
                state = "missing" if self.known.value(Name(name), symbol) is None else "stale"
                gaps[name] = f"{state} ({self.universe.why_missing(name, at)})"
        day = rows["price_date"].iat[at]
        price_date = None if pd.isna(day) else pd.Timestamp(day).date()
        return Company(symbol, rows["name"].iat[at], rows["currency"].iat[at], price_date, values, gaps)

    @cached_property
    def _evidence_rows(self) -> dict[str, int]:
        return {evidence_id: at for at, evidence_id in enumerate(self._evidence["evidence_id"].tolist())}

    @cached_property
    def _evidence_columns(self) -> list[pd.api.extensions.ExtensionArray]:
        return [self._evidence[name].array for name in ("symbol", "kind", "values")]

    @cached_property
    def _ids(self) -> dict[tuple[str, str], list[str]]:
        ids: dict[tuple[str, str], list[str]] = {}
        symbols, kinds = (column.tolist() for column in self._evidence_columns[:2])
        for evidence_id, at in self._evidence_rows.items():
            ids.setdefault((symbols[at], kinds[at]), []).append(evidence_id)
        return ids


class _Fresh(Universe):
    """A universe whose columns are missing where the price or the accounts behind them are too old."""

    def __init__(self, known: Universe, limits: DataSettings) -> None:
        super().__init__(known.rows)
        self._known, self._limits = known, limits
        self._fresh: dict[str, np.ndarray] = {}

    @cached_property
    def history(self) -> History | None:
        return self._known.history

    @cached_property
    def events(self) -> Announced | None:
        return self._known.events

    def values(self, node: Node) -> np.ndarray:
        if not isinstance(node, Name):
            return super().values(node)
        if node.column not in self._fresh:
            values = self._known.values(node)
            for _, ages, life in self._lives(COLUMNS[node.column]):
                values = np.where(ages > life, np.nan, values)
            self._fresh[node.column] = values
        return self._fresh[node.column]

    def why_missing(self, column: str, company: int) -> str:
        if not np.isnan(self._known.values(Name(column))[company]):
            for what, ages, life in self._lives(COLUMNS[column]):
                if ages[company] > life:
                    return f"{what} {ages[company]:.0f} days old"
        return self._known.why_missing(column, company)

    def _lives(self, column: Column) -> Iterator[tuple[str, np.ndarray, int]]:
        if column.group in BACKGROUND_GROUPS or column.name.startswith("sector_"):
            return
        limits, valued = self._limits, column.group == "valuation"
        if valued or "candles" in column.lane.traits.needs:
            # A multiple of an old price lasts as long as a provider's ratio of that day would.
            life = limits.ratio_life_days if valued else limits.max_price_age_days
            yield "the last price is", self._known.values(Name("last_candle_age_days")), life
        if column.lane is Lane.FUNDAMENTAL:
            ages = self._known.values(Name("fundamentals_age_days"))
            yield "the accounts are", ages, limits.max_accounts_age_days
