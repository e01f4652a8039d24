"""What providers say of each company: its latest value of any column, with the day."""

import numpy as np
import pandas as pd

from schemas.columns import COLUMNS, Lane
from stockpicker_assets.core.indicators.sheet import Given
from stockpicker_assets.core.indicators.technical import Candles
from stockpicker_assets.core.market.arrays import days, iso, positions, timeline_key
from stockpicker_assets.core.market.filings import KEY_RATIOS

PRICE = "price"
"""The item that holds the price on a provider's day."""
THE_PROVIDERS = "the provider's"
_WITH_THE_PRICE = {"pe": 1, "pb": 1, "ps": 1, "market_cap_cr": 1, "dividend_yield_pct": -1}
"""The power of the price in each of these."""
_NAMES = (*COLUMNS, PRICE)


class Quoted:
    """The latest value and its day, by name and company. Figures past their life are not in the table."""

    def __init__(self, fundamentals: pd.DataFrame, symbols: pd.Series) -> None:
        rows = np.flatnonzero(fundamentals["statement"].array == KEY_RATIOS)
        table = fundamentals[["symbol", "item", "period_end", "value"]].take(rows)
        table = table[positions(table["item"], _NAMES) >= 0].sort_values("period_end", kind="stable")
        item, owner = positions(table["item"], _NAMES), positions(table["symbol"], symbols)
        taken, value = days(table["period_end"]), table["value"].to_numpy()
        self.values, self.days = np.full((2, len(_NAMES), len(symbols)), np.nan)
        self.values[item, owner], self.days[item, owner] = value, taken
        self.held = {_NAMES[at] for at in np.unique(item)}

        quoted = (item == _NAMES.index(PRICE)) & (value > 0)
        quotes = dict(zip(timeline_key(owner, taken)[quoted].tolist(), value[quoted].tolist(), strict=True))
        on = np.nan_to_num(self.days[[_NAMES.index(name) for name in _WITH_THE_PRICE]]).astype(np.int64)
        keys = timeline_key(np.arange(len(symbols)), on).tolist()
        self.prices = np.array([[quotes.get(key, np.nan) for key in each] for each in keys])
        """The provider's price on the day of each figure that rests on it."""


class Provided:
    """The figures that rest on the price are moved with it."""

    def __init__(self, quoted: Quoted, candles: Candles) -> None:
        self.values, self._days = (
            dict(zip(_NAMES, each, strict=True)) for each in (quoted.values, quoted.days)
        )
        self._held = set(quoted.held)
        self._unpriced = candles.count == 0
        price = np.where(self._unpriced & (self.values[PRICE] > 0), self.values[PRICE], np.nan)
        self.price_day = np.where(np.isnan(price), np.nan, self._days[PRICE])
        """The day of the provider's price, for a company that has no other."""
        self.values["close"], self._days["close"] = price, self.price_day
        self._held |= {"close"} if PRICE in self._held else set()

        self._moved: dict[str, np.ndarray] = {}
        for name in self._held.intersection(_WITH_THE_PRICE):
            on, then = (
                np.nan_to_num(self._days[name]).astype(np.int64),
                quoted.prices[list(_WITH_THE_PRICE).index(name)],
            )
            traded = candles.at("close", candles.last) / candles.at("close", candles.row_on(on))
            move = np.nan_to_num(np.where(self._unpriced, price / then, traded), nan=1.0)
            self.values[name] = self.values[name] * move ** _WITH_THE_PRICE[name]
            self._moved[name] = move != 1

    def basis(self, name: str) -> np.ndarray:
        taken, which = np.unique(np.nan_to_num(self._days[name]).astype(np.int64), return_inverse=True)
        texts = np.array([f"{THE_PROVIDERS}, of {date}" for date in iso(taken)], object)[which]
        return (
            np.where(self._moved[name], texts + ", moved with the price", texts)
            if name in self._moved
            else texts
        )

    def fallbacks(self) -> dict[str, Given]:
        """A figure of the candles is taken only where there are none, since it is older than they are."""
        return {
            name: (
                np.where(
                    self._unpriced | (COLUMNS[name].lane is Lane.FUNDAMENTAL), self.values[name], np.nan
                ),
                self.basis(name),
            )
            for name in self._held - {PRICE}
            if not name.startswith("sector_")
        }
