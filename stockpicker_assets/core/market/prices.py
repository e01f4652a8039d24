"""Daily candles, cleaned once and then cut to any date, on that date's share basis."""

from collections import defaultdict
from functools import cached_property

import numpy as np
import pandas as pd

from schemas.runs import HISTORY_DAYS, Cutoff, Note
from schemas.sources import Noted
from schemas.tables.market import CANDLES
from stockpicker_assets.core.market.arrays import (
    NEVER,
    Days,
    count_by,
    day,
    days,
    iso,
    pick,
    positions,
    starts_of_runs,
    timeline_key,
)
from stockpicker_assets.core.market.corporate_actions import (
    GAP_LIMITS,
    SHARE_KINDS,
    UNEXPLAINED_GAP,
    Action,
    Step,
    price_kind,
    step_for,
)
from stockpicker_assets.core.market.dirty_candles import PRICES, set_aside_notes, sort_and_clean

EVENTS = ("bonus", "consolidation", "demerger", "dividend", "rights", "scheme", "split", UNEXPLAINED_GAP)
_EVENT_TYPE = pd.CategoricalDtype(EVENTS)
_NOTED_DAYS = 365
"""Older events touch no indicator, so they stay in the table and out of the notes."""


class PriceHistory:
    """Every company's sound candles in one set of arrays, in order of company and date."""

    def __init__(self, candles: pd.DataFrame, actions: pd.DataFrame, companies: pd.DataFrame) -> None:
        companies = companies.drop_duplicates("symbol").sort_values("symbol")
        self.symbols = pd.Index(companies["symbol"])
        owner = positions(candles["symbol"], self.symbols)
        rows, self._set_aside = sort_and_clean(candles, owner)
        self._source = candles.drop(columns=["symbol", "adj_factor"]).take(rows)
        self.owner = owner[rows]
        self.day = days(self._source["date"])
        self.key = timeline_key(self.owner, self.day)
        self.bounds = np.searchsorted(self.owner, np.arange(len(self.symbols) + 1))
        factor = candles["adj_factor"].to_numpy()[rows]
        self._has_factor = np.bincount(self.owner, ~np.isnan(factor), len(self.symbols)) > 0
        self._factor = np.nan_to_num(factor, nan=1.0)
        self._steps = self._find_steps(actions, companies["face_value"].to_numpy())
        self._events = self._find_events()
        self._all_events = np.where(self._events < 0, self._quiet_events(actions), self._events)
        splits = actions[actions["kind"].isin(["split", "consolidation"]) & (actions["price_factor"] > 0)]
        self._splits = splits.drop_duplicates(["symbol", "ex_date", "price_factor"])

    def column(self, name: str) -> np.ndarray:
        """A column as the source gave it."""
        return self._source[name].to_numpy()

    def known_at(self, companies: pd.DataFrame, cutoff: Cutoff) -> Noted:
        owners = positions(companies["symbol"], self.symbols)
        earliest = day(cutoff.date) - HISTORY_DAYS
        table = self.between(owners, earliest, day(cutoff.last_candle), companies["symbol"])
        return Noted(table, tuple(self._notes(owners, earliest, cutoff)))

    def between(self, owners: np.ndarray, earliest: Days, latest: Days, names: pd.Series) -> pd.DataFrame:
        """Each owner's candles under its name, on the share basis of its last. An owner may repeat."""
        first = np.searchsorted(self.key, timeline_key(owners, earliest))
        last, _ = self.last_rows(owners, latest)
        stretches = [slice(*ends) for ends in zip(first.tolist(), (last + 1).tolist(), strict=True)]

        def cut(values: np.ndarray) -> np.ndarray:
            return np.concatenate([values[stretch] for stretch in stretches])

        def labels(codes: np.ndarray, kind: pd.CategoricalDtype) -> pd.Categorical:
            return pd.Categorical.from_codes(cut(codes), dtype=kind, validate=False)

        columns = {name: cut(self.column(name)) for name in ("date", "raw_row", "volume", *PRICES)}
        columns["scale"] = self._rescale(columns, first, last)
        columns["symbol"] = pd.Categorical(names).repeat(last + 1 - first)
        columns["event"] = labels(self._all_events, _EVENT_TYPE)
        for name in ("raw_id", "raw_path"):
            columns[name] = labels(self._source[name].array.codes, self._source[name].dtype)
        return pd.DataFrame({name: columns[name] for name in CANDLES.names}, copy=False)

    def events_by(self, owners: np.ndarray, on: np.ndarray) -> np.ndarray:
        """A count that rises with all that can move a company's share basis, its first candle included."""
        return count_by(self._event_keys, owners, on)

    @cached_property
    def _event_keys(self) -> np.ndarray:
        rows = [*np.flatnonzero(starts_of_runs(self.owner, self._factor)), *self._steps]
        splits = timeline_key(positions(self._splits["symbol"], self.symbols), days(self._splits["ex_date"]))
        return np.sort(np.append(self.key[rows], splits))

    def _rescale(self, columns: dict[str, np.ndarray], first: np.ndarray, last: np.ndarray) -> np.ndarray:
        """Put prices and volumes on the basis of each company's last row. Returns the prices' factors."""
        counts = last + 1 - first
        starts = counts.cumsum() - counts
        scale = np.repeat(1 / pick(self._factor, last, counts > 0, 1.0), counts)
        columns["volume"] /= scale
        for row, step in self._steps.items():
            for at in np.flatnonzero((first <= row) & (row <= last)) if step.event else ():
                before = slice(starts[at], starts[at] + row - first[at])
                scale[before] *= step.shares * step.value
                columns["volume"][before] /= step.shares
        for name in PRICES:
            columns[name] *= scale
        return scale

    def last_rows(self, owners: np.ndarray, on: Days) -> tuple[np.ndarray, np.ndarray]:
        """Each company's last row on or before a day, and whether it has one."""
        rows = count_by(self.key, owners, on) - 1
        return rows, rows >= self.bounds[owners]

    def share_factor(self, owners: np.ndarray, since: np.ndarray, on: np.ndarray) -> np.ndarray:
        """What turns a per-share figure on the basis of day `since`, earlier or later, into that of `on`."""
        now, trades = self.last_rows(owners, on)
        then = np.maximum(self.last_rows(owners, since)[0], self.bounds[owners])
        end = self.bounds[owners + 1] - 1
        # Candles that stop well before `since` were cut short, and their factor is 1 on the latest basis.
        covered = trades & (since <= pick(self.day, end, trades, 0) + 7)
        factor = pick(self._factor, then, covered, 1.0) / pick(self._factor, now, trades, 1.0)
        for row, step in self._steps.items():
            reflected = 1.0 if self._has_factor[self.owner[row]] else step.shares_reflected
            if step.shares != 1 or reflected != 1:
                own = np.flatnonzero(owners == self.owner[row])
                factor[own[then[own] < row]] *= step.shares * reflected
                factor[own[now[own] < row]] /= step.shares
        return np.where(trades, factor, 1.0)

    def split_factor(self, owners: np.ndarray, since: np.ndarray, on: np.ndarray) -> np.ndarray:
        """What the splits on record after day `since`, up to `on`, multiplied each face value by."""
        factor, splits = np.ones(len(owners)), self._splits
        whose, when = positions(splits["symbol"], self.symbols), days(splits["ex_date"])
        for owner, ex_day, step in zip(whose, when, splits["price_factor"].tolist(), strict=True):
            own = np.flatnonzero(owners == owner)
            factor[own[(since[own] < ex_day) & (ex_day <= on[own])]] *= step
        return factor

    def demerger_factor(self, owners: np.ndarray, since: np.ndarray, on: np.ndarray) -> np.ndarray:
        """The part of each company's value that it kept through demergers after day `since`, up to `on`."""
        factor = np.ones(len(owners))
        for row, step in self._steps.items():
            if step.event == "demerger":
                own = np.flatnonzero(owners == self.owner[row])
                factor[own[(since[own] < self.day[row]) & (self.day[row] <= on[own])]] *= step.value
        return factor

    def holding_scale(self) -> np.ndarray:
        """What makes each row's prices follow the worth of a holding through corporate actions."""
        scale = np.ones(len(self.day))
        steps = {row: step.shares * step.value for row, step in self._steps.items() if step.event}
        for row, factor in steps.items():
            scale[row : self.bounds[self.owner[row] + 1]] /= factor
        return scale

    def unexplained_gaps(self) -> np.ndarray:
        return np.flatnonzero(self._events == EVENTS.index(UNEXPLAINED_GAP))

    def _rows_of(self, actions: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
        """Each action takes effect at the first candle on or after its ex-date, if one comes before it."""
        owners = positions(actions["symbol"], self.symbols)
        rows = np.searchsorted(self.key, timeline_key(owners, days(actions["ex_date"])))
        return rows, (owners >= 0) & (rows > self.bounds[owners]) & (rows < self.bounds[owners + 1])

    def _quiet_events(self, actions: pd.DataFrame) -> np.ndarray:
        """Actions that scale no price here: dividends, and splits or bonuses that the candles reflect."""
        events = np.full(len(self.day), -1, np.int8)
        for kind in ("dividend", *SHARE_KINDS):
            rows, inside = self._rows_of(actions[actions["kind"] == kind])
            events[rows[inside]] = EVENTS.index(kind)
        return events

    def _find_steps(self, actions: pd.DataFrame, face_values: np.ndarray) -> dict[int, Step]:
        actions = actions[~actions["kind"].isin(["dividend", "other", "buyback"])]
        rows, inside = self._rows_of(actions)
        fields = actions[inside][["kind", "subject", "price_factor", "applied"]].astype(object)
        nights: dict[int, set[Action]] = defaultdict(set)
        for row, (kind, subject, factor, applied) in zip(rows[inside], fields.to_numpy(), strict=True):
            subject = subject if isinstance(subject, str) else ""
            if moving := price_kind(kind, subject):
                usable = factor if 0 < factor < np.inf else None
                nights[int(row)].add(
                    Action(moving, subject, usable, {"true": True, "false": False}.get(applied))
                )
        opens, closes = self.column("open"), self.column("close")
        return {
            row: step_for(
                sorted(nights[row], key=lambda action: (action.kind, action.subject)),
                gap=opens[row] / closes[row - 1],
                traded_close=closes[row - 1] / self._factor[row - 1],
                face_value=face_values[self.owner[row]],
                refactored=self._factor[row] != self._factor[row - 1],
                days=self.day[row] - self.day[row - 1],
            )
            for row in sorted(nights)
        }

    def _find_events(self) -> np.ndarray:
        gaps = self.column("open") / np.roll(self.column("close"), 1)
        gaps[self.bounds[:-1][self.bounds[:-1] < len(gaps)]] = 1.0
        events = np.full(len(gaps), -1, np.int8)
        for row, step in self._steps.items():
            if step.event:
                gaps[row] /= step.shares * step.value
                events[row] = EVENTS.index(step.event)
        events[[row for row, step in self._steps.items() if step.unmeasured]] = EVENTS.index(UNEXPLAINED_GAP)
        events[(gaps < GAP_LIMITS[0]) | (gaps > GAP_LIMITS[1])] = EVENTS.index(UNEXPLAINED_GAP)
        return events

    def _notes(self, owners: np.ndarray, earliest: int, cutoff: Cutoff) -> list[Note]:
        notes = []
        latest = pick(self.day, *self.last_rows(owners, day(cutoff.last_candle)), NEVER).max()
        if earliest <= latest < day(cutoff.date):
            text = f"Prices are the close of {iso([latest])[0]}, the last finished trading day in the data."
            notes.append(Note(code="earlier_close", text=text))
        aside = self._set_aside
        in_window = aside["day"].between(earliest, day(cutoff.last_candle)) | (aside["day"] == NEVER)
        notes += set_aside_notes(aside[in_window & aside["owner"].isin(owners)], self.symbols)
        eventful = np.flatnonzero(self._events >= 0)
        recent = (self.day[eventful] > day(cutoff.date) - _NOTED_DAYS) & (
            self.day[eventful] <= day(cutoff.last_candle)
        )
        return notes + [
            self._event_note(row) for row in eventful[recent & np.isin(self.owner[eventful], owners)]
        ]

    def _event_note(self, row: int) -> Note:
        symbol, event, date = (
            self.symbols[self.owner[row]],
            EVENTS[self._events[row]],
            iso([self.day[row]])[0],
        )
        if row in self._steps and (kind := self._steps[row].unmeasured):
            text = (
                f"{symbol}'s {kind.replace('rights', 'rights issue')} cannot be measured: it has no prices "
                f"between {iso([self.day[row - 1]])[0]} and {date}. Indicators that span those days are "
                "missing, and earlier EPS is not scaled. Add those prices, or the action's `price_factor`."
            )
            return Note(code=event, symbol=symbol, text=text)
        if event == UNEXPLAINED_GAP:
            move = self.column("open")[row] / self.column("close")[row - 1] - 1
            text = (
                f"{symbol} opened {move:+.0%} on {date} with no action on record, so indicators that span "
                "that day are missing. If it was a demerger, split or bonus, add it to `corporate_actions` "
                "in a data folder."
            )
            return Note(code=event, symbol=symbol, text=text)
        step, name = self._steps[row], "rights issue" if event == "rights" else event
        text = f"{symbol}: prices before the {name} of {date} are scaled by {step.shares * step.value:.4f}."
        return Note(code="prices_scaled", symbol=symbol, text=text)
