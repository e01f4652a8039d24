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
from stockpicker_assets.assets.daily import prepared
from stockpicker_assets.assets.history.backtest_range import makes_decisions, member_dates, reads_context
from stockpicker_assets.core.backtest.history import ever_members, members_over


@contextmanager
def reading_ahead(home: Home, run: Run) -> Iterator[Callable[[], object]]:
    """Gives a function that waits for the reading. An error is dropped, since a step meets and reports it."""
    abandoned, source = threading.Event(), FolderSource(home, run.record.request)

    def draft(asset: str, table: pd.DataFrame) -> None:
        drafts.enter_context(home.tables.drafted(asset, table, run.series))

    def read() -> None:
        is_daily = family_of(run.record.kind) == "full"
        for _ in _for_a_date(run.record, source, draft) if is_daily else _for_a_range(run.record, source):
            if abandoned.is_set():
                return

    with in_use(home), ExitStack() as drafts, ThreadPoolExecutor(1) as thread:
        try:
            yield thread.submit(read).exception
        finally:
            abandoned.set()


def _for_a_date(
    run: RunRecord, source: FolderSource, draft: Callable[[str, pd.DataFrame], None]
) -> Iterator[object]:
    """It yields wherever it may be abandoned."""
    yield (companies := prepared.companies_of(run, source).table)
    yield (prices := prepared.prices(run, source, companies)[0])
    yield (filed := prepared.filings(run, source, companies)[0])
    yield prepared.headlines(run, source, companies)
    yield prepared.announcements(run, source, companies)
    yield source.indices()
    draft("candles", prepared.candles_at(run.cutoff, companies, prices).table)
    draft("fundamentals", prepared.fundamentals_at(run.cutoff, companies, prices, filed).table)


def _for_a_range(run: RunRecord, source: FolderSource) -> Iterator[object]:
    settings = run.request.settings
    if makes_decisions(settings):
        members, _ = prepared.membership(run, source)
        companies = ever_members(members_over(members, member_dates(settings, run.cutoff.date)).table)
        tables = [source.candles, source.corporate_actions, source.fundamentals, source.announcements]
        for table in tables + [source.news] * reads_context(run.request):
            yield prepared.read(run, table, companies)
