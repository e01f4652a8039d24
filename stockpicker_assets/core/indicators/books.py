"""All that the columns read of `fundamentals`, laid out by company."""

from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from stockpicker_assets.core.indicators import ownership
from stockpicker_assets.core.indicators.accounts import Accounts
from stockpicker_assets.core.indicators.history import History, LaterHistory
from stockpicker_assets.core.indicators.provided import Quoted
from stockpicker_assets.core.indicators.shares import exchange_count
from stockpicker_assets.core.indicators.soundness import has_dated_results
from stockpicker_assets.core.market.arrays import of_companies


class Books:
    """Laying out is most of a date's work, and stands until a company next files. So a backtest lays out
    each version of a company once, as a company of its own, and reads it on several dates.
    """

    def __init__(
        self, fundamentals: pd.DataFrame, companies: pd.DataFrame, today: np.ndarray, max_age_days: int
    ) -> None:
        self.today = today
        with np.errstate(divide="ignore", invalid="ignore"):
            self.history = History(fundamentals, companies, today, max_age_days)
            self.accounts = Accounts(self.history.figures, today)
        self.quoted = Quoted(fundamentals, companies["symbol"])
        self.exchange_count = exchange_count(self.accounts, self.history.figures)
        self.has_dated_results = has_dated_results(self.accounts, self.history.figures, today)

    @cached_property
    def holdings(self) -> np.ndarray:
        return ownership.holdings(self.history.figures)

    @cached_property
    def cash_and_profit(self) -> np.ndarray:
        return ownership.cash_and_profit(self.history.figures, self.accounts)

    def later(self, at: np.ndarray, today: np.ndarray) -> Self:
        """The companies at these places, each on a day by which it has filed nothing new."""
        _ = self.holdings, self.cash_and_profit
        part = of_companies(self, at)
        part.today, part.quoted = today, of_companies(self.quoted, at)
        part.history, part.accounts = LaterHistory(self.history, at, today), self.accounts.later(at, today)
        return part
