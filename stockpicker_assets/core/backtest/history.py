"""Everything that a source holds, from which any past date's market is cut."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import pandas as pd

from schemas.runs import Cutoff, Note
from schemas.settings.data import DataSettings
from schemas.sources import Noted
from schemas.tables.backtest import HISTORY_MEMBERS
from schemas.tables.source import SOURCE_ANNOUNCEMENTS
from stockpicker_assets.core.market.announcements import RECENT_DAYS, Announcements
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
    """The tables are as the source gave them, so only `market_at` may be shown to a strategy."""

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
        companies = [table for since, table in self._lists if since <= cutoff.date][-1]
        return Market(
            cutoff.date,
            companies,
            self.prices.known_at(companies, cutoff).table,
            self._filings.known_at(companies, cutoff, self.prices).table,
            self._headlines.known_at(companies, cutoff, self.settings).table if argued else self.news[:0],
            self._backdrop.known_at(cutoff) if argued else None,
            self._announcements.known_at(companies, cutoff, RECENT_DAYS if argued else 0).table,
        )

    @cached_property
    def _announcements(self) -> Announcements:
        return Announcements(self.announcements)

    @cached_property
    def _backdrop(self) -> BackdropHistory:
        return BackdropHistory(self.indices, self.macro)

    @cached_property
    def _filings(self) -> Filings:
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
