"""Tickers that changed."""

import datetime as dt

import pandas as pd


class Renames:
    """Built from a `symbol_changes` table."""

    def __init__(self, changes: pd.DataFrame) -> None:
        self._by_old: dict[str, list[tuple[dt.datetime, str]]] = {}
        columns = (changes[name].tolist() for name in ("date", "old", "new"))
        for date, old, new in sorted(zip(*columns, strict=True)):
            self._by_old.setdefault(old, []).append((date, new))

    def __contains__(self, symbol: str) -> bool:
        return symbol in self._by_old

    def latest(self, symbol: str, on: dt.datetime = dt.datetime.min) -> str:
        """Today's ticker of the company that was `symbol` on that day. A freed ticker may go to another."""
        while later := [change for change in self._by_old.get(symbol, ()) if change[0] > on]:
            on, symbol = later[0]
        return symbol
