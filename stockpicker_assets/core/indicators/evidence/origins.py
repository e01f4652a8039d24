"""The raw rows behind each of the desk's evidence records."""

from collections.abc import Sequence
from functools import cache, cached_property

import numpy as np
import orjson
import pandas as pd

from stockpicker_assets.core.indicators.accounts import ITEMS
from stockpicker_assets.core.indicators.evidence.records import Source, sources_by, sources_of
from stockpicker_assets.core.indicators.macro import industry_groups, readings
from stockpicker_assets.core.indicators.ownership import cash_rows
from stockpicker_assets.core.indicators.technical import Candles
from stockpicker_assets.core.market.arrays import day, days, positions, spans
from stockpicker_assets.core.market.backdrop import Backdrop
from stockpicker_assets.core.market.filings import KEY_RATIOS
from stockpicker_assets.core.market.known import Market

RECENT_DAYS = 830
"""Reaches the year before the oldest accounts that still count, which growth rates need."""


class Origins:
    """The raw rows behind a company's columns. A company is its row number."""

    def __init__(self, market: Market, rows: pd.DataFrame) -> None:
        self._market = market
        self._basis = [orjson.loads(basis) for basis in rows["basis"].tolist()]
        self._currency = rows["currency"].tolist()
        self._candles = Candles(market.candles, rows["symbol"])
        self._industry = industry_groups(market.companies)
        self._economy = cache(self._read_economy)
        self._index = cache(self._read_index)
        table = market.fundamentals
        owner = positions(table["symbol"], rows["symbol"])
        recent = days(table["period_end"]) >= day(market.date) - RECENT_DAYS

        def filed(used: np.ndarray) -> dict[int, list[Source]]:
            return sources_by(table, np.where(used, owner, -1))

        self._holdings = filed(table["statement"].array == "shareholding")
        self._cash = filed(np.logical_or(*cash_rows(table)) | (table["statement"].array == "cash_flow"))
        self._accounts = filed(
            (table["statement"] == KEY_RATIOS) | (recent & (positions(table["item"], ITEMS) >= 0))
        )
        self._listing = sources_by(market.companies, np.arange(len(rows)))
        self._last_price = self._priced(self._candles.last, np.arange(len(rows)))
        self._year = self._priced(self._candles.row_days_ago(365), np.arange(len(rows)))

    def sources(self, kind: str, at: int, peers: Sequence[int]) -> list[Source]:
        match kind:
            case "shareholding":
                return self._holdings.get(at, [])
            case "cash_flow":
                return self._cash.get(at, [])
            case "peers_derived":
                return self._figures([at, *peers])
            case "peer_table":
                return self._figures(peers)
            case "macro_derived":
                return self._macro(at)
            case _:
                return self._risk(at)

    def _figures(self, companies: Sequence[int]) -> list[Source]:
        return _merged([part.get(at, []) for at in companies for part in (self._accounts, self._last_price)])

    def _risk(self, at: int) -> list[Source]:
        index = self._index(self._currency[at], self._basis[at].get("beta_1y"))
        return [*self._year.get(at, []), *index, *self._listing.get(at, [])]

    def _macro(self, at: int) -> list[Source]:
        trend = self._industry_prices.get(self._industry[at], [])
        economy = self._economy(self._currency[at], self._basis[at].get("market_return_90d_pct"))
        return [*economy, *(trend if "industry_return_90d_pct" in self._basis[at] else [])]

    @cached_property
    def _industry_prices(self) -> dict[int, list[Source]]:
        return self._priced(self._candles.row_days_ago(90), self._industry)

    def _priced(self, since: np.ndarray, groups: np.ndarray) -> dict[int, list[Source]]:
        """Each group's candles from row `since` to the last."""
        first, end = np.maximum(since, self._candles.first), self._candles.last + 1
        provenance = self._market.candles[["raw_id", "raw_path", "raw_row"]]
        return sources_by(provenance.take(spans(first, end)), np.repeat(groups, end - first))

    def _read_economy(self, currency: str, index_name: str | None) -> list[Source]:
        found = readings(Backdrop(self._market, index_name), currency)
        return self._of_backdrop([row for reading in found for row in reading.rows])

    def _read_index(self, currency: str, basis: str | None) -> list[Source]:
        index = basis and Backdrop(self._market, basis.removeprefix("against ")).index(currency)
        return self._of_backdrop(index.rows.tolist()) if index else []

    def _of_backdrop(self, rows: list[int]) -> list[Source]:
        table = self._market.backdrop
        return sources_of(table.take(rows)) if rows and table is not None else []


def _merged(parts: Sequence[list[Source]]) -> list[Source]:
    """One source for each file, where several companies' rows lie in the same one."""
    rows: dict[tuple[str, str], list[np.ndarray]] = {}
    for part in parts:
        for source in part:
            rows.setdefault((source["raw_id"], source["raw_path"]), []).append(source["rows"])
    return [
        {"raw_id": raw_id, "raw_path": path, "rows": np.concatenate(runs)}
        for (raw_id, path), runs in rows.items()
    ]
