"""A data folder as a market, so that real data can be served in Upstox's format."""

import datetime as dt
from functools import cached_property

import numpy as np
import pandas as pd

from resources.sources.files.folder import DataFolder
from resources.sources.sample.served import Candles, Headline, Listing, Statements
from resources.sources.upstox.reads import INDICES, NEWS_DAYS
from schemas.runs import Cutoff

PERIODS = 4
UNDATED_LAG = pd.Timedelta(days=60)
_PRICES = ["open", "high", "low", "close"]
_LINE = ("freq", "item", "period_end", "value")
_TOTALS = {"total_income": ("revenue", "other_income"), "total_equity": ("equity_capital", "reserves")}


class FolderMarket:
    """Companies of the folder's universe that have an ISIN, with accounts in crore."""

    def __init__(self, folder: DataFolder) -> None:
        self._folder = folder
        self._companies = folder.universe().table.dropna(subset="isin").set_index("isin")
        # Read now, so that no request waits for a file and the server's threads share nothing unfinished.
        symbols = self._companies["symbol"]
        self._candles = self._by_isin(folder.candles(symbols).table)
        self._figures = self._by_isin(folder.fundamentals(symbols).table.dropna(subset="value"))
        self._news = self._by_isin(folder.news(symbols).table.dropna(subset=["published_at", "title"]))

    def listings(self, now: Cutoff) -> list[Listing]:
        names = self._companies["name"].fillna(self._companies["symbol"])
        return [
            Listing(symbol, names[isin], isin, 0.05) for isin, symbol in self._companies["symbol"].items()
        ]

    def candles(self, key: str, first: dt.date, last: dt.date, now: Cutoff) -> Candles | None:
        rows = self._indices.get(key) if key in INDICES.values() else self._candles.get(key)
        if rows is None:
            return None
        rows = rows.sort_values("date")
        # Upstox has adjusted for the splits up to today, and the folder may know of later ones.
        factors = rows["adj_factor"][rows["date"] <= pd.Timestamp(now.date)].fillna(1)
        later = factors.iloc[-1] if len(factors) else 1.0
        rows = rows[rows["date"].between(pd.Timestamp(first), pd.Timestamp(last))]
        volume = np.rint(rows["volume"].fillna(0).to_numpy() * later).astype(np.int64)
        return Candles(rows["date"].to_numpy("datetime64[D]"), rows[_PRICES].to_numpy().T / later, volume)

    def statements(self, isin: str, basis: str, now: Cutoff) -> Statements:
        if (rows := self._figures.get(isin)) is None:
            return {}
        published = rows["published_at"].fillna(rows["period_end"].dt.tz_localize("UTC") + UNDATED_LAG)
        on_basis = rows["basis"].astype("str").fillna("consolidated") == basis
        rows = rows[rows["statement"].isin(["income", "balance"]) & on_basis & (published <= now.at)]
        lines: dict[tuple[str, str], dict[dt.date, float]] = {}
        for freq, item, end, value in zip(*(rows[name].tolist() for name in _LINE), strict=True):
            lines.setdefault((freq, item), {})[end.date()] = value
        for freq in ("Y", "Q"):
            for total, (first, second) in _TOTALS.items():
                one, other = lines.get((freq, first), {}), lines.get((freq, second), {})
                lines.setdefault((freq, total), {end: one[end] + other.get(end, 0) for end in one})
        return {line: sorted(values.items(), reverse=True)[:PERIODS] for line, values in lines.items()}

    def ratios(self, isin: str, now: Cutoff) -> dict[str, float]:
        if (rows := self._figures.get(isin)) is None:
            return {}
        taken = rows[(rows["statement"] == "key_ratios") & (rows["period_end"] <= pd.Timestamp(now.date))]
        taken = taken.sort_values("period_end")
        return dict(zip(taken["item"], taken["value"], strict=True))

    def headlines(self, isin: str, now: Cutoff) -> list[Headline]:
        if (rows := self._news.get(isin)) is None:
            return []
        recent = rows["published_at"].between(now.at - dt.timedelta(days=NEWS_DAYS), now.at)
        rows = rows[recent & ~(rows["first_seen_at"] > now.at)].sort_values("published_at", ascending=False)
        columns = rows[["published_at", "title", "summary", "url"]].fillna("")
        return [Headline(*row) for row in columns.itertuples(index=False)]

    @cached_property
    def _indices(self) -> dict[str, pd.DataFrame]:
        table = self._folder.indices().table
        close = table["close"]
        table = table.assign(
            open=table["open"].fillna(close), high=close, low=close, volume=0, adj_factor=1.0
        )
        return {INDICES[name]: rows for name, rows in table.groupby("index") if name in INDICES}

    def _by_isin(self, table: pd.DataFrame) -> dict[str, pd.DataFrame]:
        isins = dict(zip(self._companies["symbol"], self._companies.index, strict=True))
        return {isins[symbol]: rows for symbol, rows in table.groupby("symbol")}
