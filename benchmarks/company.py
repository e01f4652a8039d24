"""A company page on the real Nifty 500: from a stored run, with nothing decoded, to tables and charts."""

from benchmarks.harness import (
    REAL_RUN,
    STOCKPICKER,
    Figure,
    fresh_home,
    process_cost,
    ratio,
    real_run_cost,
    seconds,
)
from resources.home import Home
from resources.stores import snapshots, tables
from stockpicker_assets.queries.companies import company_page

SYMBOLS = ("TCS", "HDFCBANK", "RELIANCE", "M&M", "LUPIN", "BAJFINANCE", "ZYDUSLIFE")


def measure() -> list[Figure]:
    whole_run, symbols = real_run_cost().seconds, iter(SYMBOLS)
    with fresh_home() as path:
        process_cost([STOCKPICKER, *REAL_RUN], path)

        def read() -> None:
            tables._unpacked.clear()
            tables._opened.clear()
            tables._decoded.cache_clear()
            snapshots._derived.cache_clear()
            home = Home(path)
            company_page(home, home.runs.select("dossier"), next(symbols))

        return [ratio("A company page's data, over a full run", seconds(read, len(SYMBOLS)), whole_run, 0.05)]
