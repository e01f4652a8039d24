"""Briefs: the facts that one call may know. They are drawn from the snapshot, never from the screen."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
import orjson
import pandas as pd

from schemas.claims import CheckedClaim
from schemas.columns import COLUMNS, Lane, testable_in
from schemas.columns.lanes import LaneTraits
from schemas.evidence import Evidence
from schemas.settings import Settings
from schemas.snapshot import Snapshot
from stockpicker_assets.core.analysts.history import history_tables
from stockpicker_assets.core.analysts.quoting import one_line
from stockpicker_assets.core.claims.facts import Facts
from stockpicker_assets.core.formulas import columns_in, lines_in, parse, unparse
from stockpicker_assets.core.screen.flags import flags_for

Brief = dict[str, Any]

ARGUED = tuple(name for name, column in COLUMNS.items() if column.argued)
MAX_HEADLINES = 25
_WITH_SUMMARY = 8
"""Only the newest few headlines bring their summary, which is several times as long."""
_TITLE_BYTES, _SUMMARY_BYTES, _NAME_BYTES = 240, 240, 100
_ANNOUNCEMENTS, _OF_ONE_KIND = 10, 2
_SHOWN = {kind for lane in Lane for kind in lane.traits.records}
"""Other kinds reach a brief as columns or history. So a table of peers, which names them, does not."""


class Casebook:
    """What the snapshot holds on the companies that are argued."""

    def __init__(
        self, snapshot: Snapshot, symbols: Sequence[str], settings: Settings, facts: Facts | None = None
    ) -> None:
        self.snapshot, self._settings = snapshot, settings
        self.date = snapshot.manifest.date
        self.facts = facts or Facts.from_snapshot(snapshot, settings)
        rows, index = snapshot.table("indicator_rows"), snapshot.table("evidence_index")
        self._sorts = {symbol: sort for symbol, *sort in _cells(rows, symbols, "industry", "kind")}
        self._records: dict[str, list[Evidence]] = {symbol: [] for symbol in symbols}
        for symbol, kind, name, values, sources in sorted(
            _cells(index[index["kind"].isin(_SHOWN)], symbols, "kind", "evidence_id", "values", "sources")
        ):
            # Only a headline is handed on by a probe. The sources of other kinds are long, and not needed.
            traced = tuple(orjson.loads(sources)) if kind == "news_article" else ()
            self._records[symbol].append(Evidence(name, symbol, kind, orjson.loads(values), traced))

    @classmethod
    def of(cls, snapshot: Snapshot, symbols: Sequence[str], settings: Settings) -> "Casebook":
        """The plan, the analysts and the auditor all read one."""
        return snapshot.shared(cls, (tuple(symbols), settings), lambda: cls(snapshot, symbols, settings))

    def industry_and_kind(self, symbol: str) -> tuple[str | None, str]:
        industry, kind = self._sorts[symbol]
        return None if pd.isna(industry) else industry, kind

    def newest(self, symbol: str, kind: str) -> list[Evidence]:
        records = (record for record in self._records[symbol] if record.kind == kind)
        return sorted(records, key=lambda record: record.values.get("date", ""), reverse=True)

    def analyst_brief(self, symbol: str, lane: Lane) -> Brief | None:
        """One company in one lane, or None where there is nothing to read."""
        brief = self._company(symbol, testable_in(lane), lane.traits) | {"lane": lane.value}
        if lane is Lane.NEWS:
            return brief if brief["records"] else None
        company = self.facts.company(symbol)
        if "candles" in lane.traits.needs and company and not company.values.get("candle_count"):
            return None  # An export can give a close and a few returns, but no price history.
        return brief if any(_is_telling(name, lane) for name in brief["figures"]) else None

    def audit_brief(self, symbol: str, claims: Sequence[CheckedClaim]) -> Brief:
        """All of one company's figures, and its claims without their justifications."""
        brief = self._company(symbol, ARGUED, Lane.FUNDAMENTAL.traits)
        return brief | {"claims": [_as_audited(one) for one in claims]}

    def _company(self, symbol: str, columns: Collection[str], traits: LaneTraits) -> Brief:
        company, (industry, kind) = self.facts.company(symbol), self.industry_and_kind(symbol)
        assert company, f"{symbol} is not in the snapshot"
        history = self.facts.universe.history if traits.history else None
        at = self.facts.universe.position[symbol]
        return {
            "symbol": symbol,
            "name": one_line(company.name, _NAME_BYTES),
            "industry": industry and one_line(industry, _NAME_BYTES),
            "kind": kind,
            "currency": one_line(company.currency, 12),
            "figures": {name: company.values[name] for name in columns if name in company.values},
            "missing": {name: one_line(company.gaps[name], 160) for name in columns if name in company.gaps},
            "history": list(history_tables(history, at)) if history else [],
            "flags": [flag for flag, raised in self._flags if raised[at]] if traits.history else [],
            "records": [as_shown(record) for kind in traits.records for record in self._chosen(symbol, kind)],
        }

    def _chosen(self, symbol: str, kind: str) -> list[Evidence]:
        records = self.newest(symbol, kind)
        if kind == "news_article":
            return [*records[:_WITH_SUMMARY], *map(_title_only, records[_WITH_SUMMARY:MAX_HEADLINES])]
        return _some_of_each_event(records) if kind == "announcement" else records

    @cached_property
    def _flags(self) -> list[tuple[dict[str, str], np.ndarray]]:
        return [
            ({"name": flag.name, "formula": unparse(flag.formula)}, flag.raised(self.facts.known))
            for flag in flags_for(self._settings)
        ]


def _cells(table: pd.DataFrame, symbols: Sequence[str], *columns: str) -> Iterable[tuple[Any, ...]]:
    chosen = table[table["symbol"].isin(symbols)]
    return zip(*(chosen[name].tolist() for name in ("symbol", *columns)), strict=True)


def as_shown(record: Evidence) -> dict[str, Any]:
    values = record.values
    if record.kind == "news_article":
        title = one_line(values["title"], _TITLE_BYTES)
        summary = one_line(values.get("summary") or "", _SUMMARY_BYTES)
        values = {"date": values["date"], "title": title, "summary": "" if summary == title else summary}
    elif record.kind == "announcement":
        title = one_line(values["title"], _TITLE_BYTES)
        values = {"date": values["date"], "event": values["event"], "title": title}
    return {"id": record.evidence_id, "kind": record.kind, "values": values}


def _is_telling(name: str, lane: Lane) -> bool:
    """A figure of the lane's own that says something of the company, and not only of its data."""
    column = COLUMNS[name]
    return (
        column.lane is lane and column.group not in ("kind", "freshness") and not name.startswith("sector_")
    )


def _some_of_each_event(announcements: list[Evidence]) -> list[Evidence]:
    """The newest of each kind first, so that many orders cannot crowd out one exit."""
    seen: Counter[str] = Counter()
    placed = []
    for record in announcements:
        placed.append((seen[record.values["event"]], record))
        seen[record.values["event"]] += 1
    placed.sort(key=lambda each: each[0])
    return [record for place, record in placed[:_ANNOUNCEMENTS] if place < _OF_ONE_KIND]


def _title_only(record: Evidence) -> Evidence:
    return replace(record, values=record.values | {"summary": ""})


def _as_audited(checked: CheckedClaim) -> dict[str, Any]:
    assert checked.claim
    fact = parse(checked.claim.fact) if checked.claim.fact else None
    return {
        "id": checked.id,
        "lane": checked.claim.lane.value,
        "direction": checked.claim.direction.value,
        "confidence": checked.claim.confidence,
        "text": one_line(checked.text, 600),
        "fact": unparse(fact) if fact else "",
        "reads": [*columns_in(fact), *lines_in(fact)] if fact else [],
    }
