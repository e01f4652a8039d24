"""The generated market, as the server serves it."""

import datetime as dt
from functools import lru_cache

import numpy as np

from resources.sources.sample import prices
from resources.sources.sample.business import Business
from resources.sources.sample.companies import Company, companies_on
from resources.sources.sample.headlines import headlines
from resources.sources.sample.reads import INDICES
from resources.sources.sample.served import Candles, Headline, Listing, Statements
from resources.sources.upstox.reads import INDICES as REAL_INDICES
from schemas.runs import Cutoff


class SampleMarket:
    def __init__(self, members: int) -> None:
        self._members = members

    def listings(self, now: Cutoff) -> list[Listing]:
        companies = listed(now.date, self._members).values()
        return [
            Listing(each.symbol, each.name.upper(), each.isin, prices.TICK_PAISE / 100) for each in companies
        ]

    def candles(self, key: str, first: dt.date, last: dt.date, now: Cutoff) -> Candles | None:
        # It answers for Upstox's own indices too, so that it can stand in for Upstox in a rehearsal.
        if key in (*INDICES.values(), *REAL_INDICES.values()):
            return prices.index_candles(first, last)
        company = self._company(key, now)
        return prices.company_candles(company, first, last, now.date) if company else None

    def statements(self, isin: str, basis: str, now: Cutoff) -> Statements:
        company = self._company(isin, now)
        if company is None or (company.standalone_only and basis == "consolidated"):
            return {}
        return statements_of(company, now.date)

    def ratios(self, isin: str, now: Cutoff) -> dict[str, float]:
        company = self._company(isin, now)
        if company is None or company.has_no_accounts:
            return {}
        first = now.last_candle - dt.timedelta(days=60)
        closes = prices.company_candles(company, first, now.last_candle, now.date).prices[3]
        if not np.any(closes > 0):
            return {}
        price = float(closes[closes > 0][-1])
        return Business(company).ratios(now.date, statements_of(company, now.date), price)

    def headlines(self, isin: str, now: Cutoff) -> list[Headline]:
        company = self._company(isin, now)
        return headlines(company, now.date, statements_of(company, now.date)) if company else []

    def _company(self, isin: str, now: Cutoff) -> Company | None:
        return listed(now.date, self._members).get(isin)


@lru_cache(maxsize=2)
def listed(date: dt.date, members: int) -> dict[str, Company]:
    return {company.isin: company for company in companies_on(date, members)}


@lru_cache(maxsize=8192)
def statements_of(company: Company, date: dt.date) -> Statements:
    return {} if company.has_no_accounts else Business(company).statements(date)
