"""Whether a source could be read right now, for `stockpicker doctor`."""

from resources import clock
from resources.home import Home
from resources.sources.allowlist import Read, Service
from resources.sources.collector.connection import Collector, Parser
from resources.sources.live import check_clock
from resources.sources.registry import check_name
from resources.sources.sample import reads as sample
from resources.sources.sample.market import SampleMarket
from resources.sources.sample.server import TOKEN, MarketServer
from resources.sources.upstox import opening
from resources.sources.upstox import reads as upstox
from resources.sources.upstox.accounts import ratios_read
from resources.sources.upstox.replies import parse_master, parse_ratios
from resources.sources.upstox.source import MASTER
from resources.sources.yahoo import reads as yahoo
from resources.sources.yahoo import source as yahoo_source
from resources.sources.yahoo.replies import parse_chart
from schemas.errors import ServiceError
from schemas.runs import Cutoff
from schemas.settings import Settings

RELIANCE = "INE002A01018"


def check_market(home: Home, source: str, settings: Settings) -> str:
    """One request through the collector. Returns what it showed, or raises with the cause and the remedy."""
    check_name(source)
    quick = settings.collect.model_copy(update={"retries": 0, "lease_wait_seconds": 0, "timeout_seconds": 10})
    now = clock.now()
    if source == "files":
        return "The files source needs no connection."
    if source == "sample":
        with (
            MarketServer(SampleMarket(3), lambda: Cutoff.for_run(now.date(), now)) as server,
            Collector(home, None, sample.SERVICE, quick, address=server.url, key=TOKEN) as collector,
        ):
            _ask(collector, MASTER, parse_master)
        return "The collector starts and reads the fictional sample market."
    if source == "upstox":
        # Candles can come without a valid token, and key ratios cannot.
        service: Service = upstox.SERVICE
        read, limits, shown = ratios_read(RELIANCE), opening.limits(quick), "answers and accepts the token"
        parse: Parser = parse_ratios
    else:
        service, parse = yahoo.SERVICE, parse_chart
        read, limits, shown = yahoo.chart_read("AAPL", now.date(), 7), yahoo_source.limits(quick), "answers"
    check_clock(service)
    with Collector(home, None, service, quick, limits=limits) as collector:
        if (wait := collector.seconds_for(1)) > quick.timeout_seconds:
            raise ServiceError(
                f"This home has used up the rate limit of {service.title}. Try again in {wait:.0f} s."
            )
        _ask(collector, read, parse)
    return f"{service.title} {shown}."


def _ask(collector: Collector, read: Read, parse: Parser) -> None:
    (reply,) = collector.fetch([read], parse)
    if reply.value is None:
        raise ServiceError(
            f"{collector.service.title} answered {read.capability} with nothing: {reply.problem}. Try later."
        )
