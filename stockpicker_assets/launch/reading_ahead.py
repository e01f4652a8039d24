"""Reading a data folder on a second core while Dagster starts, which takes about as long.

It only fills the caches that the Collect steps read through, and keeps the files' raw copies. A step that
finds a file changed reads it again, so no table depends on this.
"""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial

from resources import clock
from resources.governance.occupancy import in_use
from resources.home import Home
from resources.sources.files.source import FolderSource
from schemas.orders import Order
from schemas.runs import Cutoff, RunRecord
from stockpicker_assets.assets.daily import prepared
from stockpicker_assets.assets.history.backtest_range import makes_decisions, member_dates, reads_context
from stockpicker_assets.core.backtest.history import ever_members, members_over


@contextmanager
def reading_ahead(home: Home, order: Order) -> Iterator[None]:
    """The block ends once the reading has. An error is dropped, since the step meets and reports it."""
    abandoned = threading.Event()

    def read() -> None:
        for work in _work(home, order):
            if not abandoned.is_set():
                work()

    with in_use(home), ThreadPoolExecutor(1) as thread:
        try:
            reading = thread.submit(read)
            yield
            reading.exception()
        finally:
            abandoned.set()


def _work(home: Home, order: Order) -> list[Callable[[], object]]:
    now, source, settings = clock.now(), FolderSource(home, order.request), order.request.settings
    run = RunRecord(run_id="", started_at=now, cutoff=Cutoff.for_run(order.date, now), request=order.request)
    if order.family == "full":
        companies = prepared.companies_of(run, source).table
        histories = prepared.prices, prepared.filings, prepared.headlines, prepared.announcements
        return [*(partial(each, run, source, companies) for each in histories), source.indices]
    if not makes_decisions(settings):
        return []
    members, _ = prepared.membership(run, source)
    companies = ever_members(members_over(members, member_dates(settings, order.date)).table)
    tables = [source.candles, source.corporate_actions, source.fundamentals, source.announcements]
    tables += [source.news] if reads_context(order.request) else []
    return [partial(prepared.read, run, table, companies) for table in tables]
