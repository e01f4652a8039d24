"""Reading a data folder on a second core while Dagster starts, which takes about as long.

It only fills the caches that the Collect steps work through, and keeps the files' raw copies. A step that
finds a file changed reads it again, so no table depends on this.
"""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager

import pandas as pd

from resources.governance.occupancy import in_use
from resources.home import Home
from resources.sources.files.source import FolderSource
from resources.stores.runs import Run
from schemas.graph import family_of
from schemas.runs import RunRecord
from schemas.tables import backtest as tables
from stockpicker_assets.assets.daily import prepared
from stockpicker_assets.assets.history.backtest_range import makes_decisions, member_dates, reads_context
from stockpicker_assets.core.backtest.history import ever_members, members_over

Draft = Callable[[str, pd.DataFrame], None]


@contextmanager
def reading_ahead(home: Home, run: Run) -> Iterator[Callable[[], object]]:
    """Gives a function that waits for the reading. An error is dropped, since a step meets and reports it."""
    abandoned, source = threading.Event(), FolderSource(home, run.record.request)

    def draft(asset: str, table: pd.DataFrame) -> None:
        drafts.enter_context(home.tables.drafted(asset, table, run.series))

    def read() -> None:
        work = _for_a_date if family_of(run.record.kind) == "full" else _for_a_range
        for _ in work(run.record, source, draft):
            if abandoned.is_set():
                return

    with in_use(home), ExitStack() as drafts, ThreadPoolExecutor(1) as thread:
        try:
            yield thread.submit(read).exception
        finally:
            abandoned.set()


def _for_a_date(run: RunRecord, source: FolderSource, draft: Draft) -> Iterator[object]:
    """It yields wherever it may be abandoned."""
    yield (companies := prepared.companies_of(run, source).table)
    yield (prices := prepared.prices(run, source, companies)[0])
    yield (filed := prepared.filings(run, source, companies)[0])
    yield prepared.headlines(run, source, companies)
    yield prepared.announcements(run, source, companies)
    yield source.indices()
    draft("candles", prepared.candles_at(run.cutoff, companies, prices).table)
    draft("fundamentals", prepared.fundamentals_at(run.cutoff, companies, prices, filed).table)


def _for_a_range(run: RunRecord, source: FolderSource, draft: Draft) -> Iterator[object]:
    settings = run.request.settings
    if not makes_decisions(settings):
        return
    members, _ = prepared.membership(run, source)
    companies = ever_members(members_over(members, member_dates(settings, run.cutoff.date)).table)
    methods = {
        tables.HISTORY_CANDLES: source.candles,
        tables.HISTORY_ACTIONS: source.corporate_actions,
        tables.HISTORY_FUNDAMENTALS: source.fundamentals,
        tables.HISTORY_ANNOUNCEMENTS: source.announcements,
    } | ({tables.HISTORY_NEWS: source.news} if reads_context(run.request) else {})
    for table, method in methods.items():
        yield (found := prepared.whole(run, table, method, companies))
        draft(table.name, found.table)
