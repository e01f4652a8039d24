"""A stand-in for Upstox on loopback."""

from contextlib import contextmanager

from resources import clock
from resources.sources.files.folder import DataFolder
from resources.sources.sample.folder import FolderMarket
from resources.sources.sample.loopback import Fault, Response
from resources.sources.sample.market import SampleMarket
from resources.sources.sample.server import TOKEN, MarketServer
from schemas.runs import Cutoff
from schemas.settings.files import FileSettings

__all__ = ["EVENING", "TOKEN", "UNTHROTTLED", "Fault", "Response", "serving", "targets"]

EVENING = "2026-06-19T18:00"
UNTHROTTLED = {f"collect.{limit}": 10_000 for limit in ("per_second", "per_minute", "per_30_minutes")}
"""Settings for a test of many companies that is not about the limits."""


@contextmanager
def serving(monkeypatch, now=EVENING, folder=None, limits=(), faults=(), market=None):
    """Serve a data folder, or the sample market, and point `--source upstox` at it. It follows the clock."""
    market = market or (FolderMarket(DataFolder(folder, FileSettings())) if folder else SampleMarket(300))

    def cutoff():
        return Cutoff.for_run(clock.now().date(), clock.now())

    with MarketServer(market, cutoff, like_upstox=True, limits=limits, faults=faults) as server:
        monkeypatch.setenv("STOCKPICKER_NOW", now)
        monkeypatch.setenv("STOCKPICKER_UPSTOX_URL", server.url)
        monkeypatch.setenv("UPSTOX_ANALYTICS_TOKEN", TOKEN)
        yield server


def targets(server, containing=""):
    return [request.target for request in server.requests if containing in request.target]
