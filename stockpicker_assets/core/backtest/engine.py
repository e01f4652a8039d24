"""Turning target weights into filled orders, and orders into a portfolio's value."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from stockpicker_assets.core.backtest.costs import Side
from stockpicker_assets.core.backtest.panel import Panel

Charge = Callable[[np.ndarray, Side], np.ndarray]
"""All that orders of these values cost."""

_DUST = 1e-9
"""An order below this share of the portfolio is a rounding error."""


@dataclass(frozen=True)
class Rules:
    capital: float
    charge: Charge
    band: float = 0.0
    """A holding within this share of its target is left alone."""
    delisting_loss: float = 0.0


def simulate(panel: Panel, targets: Mapping[int, np.ndarray], rules: Rules) -> pd.DataFrame:
    """`targets` gives weights by the row at whose open they apply. Shares may be fractional.

    An order that meets a locked band, or a day without trades, waits for the next open.
    """
    portfolio = _Portfolio(panel, rules)
    weights, waiting = np.zeros(len(panel.symbols)), np.zeros(len(panel.symbols), bool)
    for row in range(min(targets, default=len(panel.days)), len(panel.days)):
        if row in targets:
            weights = targets[row]
            waiting = (weights > 0) | (portfolio.units > 0)
        if waiting.any():
            waiting = portfolio.trade(row, weights, waiting)
    return portfolio.orders()


class _Portfolio:
    def __init__(self, panel: Panel, rules: Rules) -> None:
        self._panel, self._rules = panel, rules
        self.cash = rules.capital
        self.units = np.zeros(len(panel.symbols))
        self._fills: list[tuple[np.ndarray, ...]] = []

    def trade(self, row: int, weights: np.ndarray, waiting: np.ndarray) -> np.ndarray:
        """Sell, then buy with the cash that there is. Returns the companies whose orders still wait."""
        panel, rules = self._panel, self._rules
        trades, gone = np.isfinite(panel.open[row]), row > panel.gone_after
        last_close = panel.close[row - 1] * np.where(gone, 1 - rules.delisting_loss, 1)
        price = np.nan_to_num(np.where(trades, panel.open[row], last_close))
        held = self.units * price
        total = self.cash + held.sum()
        wanted = weights * total
        change = wanted - held
        leaves = waiting & (weights == 0) & (self.units > 0)
        resized = waiting & (weights > 0) & (np.abs(change) > np.maximum(rules.band * wanted, _DUST * total))
        can_sell, can_buy = trades & (panel.locked[row] >= 0), trades & (panel.locked[row] <= 0)

        sold = np.flatnonzero((leaves & (can_sell | gone)) | (resized & (change < 0) & can_sell))
        trimmed = np.minimum(self._value_for(-change[sold], "sell"), held[sold])
        self._sell(row, sold, np.where(leaves[sold], held[sold], trimmed), price[sold], leaves[sold])

        bought = np.flatnonzero(resized & (change > 0) & can_buy)
        budget = change[bought] * min(1.0, max(self.cash, 0) / max(change[bought].sum(), _DUST))
        # Cash may be short only because a sale is still waiting, and then so does the purchase.
        short = bought[budget < (1 - max(rules.band, 0.05)) * change[bought]]
        values = self._value_for(budget, "buy")
        worthwhile = values > _DUST * total
        self._buy(row, bought[worthwhile], values[worthwhile], price[bought[worthwhile]])

        waiting = (leaves | resized) & ~gone
        waiting[sold] = False
        stuck = (waiting & (change < 0)).any()
        waiting[bought] = False
        waiting[short] = stuck
        return waiting

    def _value_for(self, cash: np.ndarray, side: Side) -> np.ndarray:
        """The order that, with its costs, spends or raises this much."""
        value, sign = cash, -1 if side == "buy" else 1
        for _ in range(6):
            value = np.maximum(cash + sign * self._rules.charge(value, side), 0)
        return value

    def _sell(
        self, row: int, columns: np.ndarray, values: np.ndarray, price: np.ndarray, whole: np.ndarray
    ) -> None:
        units = self.units[columns].copy()
        units[~whole] = values[~whole] / price[~whole]
        costs = np.minimum(self._rules.charge(values, "sell"), values)
        self.cash += (values - costs).sum()
        self.units[columns] -= units
        self._fills.append((np.full(len(columns), row), columns, -units, price, costs, whole))

    def _buy(self, row: int, columns: np.ndarray, values: np.ndarray, price: np.ndarray) -> None:
        costs = self._rules.charge(values, "buy")
        self.cash -= (values + costs).sum()
        self.units[columns] += values / price
        self._fills.append((np.full(len(columns), row), columns, values / price, price, costs, values < 0))

    def orders(self) -> pd.DataFrame:
        nothing = (np.zeros(0, int),) * 2 + (np.zeros(0),) * 3 + (np.zeros(0, bool),)
        rows, columns, units, price, costs, whole = map(
            np.concatenate, zip(nothing, *self._fills, strict=True)
        )
        return pd.DataFrame(
            {
                "date": self._panel.dates[rows],
                "symbol": self._panel.symbols[columns],
                "side": np.where(units > 0, "buy", "sell"),
                "units": np.abs(units),
                "price": price,
                "value": np.abs(units) * price,
                "cost": costs,
                "closes": whole,
            }
        )


def signed(orders: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """What each order added to the holding, in units, and to the cash."""
    sign = np.where(orders["side"] == "buy", 1, -1)
    return sign * orders["units"].to_numpy(), -sign * orders["value"].to_numpy() - orders["cost"].to_numpy()


def value_of(orders: pd.DataFrame, panel: Panel, capital: float) -> np.ndarray:
    """Holdings and cash at each close, worked out from the orders alone."""
    rows, columns = panel.dates.get_indexer(orders["date"]), panel.symbols.get_indexer(orders["symbol"])
    units, cash = signed(orders)
    held = np.zeros(panel.close.shape)
    np.add.at(held, (rows, columns), units)
    holdings = (held.cumsum(axis=0) * np.nan_to_num(panel.close)).sum(axis=1)
    return capital + np.bincount(rows, cash, len(panel.days)).cumsum() + holdings
