"""Every line of the accounts, period by period, for all companies at once."""

import datetime as dt
from collections.abc import Callable
from functools import cached_property

import numpy as np
import pandas as pd

from schemas.columns import Unit, reasons
from schemas.lines import DEPTHS, LINES
from schemas.settings.data import DataSettings
from schemas.snapshot import Snapshot
from stockpicker_assets.core.indicators.calendars import Calendar
from stockpicker_assets.core.indicators.figures import BASES, CRORE, ITEMS, Figures, first_of
from stockpicker_assets.core.indicators.shares import yearly_shares
from stockpicker_assets.core.indicators.sheet import DECIMALS
from stockpicker_assets.core.market.arrays import day, pick

HOLDING_LIFE_DAYS = 270
"""Holdings are filed each quarter, so one this old has missed two filings."""
_MAX_AGE_DAYS = DataSettings().max_accounts_age_days
_Recipe = tuple[tuple[str, ...], Callable[..., np.ndarray]]


def _on(part: np.ndarray, whole: np.ndarray) -> np.ndarray:
    return np.where(whole > 0, 100 * part / whole, np.nan)


def _return_on(profit: np.ndarray, capital: np.ndarray) -> np.ndarray:
    opening = np.vstack([capital[1:], capital[:1] * np.nan])
    return _on(profit, np.where(capital > 0, (opening + capital) / 2, 0))


_RECIPES: dict[str, tuple[_Recipe, ...]] = {
    "total_income": ((("revenue", "other_income"), np.add),),
    "expenses": ((("revenue", "operating_profit"), np.subtract),),
    "operating_profit": ((("operating_income", "depreciation"), np.add),),
    "opm_pct": ((("operating_profit", "revenue"), _on),),
    "financing_margin_pct": ((("financing_profit", "revenue"), _on),),
    "equity": ((("total_equity",), np.positive), (("equity_capital", "reserves"), np.add)),
    "debt": ((("borrowings", "deposits"), lambda loans, deposits: loans + np.nan_to_num(deposits)),),
    "total_liabilities": ((("total_assets",), np.positive),),
    "net_cash_flow": ((("cfo", "cfi", "cff"), lambda cfo, cfi, cff: cfo + cfi + cff),),
    "roe_pct": ((("net_profit", "equity"), _return_on),),
    "roce_pct": (
        (
            ("profit_before_tax", "interest", "equity", "debt"),
            lambda pretax, interest, equity, debt: _return_on(pretax + interest, equity + debt),
        ),
    ),
}
"""How a line is had where the source does not give it."""
_ROUNDED = ("opm_pct", "financing_margin_pct")
"""Providers give these in whole percents, so the recipe comes first."""
_SHARE_INPUTS = ("equity_capital", "shares_outstanding", "adjusted_shares", "net_profit", "eps")
_ABOUT_SHARES = ("shares_since", "splits_since", "traded")


class History:
    """Arrays have a row for each period, latest first, and a column for each company.

    Positions go by the calendar, so a missing period shifts nothing. Money is in crore.
    """

    def __init__(
        self,
        fundamentals: pd.DataFrame,
        companies: pd.DataFrame,
        date: dt.date | np.ndarray,
        max_age_days: int = _MAX_AGE_DAYS,
    ) -> None:
        self.figures = Figures(fundamentals, companies)
        self._companies, self._max_age = companies, max_age_days
        self._today = day(date) if isinstance(date, dt.date) else date
        self._values: dict[tuple[str, str], np.ndarray] = {}

    @classmethod
    def of(cls, snapshot: Snapshot, max_age_days: int = _MAX_AGE_DAYS) -> "History":
        def build() -> History:
            tables = snapshot.table("fundamentals"), snapshot.table("instrument_master")
            return cls(*tables, snapshot.manifest.date, max_age_days)

        return snapshot.shared(cls, max_age_days, build)

    def values(self, freq: str, line: str) -> np.ndarray:
        if (freq, line) not in self._values:
            with np.errstate(divide="ignore", invalid="ignore"):
                values = self._shares(freq) if line == "shares" else self._worked_out(freq, line)
            refused = np.logical_or.reduce([where for where, _ in self._refusals(freq, line)])
            values = np.where(refused | np.isinf(values), np.nan, values)
            self._values[freq, line] = values = values.round(DECIMALS) + 0.0
            values.flags.writeable = False
        return self._values[freq, line]

    def ends(self, freq: str, line: str) -> np.ndarray:
        """Each period's last day as a day number, whether or not it has the line."""
        return self._calendar(freq, line).ends

    def end(self, freq: str, line: str, back: int, company: int) -> dt.date | None:
        end = self.ends(freq, line)[back, company] if back < DEPTHS[freq] else np.nan
        return None if np.isnan(end) else dt.date(1970, 1, 1) + dt.timedelta(int(end))

    def rows(self, freq: str, line: str) -> np.ndarray:
        """Each value's position in `fundamentals`, or -1. A line that is worked out has its first input's."""
        rows = np.full(self.ends(freq, line).shape, -1)
        for item in self._inputs(line):
            rows = np.where(rows < 0, self._calendar(freq, line).rows[ITEMS.index(item)], rows)
        return np.where(np.isnan(self.values(freq, line)), -1, rows)

    def rows_behind(self, freq: str, line: str, back: int, company: int) -> list[int]:
        """The positions in `fundamentals` of all that one value rests on."""
        if np.isnan(self.values(freq, line)[back, company]):
            return []
        rows = self._calendar(freq, line).rows[:, back, company]
        given = rows[ITEMS.index(line)] >= 0 and line not in _ROUNDED
        found = (int(rows[ITEMS.index(item)]) for item in ([line] if given else self._inputs(line)))
        return [row for row in found if row >= 0]

    def why_missing(self, freq: str, line: str, back: int, company: int) -> str:
        label, period = LINES[line].label, "year" if freq == "y" else "quarter"
        if freq not in LINES[line].freqs:
            return f"{label} is not reported by the {period}"
        for where, reason in self._refusals(freq, line):
            if where[company]:
                return reason
        end, calendar = self.end(freq, line, back, company), self._calendar(freq, line)
        if np.isnan(self.values(freq, line)[:, company]).all() and not calendar.unlike[:, company].all():
            return f"the source gives no {period}ly {label} for it"
        if end is None:
            return f"only {DEPTHS[freq]} {period}s are kept"
        if calendar.unlike[back, company]:
            return f"the {period} to {end:%b %Y} is not of the usual length"
        return f"the source has no {label} for the {period} to {end:%b %Y}"

    def quarters_are_newer(self) -> np.ndarray:
        """Whether each company's latest quarter ends after its latest year."""
        return self.ends("q", "revenue")[0] > self.ends("y", "revenue")[0]

    def staleness(self) -> np.ndarray:
        """Whether each company's years, its quarters and its holdings are too old to count."""
        return np.array(
            [self._is_stale(*each) for each in (("y", "revenue"), ("q", "revenue"), ("q", "fii_pct"))]
        )

    def basis_of(self, company: int) -> str | None:
        return (*BASES, None)[self.figures.basis[company]]

    def _worked_out(self, freq: str, line: str) -> np.ndarray:
        choices = [
            recipe(*(self.values(freq, item) for item in inputs)) for inputs, recipe in _RECIPES.get(line, ())
        ]
        given = self._given(freq, line)
        return first_of(*choices, given) if line in _ROUNDED else first_of(given, *choices)

    def _given(self, freq: str, item: str) -> np.ndarray:
        rows = self._calendar(freq, item).rows[ITEMS.index(item)]
        values = pick(self.figures.value, rows, rows >= 0)
        return values / CRORE if item not in LINES or LINES[item].unit is Unit.CRORE else values

    def _shares(self, freq: str) -> np.ndarray:
        rows = self._calendar(freq, "shares").rows[[ITEMS.index(item) for item in _SHARE_INPUTS[:2]]]
        rows = np.where(rows[0] >= 0, rows[0], rows[1])
        about = (pick(self.figures.column(name), rows, rows >= 0, 1.0) for name in _ABOUT_SHARES)
        face_value = self._companies.get("face_value", pd.Series(np.nan, self._companies.index)).to_numpy()
        capital, stated, adjusted, profit, eps = (self._given(freq, item) for item in _SHARE_INPUTS)
        return yearly_shares(capital, first_of(adjusted, stated), profit / eps, face_value, *about)

    def _inputs(self, line: str) -> list[str]:
        direct = [item for inputs, _ in _RECIPES.get(line, ()) for item in inputs]
        behind = (
            _SHARE_INPUTS if line == "shares" else [each for item in direct for each in self._inputs(item)]
        )
        return list(dict.fromkeys([*behind, line] if line in _ROUNDED else [line, *behind]))

    def _refusals(self, freq: str, line: str) -> list[tuple[np.ndarray, str]]:
        absent, stale = np.isnan(self.ends(freq, line)[0]), self._is_stale(freq, line)
        if _is_holding(line):
            return [(absent, reasons.NO_HOLDINGS), (stale, reasons.STALE_HOLDINGS)]
        is_money = line not in LINES or LINES[line].unit in (Unit.CRORE, Unit.PRICE)
        return [
            (absent, reasons.NO_ACCOUNTS if freq == "y" else reasons.NO_QUARTERS),
            (stale, reasons.STALE_ACCOUNTS),
            (self.figures.foreign & is_money, reasons.FOREIGN_ACCOUNTS),
        ]

    def _is_stale(self, freq: str, line: str) -> np.ndarray:
        life = HOLDING_LIFE_DAYS if _is_holding(line) else self._max_age
        return self._today - self.ends(freq, line)[0] > life

    def _calendar(self, freq: str, line: str) -> Calendar:
        return self._years if freq == "y" else self._holdings if _is_holding(line) else self._quarters

    @cached_property
    def _years(self) -> Calendar:
        return Calendar(self.figures, self.figures.every("Y"), 12, DEPTHS["y"])

    @cached_property
    def _quarters(self) -> Calendar:
        return Calendar(self.figures, self.figures.every("Q") & self.figures.of("income"), 3, DEPTHS["q"])

    @cached_property
    def _holdings(self) -> Calendar:
        """A pattern filed between quarters, after a merger or an issue, has no place in the series."""
        figures = self.figures
        filed = figures.of("shareholding") & (figures.value >= 0) & (figures.value <= 100)
        filed[filed] = figures.end[filed].astype("datetime64[D]").astype("datetime64[M]").view(int) % 3 == 2
        return Calendar(figures, filed, 3, DEPTHS["q"])


class LaterHistory(History):
    """The values of some companies of another, on later days. It has no rows to point to."""

    def __init__(self, whole: History, at: np.ndarray, today: np.ndarray) -> None:
        self._whole, self._at, self._today, self._max_age = whole, at, today, whole._max_age

    def values(self, freq: str, line: str) -> np.ndarray:
        return np.where(
            self._is_stale(freq, line), np.nan, self._whole.values(freq, line).take(self._at, axis=1)
        )

    def ends(self, freq: str, line: str) -> np.ndarray:
        """Of the latest period alone."""
        return self._whole.ends(freq, line)[:1].take(self._at, axis=1)


def _is_holding(line: str) -> bool:
    return line in LINES and LINES[line].statement == "shareholding"
