"""The sources that a run can name. Each is imported only when it is used."""

from contextlib import AbstractContextManager, nullcontext

from resources.home import Home
from resources.sources.files.source import FilesSource, check_files
from resources.stores.runs import Run
from schemas.errors import InputError
from schemas.runs import Cutoff, RunRequest
from schemas.sources import MarketSource

SOURCES = ("sample", "files", "upstox", "yahoo")


def check_name(source: str) -> None:
    if source not in SOURCES:
        raise InputError(f"{source!r:.40} is not a source. Choose one of {', '.join(SOURCES)}.")


def check_request(request: RunRequest, cutoff: Cutoff, home: Home | None = None) -> None:
    """Refuse, before a run starts, what could only fail later."""
    check_name(request.source)
    if request.source == "sample" and request.data:
        raise InputError("The sample market takes no --data. Use --source files to read that folder.")
    if request.source == "yahoo":
        from resources.sources.yahoo.source import check_yahoo

        check_yahoo(home or Home.from_environment(), request, cutoff)
        return
    check_files(request)
    if request.source == "upstox":
        from resources.sources.upstox.opening import check_upstox

        check_upstox(home or Home.from_environment(), request, cutoff)


def open_source(home: Home, run: Run) -> AbstractContextManager[MarketSource]:
    """The run's source. A collector starts at the first request, and is gone when the block ends."""
    source = run.record.request.source
    check_name(source)
    if source == "sample":
        from resources.sources.sample.source import open_sample

        return open_sample(home, run)
    if source == "upstox":
        from resources.sources.upstox.opening import open_upstox

        return open_upstox(home, run)
    if source == "yahoo":
        from resources.sources.yahoo.source import open_yahoo

        return open_yahoo(home, run)
    return nullcontext(FilesSource(home, run))
