"""The sample market's side tables: what a user would put in a data folder beside Upstox."""

import csv
import datetime as dt
import io
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from resources.home import Home
from resources.sources.companion import UserFiles
from resources.sources.files.folder import read_source_table
from resources.sources.sample import chance
from resources.sources.sample.companies import Company, date_of, day_number
from resources.sources.sample.market import listed, statements_of
from resources.stores.runs import Run
from resources.tabular.file import File
from schemas.runs import HISTORY_DAYS
from schemas.sources import Noted

_ECONOMY = 10**7 + 1
_STATEMENT_COLUMNS = "symbol statement freq period_end item value unit basis fetched"


class SampleFiles(UserFiles):
    """Each table is written as CSV and read like a user's file, so its rows can be traced like any other."""

    def __init__(self, home: Home, run: Run) -> None:
        super().__init__(home, run)
        self._date = run.date
        self._companies = list(listed(run.date, run.settings.collect.sample_companies).values())

    def universe(self) -> Noted:
        return super().universe() if self._request.universe else self._members

    def known_companies(self) -> pd.DataFrame:
        return self._members.table

    def corporate_actions(self, companies: pd.DataFrame) -> Noted:
        rows = [row for company in self._among(companies) for row in _actions(company, self._date)]
        return self._read("corporate_actions", "symbol ex_date kind subject price_factor applied", rows)

    def ownership_and_cash(self, companies: pd.DataFrame) -> Noted:
        """Upstox's seven reads have neither, and the research lanes would have nothing to show."""
        rows = [row for company in self._among(companies) for row in _ownership_and_cash(company, self._date)]
        return self._read("statements", _STATEMENT_COLUMNS, rows)

    def macro(self) -> Noted:
        return self._read("macro", "series date value freq", _economy(self._date))

    @cached_property
    def _members(self) -> Noted:
        rows = [
            (each.symbol, each.name, each.isin, each.industry, each.kind, "INR")
            for each in self._companies
            if each.in_index
        ]
        return self._read("universe", "symbol name isin industry kind currency", rows)

    def _among(self, companies: pd.DataFrame) -> list[Company]:
        symbols = set(companies["symbol"])
        return [company for company in self._companies if company.symbol in symbols]

    def _read(self, table: str, header: str, rows: Iterable[Sequence[Any]]) -> Noted:
        if not (rows := list(rows)):
            return self._empty(table)
        text = io.StringIO()
        csv.writer(text, lineterminator="\n").writerows([header.split(), *rows])
        file = File(f"sample-{table}.csv", text.getvalue().encode())
        return self._kept(read_source_table(table, [file], self._request.settings.files))


def _actions(company: Company, date: dt.date) -> Iterator[Sequence[Any]]:
    today = day_number(date)
    doubling = ("bonus", "Bonus 1:1") if company.number % 2 else ("split", "Each share split into two")
    events = {
        "split": (company.splits, (*doubling, 0.5, True)),
        "demerger": (company.demerges and not company.hides_demergers, ("demerger", "Demerger", None, False)),
    }
    for event, (happens, terms) in events.items():
        day = company.event_day(event, int(company.cycles(event, today)))
        if happens and day > max(today - HISTORY_DAYS, company.listed_on or day - 1):
            yield company.symbol, date_of(day), *terms


def _ownership_and_cash(company: Company, date: dt.date) -> Iterator[Sequence[Any]]:
    statements = statements_of(company, date)
    basis = "standalone" if company.standalone_only else "consolidated"
    for end, profit in statements.get(("Y", "net_profit"), ())[:3]:
        cash = profit * (company.trait("conversion", 0.6, 1.4) + company.trait(f"cash {end}", -0.15, 0.15))
        yield company.symbol, "cash_flow", "Y", end, "cfo", round(cash, 2), "inr_crore", basis, date
    ends = [end for end, _ in statements.get(("Q", "net_profit"), ())]
    holders = {"promoter_pct": (30, 60, 0.3), "fii_pct": (4, 18, 0.7), "dii_pct": (4, 16, 0.7)}
    for item, (low, high, swing) in holders.items():
        for end in ends:
            share = company.trait(item, low, high) + company.trait(f"{item} {end}", -swing, swing)
            yield company.symbol, "shareholding", "Q", end, item, round(share, 2), "pct", None, date


def _economy(date: dt.date) -> Iterator[Sequence[Any]]:
    months = np.arange((date.year - 5) * 12, date.year * 12 + date.month)
    series = {
        "repo_rate": (6.0, 0.12, 0.25, "M"),
        "cpi_inflation_yoy": (4.8, 0.3, 0.01, "M"),
        "gdp_growth_real_quarterly_yoy": (6.5, 0.3, 0.1, "Q"),
    }
    for name, (usual, swing, step, freq) in series.items():
        values = usual + swing * chance.wander(chance.seed_of(_ECONOMY, name), months, 6)
        for month, value in zip(months.tolist(), values.tolist(), strict=True):
            if freq == "M" or month % 3 == 0:
                yield (
                    name,
                    dt.date(month // 12, month % 12 + 1, 1),
                    round(round(value / step) * step, 2),
                    freq,
                )
