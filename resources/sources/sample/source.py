"""The `sample` source: Upstox's source, pointed at a fictional market on loopback."""

from collections.abc import Iterator
from contextlib import contextmanager

import pandas as pd

from resources.home import Home
from resources.sources.collection import Collection
from resources.sources.collector.connection import Collector
from resources.sources.sample import headlines, reads
from resources.sources.sample.companion import SampleFiles
from resources.sources.sample.market import SampleMarket
from resources.sources.sample.server import TOKEN, MarketServer
from resources.sources.upstox.source import UpstoxSource
from resources.stores.runs import Run
from schemas.runs import Note
from schemas.sources import Noted
from schemas.tables.source import SOURCE_FUNDAMENTALS

FICTIONAL = Note(
    code="fictional",
    text="This is the sample market. Its companies, prices, accounts and headlines are all fictional.",
)


class SampleSource(UpstoxSource):
    market = "the fictional sample market (real companies need --source upstox, yahoo or files)"
    index_names = reads.INDICES
    news_days = headlines.DAYS

    def __init__(self, collection: Collection, run: Run, files: SampleFiles) -> None:
        super().__init__(collection, run.record.request, files, files.macro)
        self._files = files

    def universe(self) -> Noted:
        universe = super().universe()
        return Noted(universe.table, (FICTIONAL, *universe.notes))

    def fundamentals(self, companies: pd.DataFrame) -> Noted:
        served, more = super().fundamentals(companies), self._files.ownership_and_cash(companies)
        return Noted(SOURCE_FUNDAMENTALS.conform(pd.concat([served.table, more.table])), served.notes)


@contextmanager
def open_sample(home: Home, run: Run) -> Iterator[SampleSource]:
    """Nothing is archived, since any day of this market can be generated again."""
    cutoff, settings = run.record.cutoff, run.settings.collect
    with (
        MarketServer(SampleMarket(settings.sample_companies), lambda: cutoff) as server,
        Collector(home, run.id, reads.SERVICE, settings, address=server.url, key=TOKEN) as collector,
    ):
        yield SampleSource(Collection(home, cutoff, collector, archive=None), run, SampleFiles(home, run))
