"""The companies of a run: who was a member on its date, under today's tickers."""

import datetime as dt

import pandas as pd

from schemas.errors import InputError
from schemas.runs import Note
from schemas.sources import Noted
from schemas.tables.market import INSTRUMENT_MASTER
from schemas.tables.provenance import PROVENANCE
from stockpicker_assets.core.market.classification import current_industry, kind_from_name
from stockpicker_assets.core.market.renames import current_tickers, former_tickers

LIST_LIFE_DAYS = 400
"""An index is reviewed twice a year, so an older list says little about who was a member."""
SAME_REVIEW = 0.99
"""Lists that share this much differ only by replacements between reviews."""
SAME_INDEX = 0.5
"""A list that shares less with the dated ones is the user's own selection, not a later copy."""


class Membership:
    """The given list, and the dated lists that stand in for it on past dates."""

    def __init__(self, universe: pd.DataFrame, changes: pd.DataFrame, history: pd.DataFrame) -> None:
        self._current = current_tickers(changes)
        self._former = former_tickers(self._current)
        self._given, self._given_notes = self._cleaned(universe)
        self._history = history.sort_values(["known_on", "symbol"], kind="stable")
        self._listed = set(self._given["symbol"].tolist())
        self._lists = {day: set(each.tolist()) for day, each in history.groupby("known_on")["symbol"]}
        self._masters: dict[pd.Timestamp | None, pd.DataFrame] = {}
        if self._given.empty:
            raise InputError("The universe holds no company. Give a list with at least one symbol.")

    def known_at(self, date: dt.date, *, past: bool) -> Noted:
        """The instrument master. Only a `past` date can have had other members than the given list."""
        known_on, notes = self._choose(date) if past else (None, [])
        if known_on not in self._masters:
            members = self._given if known_on is None else self._members(known_on)
            self._masters[known_on] = self._completed(members)
        master = self._masters[known_on]
        notes += self._given_notes if known_on is None else []
        return Noted(master, (*notes, *_inference_notes(master)))

    def _choose(self, date: dt.date) -> tuple[pd.Timestamp | None, list[Note]]:
        latest = max((day for day in self._lists if day.date() <= date), default=None)
        remedy = "A `universe_history` table in the data folder reduces that."
        if self._lists:
            remedy = "The folder's `universe_history` has no recent list of these companies."
        undated = Note(
            code="survivorship",
            text=f"The list of companies is not dated. If it was made after {date}, the result has "
            f"survivorship bias: it leaves out the companies that dropped out since. {remedy}",
        )
        if latest is None or (date - latest.date()).days > LIST_LIFE_DAYS:
            return None, [undated]
        then, given = self._lists[latest], self._listed
        shared = len(then & given) / max(len(then), len(given))
        if shared < SAME_INDEX:
            return None, [undated]
        if shared < SAME_REVIEW:
            text = (
                f"Members are those of the list known on {latest.date()}. Changes between that day and "
                f"{date} are missed, so some survivorship bias remains. Industries are today's."
            )
            return latest, [Note(code="dated_universe", text=text)]
        if then == given:
            return None, []
        text = (
            f"The list of companies may have been made after {date}, which brings a little survivorship "
            f"bias. Against the list known on {latest.date()} it adds {_listed(given - then)} "
            f"and lacks {_listed(then - given)}."
        )
        return None, [Note(code="later_list", text=text)]

    def _members(self, known_on: pd.Timestamp) -> pd.DataFrame:
        known = self._history[self._history["known_on"] <= known_on]
        last_seen = known.groupby("symbol")[["isin", "industry"]].last()
        listed = known[known["known_on"] == known_on][["symbol", *(field.name for field in PROVENANCE)]]
        members, _ = self._cleaned(listed.join(last_seen, on="symbol"))
        given = self._given.set_index("symbol").reindex(members["symbol"]).reset_index()
        return given.astype(object).combine_first(members.reset_index(drop=True).astype(object))

    def _cleaned(self, listed: pd.DataFrame) -> tuple[pd.DataFrame, list[Note]]:
        placeholder = listed["symbol"].str.startswith("DUMMY")
        notes = [
            Note(
                code="placeholder",
                symbol=symbol,
                text=f"{symbol} is a placeholder for a business being "
                "spun off. It has no prices and is left out.",
            )
            for symbol in sorted(set(listed["symbol"][placeholder]))
        ]
        listed = listed[~placeholder]
        successor = listed["symbol"].map(self._current).astype("str")
        listed = listed.assign(
            symbol=successor.fillna(listed["symbol"]), listed_as=listed["symbol"].where(successor.notna())
        )
        # Of two rows for one company the fuller stays, whichever came first.
        details = [name for name in ("kind", "industry", "isin", "name", "listed_as") if name in listed]
        listed = listed.sort_values(["symbol", *details])
        for symbol in listed["symbol"][listed["symbol"].duplicated()].unique():
            text = f"{symbol} is listed more than once, and counts once."
            notes.append(Note(code="listed_twice", symbol=symbol, text=text))
        listed = listed.drop_duplicates("symbol")
        for old, new in listed.dropna(subset="listed_as")[["listed_as", "symbol"]].to_numpy():
            notes.append(Note(code="renamed", symbol=new, text=f"{old} is now {new}."))
        return listed, notes

    def _completed(self, members: pd.DataFrame) -> pd.DataFrame:
        master = INSTRUMENT_MASTER.conform(members.assign(kind_inferred=False))
        name = master["name"].fillna(master["symbol"])
        industry = current_industry(master["industry"])
        return INSTRUMENT_MASTER.conform(
            master.assign(
                name=name,
                industry=industry,
                kind=master["kind"].fillna(kind_from_name(name, industry)),
                currency=master["currency"].fillna("INR").str.upper(),
                kind_inferred=master["kind"].isna(),
                former_symbols=master["symbol"].map(self._former),
            )
        )


def _inference_notes(master: pd.DataFrame) -> list[Note]:
    notes = []
    if inferred := int(master["kind_inferred"].sum()):
        text = (
            f"For {inferred} of {len(master)} companies the list does not say which are banks, lenders or "
            "insurers, so that is inferred from names and accounts. A `kind` column settles it."
        )
        notes.append(Note(code="kind_inferred", text=text))
    if unknown := int(master["industry"].isna().sum()):
        text = (
            f"{unknown} of {len(master)} companies have no industry. "
            "Their sector values are the medians of all companies of their kind."
        )
        notes.append(Note(code="industry_unknown", text=text))
    return notes


def _listed(symbols: set[str]) -> str:
    return ", ".join(sorted(symbols)) or "none"
