"""Tickers that changed. Tables are keyed by today's ticker, whatever a list calls the company."""

import pandas as pd

from stockpicker_assets.core.market.arrays import positions


def current_tickers(changes: pd.DataFrame) -> dict[str, str]:
    """Each retired ticker's successor today, through any number of changes."""
    current: dict[str, str] = {}
    ordered = changes.sort_values(["date", "old"])
    for old, new in zip(ordered["old"].tolist(), ordered["new"].tolist(), strict=True):
        current = {past: new if now == old else now for past, now in current.items()} | {old: new}
        current.pop(new, None)  # A ticker that is given out again is no longer retired.
    return current


def former_tickers(current: dict[str, str]) -> dict[str, str]:
    """Each company's retired tickers, joined by commas."""
    former: dict[str, list[str]] = {}
    for old, new in sorted(current.items()):
        former.setdefault(new, []).append(old)
    return {symbol: ",".join(tickers) for symbol, tickers in former.items()}


def under_both_tickers(companies: pd.DataFrame) -> pd.DataFrame:
    """The companies to look for in files, which may still use the ticker that the list used."""
    renamed = companies[companies["listed_as"].notna()]
    return pd.concat([companies, renamed.assign(symbol=renamed["listed_as"])], ignore_index=True)


def under_current_tickers(table: pd.DataFrame, companies: pd.DataFrame) -> pd.DataFrame:
    listed = table["symbol"].astype("category").array
    renamed = companies[positions(companies["listed_as"], listed.categories) >= 0]
    if renamed.empty:
        return table
    current = dict(zip(renamed["listed_as"], renamed["symbol"], strict=True))
    names = pd.Categorical([current.get(name, name) for name in listed.categories])
    return table.assign(symbol=names.take(listed.codes, allow_fill=True))


def without_former_tickers(table: pd.DataFrame, companies: pd.DataFrame) -> pd.DataFrame:
    """A table from an earlier run, under the tickers that its companies have now."""
    renamed = companies.dropna(subset="former_symbols")[["symbol", "former_symbols"]].to_numpy()
    current = {old: symbol for symbol, former in renamed for old in former.split(",")}
    return table.assign(symbol=table["symbol"].replace(current))
