"""What an Upstox collection costs: the real Nifty 500, served on loopback in Upstox's format."""

import os
import time
import uuid
from pathlib import Path
from unittest import mock

from benchmarks.harness import Figure, fresh_home, ratio, real_data
from resources import clock
from resources.governance.limits import Window
from resources.home import Home
from resources.sources.files.folder import DataFolder
from resources.sources.registry import open_source
from resources.sources.sample.folder import FolderMarket
from resources.sources.sample.server import TOKEN, MarketServer
from schemas.runs import Cutoff, RunRecord, RunRequest
from schemas.settings import Settings
from schemas.settings.collect import CollectSettings

PER_SECOND = 50
"""Upstox's shortest window, which the server enforces. The longer two would take half an hour."""
LIFTED = 10_000


def measure() -> list[Figure]:
    folder = real_data("nse")
    market = FolderMarket(DataFolder(folder, Settings().files))
    server = MarketServer(market, _cutoff, like_upstox=True, limits=[Window(PER_SECOND, 1)])
    variables = {"STOCKPICKER_UPSTOX_URL": server.url, "UPSTOX_ANALYTICS_TOKEN": TOKEN}
    with fresh_home() as path, server, mock.patch.dict(os.environ, variables):
        began = time.perf_counter()
        companies = _collect(Home(path), folder, "2026-06-19T18:00", PER_SECOND)
        seconds = time.perf_counter() - began
        floor = (len(server.requests) - server.throttled - 1) // PER_SECOND
        figures = [
            _requests("Upstox requests per company, first run", server, companies, 4.5),
            ratio("A rate-limited collection, over the floor that the limit sets", seconds, floor, 1.15),
            Figure("Requests refused for going over the limit", server.throttled, 0, unit=""),
        ]
        server.requests.clear()
        server.limits = ()
        _collect(Home(path), folder, "2026-06-26T18:00", LIFTED)
        return [*figures, _requests("Upstox requests per company, a week later", server, companies, 2.3)]


def _cutoff() -> Cutoff:
    return Cutoff.for_run(clock.now().date(), clock.now())


def _collect(home: Home, folder: Path, now: str, per_second: int) -> int:
    """Each table gets a collector of its own, as each asset does. Returns the number of companies."""
    os.environ[clock.CLOCK_VARIABLE] = now
    limits = CollectSettings(per_second=per_second, per_minute=LIFTED, per_30_minutes=LIFTED)
    request = RunRequest(source="upstox", data=str(folder), settings=Settings(collect=limits))
    run = home.runs.create(
        RunRecord(run_id=uuid.uuid4().hex, started_at=clock.now(), cutoff=_cutoff(), request=request)
    )
    with open_source(home, run) as source:
        companies = source.universe().table
    for table in ("candles", "fundamentals", "news"):
        with open_source(home, run) as source:
            getattr(source, table)(companies)
    return len(companies)


def _requests(measure: str, server: MarketServer, companies: int, limit: float) -> Figure:
    today = sum("/intraday/" in request.target for request in server.requests)
    others = len(server.requests) - today
    detail = f"{others:,} for {companies} companies, plus {today} for the day's candle"
    return Figure(measure, others / companies, limit, unit="", detail=detail)
