"""The accounts as arrays: for each company, one basis, one unit, and its latest periods first."""

from typing import Self

import numpy as np

from stockpicker_assets.core.indicators.figures import Figures, first_of
from stockpicker_assets.core.market.arrays import NEVER, of_companies, positions, starts_of_runs, timeline_key

ITEMS = (
    *("revenue", "total_income", "other_income", "operating_profit", "operating_income", "financing_profit"),
    *("interest", "depreciation", "profit_before_tax", "net_profit", "eps", "net_npa_pct"),
    *("total_assets", "total_equity", "equity_capital", "reserves", "borrowings", "deposits", "cash"),
    *("shares_outstanding", "adjusted_shares"),
)
DEPTH = 4


class Periods:
    """One statement. `periods[item]` has a row a period, latest first, and a column a company."""

    def __init__(self, lines: dict[str, np.ndarray], companies: int) -> None:
        order = np.argsort(timeline_key(lines["owner"], -lines["end"]), kind="stable")
        owner = lines["owner"][order]
        number = starts_of_runs(owner, lines["end"][order]).cumsum()
        back = number - np.maximum.accumulate(number * starts_of_runs(owner))
        kept = back < DEPTH
        lines, slot = {name: values[order[kept]] for name, values in lines.items()}, (back[kept], owner[kept])

        def grid(field: str, where: np.ndarray, empty: float) -> np.ndarray:
            values = np.full((DEPTH, companies), empty)
            values[slot[0][where], slot[1][where]] = lines[field][where]
            return values

        self._values = np.full((len(ITEMS), DEPTH, companies), np.nan)
        self._values[lines["item"], *slot] = lines["value"]
        self.end = grid("end", lines["end"] > NEVER, np.nan)
        self.stated_months = grid("months", lines["months"] > 0, np.nan)
        self.shares_since = grid("shares_since", lines["item"] == ITEMS.index("equity_capital"), 1.0)
        self.kept = grid("kept", lines["kept"] != 1, 1.0)
        """The part of the company's value that demergers since have left it, where there is an EPS."""
        self.splits_since = grid("splits_since", lines["splits_since"] != 1, 1.0)

    def __getitem__(self, item: str) -> np.ndarray:
        return self._values[ITEMS.index(item)]

    def ending(self, ends: np.ndarray, values: np.ndarray) -> np.ndarray:
        """Each company's value in the period that ends on its day in `ends`."""
        return np.fmax.reduce(np.where(np.abs(self.end - ends) <= 7, values, np.nan), axis=0)


class Accounts:
    def __init__(self, figures: Figures, today: np.ndarray) -> None:
        self.basis, self.foreign, self.mixed = figures.basis, figures.foreign, figures.mixed
        item = positions(figures.table["item"], ITEMS)
        lines = {
            "owner": figures.owner,
            "item": item,
            "end": figures.end,
            "value": figures.value,
            **{name: figures.column(name) for name in ("months", "shares_since", "splits_since", "kept")},
        }
        used = figures.used & (item >= 0)

        def periods(statement: str, freq: str) -> Periods:
            rows = np.flatnonzero(used & figures.of(statement) & figures.every(freq))
            return Periods({name: values[rows] for name, values in lines.items()}, figures.companies)

        self.years, self.quarters = periods("income", "Y"), periods("income", "Q")
        self.balance = periods("balance", "Y")
        self._age_to(today)

    def later(self, at: np.ndarray, today: np.ndarray) -> Self:
        part = of_companies(self, at)
        part.years, part.quarters, part.balance = (
            of_companies(each, at) for each in (self.years, self.quarters, self.balance)
        )
        part._age_to(today)
        return part

    def _age_to(self, today: np.ndarray) -> None:
        self.age = today - self.years.end[0]
        self.balance_age = today - self.balance.end[0]
        self.quarter_age = today - self.quarters.end[0]

    @property
    def equity(self) -> np.ndarray:
        balance = self.balance
        return first_of(balance["total_equity"], balance["equity_capital"] + balance["reserves"])

    @property
    def revenue(self) -> np.ndarray:
        """Sales, or total income for a company that has no line for sales."""
        has_sales = np.isfinite(self.years["revenue"][0])
        return np.where(has_sales, self.years["revenue"], self.years["total_income"])

    @property
    def operating_profit(self) -> np.ndarray:
        years = self.years
        return first_of(years["operating_profit"], years["operating_income"] + years["depreciation"])

    @property
    def months(self) -> np.ndarray:
        """Each year's length: as stated, else the time since the year before, else twelve.

        Providers write twelve by default, so a longer time since the year before overrules that.
        """
        since = np.round(-np.diff(self.years.end, axis=0, append=np.nan) / 30.44)
        stated = self.years.stated_months
        stated = np.where((stated == 12) & (since > 12), np.nan, stated)
        return first_of(stated, np.where(since < 24, since, 12.0))

    def comparable(self, back: int) -> np.ndarray:
        """Whether the latest year and the one `back` years before are twelve months long and in step."""
        apart = self.years.end[0] - self.years.end[back]
        return (np.abs(apart - 365.25 * back) < 15) & (self.months[0] == 12) & (self.months[back] == 12)

    def average(self, values: np.ndarray) -> np.ndarray:
        """A balance-sheet figure over the latest year: the mean of its ends, or its end where that is all."""
        closing = self.balance.ending(self.years.end[0], values)
        opening = self.balance.ending(self.years.end[0] - self.months[0] * 30.44, values)
        return (closing + first_of(opening, closing)) / 2

    def trailing(self, yearly: np.ndarray, quarterly: np.ndarray) -> np.ndarray:
        """The last twelve months: four quarters in a row if they are newer than the year, else the year."""
        ends = self.quarters.end
        usable = (np.abs(ends[0] - ends[3] - 274) < 15) & (ends[0] > self.years.end[0])
        return first_of(np.where(usable, quarterly.sum(axis=0), np.nan), yearly[0] * 12 / self.months[0])
