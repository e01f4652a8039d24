"""The figures by which strategies are compared."""

import numpy as np
import pandas as pd

from schemas.backtest import Estimate, Performance
from stockpicker_assets.core.backtest.engine import signed
from stockpicker_assets.core.backtest.intervals import bootstrap, estimate, interval
from stockpicker_assets.core.backtest.outcomes import precision
from stockpicker_assets.core.backtest.panel import Panel
from stockpicker_assets.core.backtest.strategies import PICKS, Arena
from stockpicker_assets.core.indicators.technical import TRADING_DAYS

BLOCK_DAYS = 20
LEAST_DAYS = 80
"""A yearly rate from fewer calendar days than this is mostly noise, and is not given."""


class Curves:
    """Daily values, a column for each strategy."""

    def __init__(self, equity: pd.DataFrame) -> None:
        self.values = equity.pivot(index="date", columns="strategy", values="value")
        self.names = list(self.values.columns)
        self.returns = self.values.pct_change().iloc[1:].fillna(0).to_numpy()
        self.years = (self.values.index[-1] - self.values.index[0]).days / 365.25
        self._long = self.years * 365.25 >= LEAST_DAYS
        with np.errstate(divide="ignore", invalid="ignore"):
            self._found = self._statistics(self.returns).reshape(-1, len(self.names))
        ends = bootstrap(self.returns, self._statistics, BLOCK_DAYS)
        self._ends = None if ends is None else ends.reshape(2, -1, len(self.names))

    def _statistics(self, returns: np.ndarray) -> np.ndarray:
        """CAGR, Sharpe, then CAGR less each strategy's. All come from one resampling, so gaps are paired."""
        cagr = 100 * np.expm1(np.log1p(returns).sum(axis=0) / self.years)
        deviation = returns.std(axis=0, ddof=1) if len(returns) > 1 else np.zeros(len(cagr))
        sharpe = returns.mean(axis=0) / np.where(deviation > 1e-12, deviation, np.nan) * np.sqrt(TRADING_DAYS)
        return np.concatenate([cagr, sharpe, (cagr - cagr[:, None]).ravel()])

    def _figure(self, row: int, name: str) -> tuple[float, np.ndarray | None]:
        column = self.names.index(name)
        return float(self._found[row, column]), None if self._ends is None else self._ends[:, row, column]

    def cagr(self, name: str) -> tuple[float, np.ndarray | None]:
        return self._figure(0, name) if self._long else (np.nan, None)

    def sharpe(self, name: str) -> tuple[float, np.ndarray | None]:
        return self._figure(1, name)

    def over(self, name: str, other: str) -> Estimate | None:
        if other == name or other not in self.names or not self._long:
            return None
        return estimate(*self._figure(2 + self.names.index(other), name), len(self.returns))


def performance(
    name: str, curves: Curves, trades: pd.DataFrame, outcomes: pd.DataFrame, arena: Arena
) -> Performance:
    values, orders = curves.values[name], trades[trades["strategy"] == name]
    (cagr, cagr_ends), (sharpe, sharpe_ends) = curves.cagr(name), curves.sharpe(name)
    returns = position_returns(orders, arena.panel_of(name))
    wins, losses = returns[returns > 0], returns[returns <= 0]
    a_year = 100 / curves.years / values.reindex(orders["date"]).to_numpy()
    picks = outcomes[PICKS[name](outcomes)] if name in PICKS else outcomes[:0]
    return Performance(
        strategy=name,
        total_return_pct=round(100 * (values.iloc[-1] / values.iloc[0] - 1), 2),
        cagr_pct=rounded(cagr),
        cagr_interval=interval(cagr_ends),
        sharpe=rounded(sharpe),
        sharpe_interval=interval(sharpe_ends),
        volatility_pct=rounded(100 * values.pct_change().std() * np.sqrt(TRADING_DAYS)),
        max_drawdown_pct=round(drawdown(values).min(), 2),
        over_index_pp=curves.over(name, "index"),
        over_universe_pp=curves.over(name, "universe"),
        trades=len(orders),
        positions=len(returns),
        win_rate_pct=rounded(100 * (returns > 0).mean()),
        payoff=rounded(wins.mean() / -losses.mean()) if losses.any() else None,
        turnover_pct=round(np.nansum(orders["value"] * a_year) / 2, 2),
        costs_pct=round(np.nansum(orders["cost"] * a_year), 2),
        mean_picks=round(
            len(picks) / max(outcomes["date"].nunique(), 1) if name in PICKS else len(returns), 1
        ),
        precision_20d_pct=precision(picks, 20),
        precision_60d_pct=precision(picks, 60),
    )


def drawdown(values: pd.Series | pd.DataFrame) -> pd.Series | pd.DataFrame:
    return 100 * (values / values.cummax() - 1)


def position_returns(orders: pd.DataFrame, panel: Panel) -> pd.Series:
    """Each position's profit after costs, over all that was put into it."""
    units, cash = signed(orders)
    last_close = np.nan_to_num(panel.close[-1])[panel.symbols.get_indexer(orders["symbol"])]
    earlier_exits = orders["closes"].groupby(orders["symbol"], observed=True).cumsum() - orders["closes"]
    flows = pd.DataFrame({"profit": cash + units * last_close, "spent": np.maximum(-cash, 0)}, orders.index)
    sums = flows.groupby([orders["symbol"], earlier_exits], observed=True).sum()
    return sums["profit"] / sums["spent"]


def rounded(value: float, decimals: int = 2) -> float | None:
    return round(float(value), decimals) if np.isfinite(value) else None
