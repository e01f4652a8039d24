"""Everything that a source holds, from which any past date's market is cut."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from schemas.runs import Cutoff, Note
from schemas.settings.data import DataSettings
from schemas.sources import Noted
from schemas.tables.backtest import HISTORY_MEMBERS
from schemas.tables.source import SOURCE_ANNOUNCEMENTS
from stockpicker_assets.core.market.announcements import RECENT_DAYS, Announcements
from stockpicker_assets.core.market.arrays import day, positions
from stockpicker_assets.core.market.backdrop import BackdropHistory
from stockpicker_assets.core.market.filings import Filings
from stockpicker_assets.core.market.headlines import Headlines
from stockpicker_assets.core.market.known import Market
from stockpicker_assets.core.market.prices import PriceHistory
from stockpicker_assets.core.market.universe import Membership


def members_over(membership: Membership, dates: Sequence[dt.date]) -> Noted:
    """The `history_members` table: a list for the first date, and one for each date on which it changes."""
    lists: list[pd.DataFrame] = []
    dates_by_code: dict[str, set[dt.date]] = {}
    current = None
    for date in dates:
        master = membership.known_at(date, past=True)
        if master.table is not current:
            lists.append((current := master.table).assign(since=pd.Timestamp(date)))
        for note in master.notes:
            dates_by_code.setdefault(note.code, set()).add(date)
    table = HISTORY_MEMBERS.conform(pd.concat(lists))
    undated = len(dates_by_code.get("survivorship", ()))
    text = (
        f"Survivorship bias: on {undated} of {len(dates)} dates no list of members from that time was at "
        "hand, so the given list was used. It leaves out the companies that dropped out since, which "
        "flatters returns."
        if undated
        else f"Members follow {len(lists)} dated lists. Changes between lists are missed, and former members "
        "more often lack accounts, so some survivorship bias remains. Industries are today's."
    )
    return Noted(table, (Note(code="survivorship", text=text),))


def ever_members(members: pd.DataFrame) -> pd.DataFrame:
    """An instrument master of every company that was a member on some date."""
    latest = members.sort_values(["symbol", "since"]).drop_duplicates("symbol", keep="last")
    return latest.drop(columns="since").reset_index(drop=True)


@dataclass(frozen=True)
class History:
    """The tables are as the source gave them, so a strategy sees only what is cut from them."""

    members: pd.DataFrame
    prices: PriceHistory
    fundamentals: pd.DataFrame
    news: pd.DataFrame
    indices: pd.DataFrame
    macro: pd.DataFrame
    settings: DataSettings
    live: bool = False
    announcements: pd.DataFrame = field(default_factory=SOURCE_ANNOUNCEMENTS.frame)

    def market_at(self, cutoff: Cutoff, *, argued: bool = True) -> Market:
        """What the Collect phase gives for that date. Only analysts read the headlines and the backdrop."""
        companies = self.members_at(cutoff)
        return Market(
            cutoff.date,
            companies,
            self.prices.known_at(companies, cutoff).table,
            self.filings.known_at(companies, cutoff, self.prices).table,
            self._headlines.known_at(companies, cutoff, self.settings).table if argued else self.news[:0],
            self._backdrop.known_at(cutoff) if argued else None,
            self.told.known_at(companies, cutoff, RECENT_DAYS if argued else 0).table,
        )

    def members_at(self, cutoff: Cutoff) -> pd.DataFrame:
        return [table for since, table in self._lists if since <= cutoff.date][-1]

    def events_by(self, companies: pd.DataFrame, cutoffs: Sequence[Cutoff]) -> np.ndarray:
        """By close and company, a count that stands still while its accounts, as they are cut, do."""
        symbols, on = companies["symbol"], np.array([[day(cutoff.date)] for cutoff in cutoffs])
        owners = positions(symbols, self.prices.symbols)
        return self.filings.events_by(symbols, on) + self.prices.events_by(owners, on)

    @cached_property
    def told(self) -> Announcements:
        return Announcements(self.announcements)

    @cached_property
    def _backdrop(self) -> BackdropHistory:
        return BackdropHistory(self.indices, self.macro)

    @cached_property
    def filings(self) -> Filings:
        return Filings(self.fundamentals, self.settings, live=self.live)

    @cached_property
    def _headlines(self) -> Headlines:
        return Headlines(self.news)

    @cached_property
    def _lists(self) -> list[tuple[dt.date, pd.DataFrame]]:
        return [
            (since.date(), table.drop(columns="since").reset_index(drop=True))
            for since, table in self.members.groupby("since")
        ]
