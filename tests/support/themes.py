"""Small theme records whose scores a reader can work out, and loopback search services."""

import datetime as dt
from contextlib import contextmanager

from resources.sources.search import sample
from resources.sources.search.engines import ENGINES
from schemas.settings.themes import ThemeSettings
from schemas.themes import (
    Attack,
    Axis,
    AxisScore,
    Cited,
    Document,
    Found,
    Lead,
    Named,
    Query,
    Rating,
    Search,
    Theme,
    ThemeResult,
    Vehicle,
)
from stockpicker_assets.core.themes.documents import documents_of
from stockpicker_assets.core.themes.scoring import score
from stockpicker_assets.core.themes.vehicles import Listings

DATE = dt.date(2026, 6, 19)
LISTINGS = Listings({"ACME": "Acme Bushings Ltd.", "M&M": "Mahindra & Mahindra Ltd."})
LIVE = ("--set", "themes.corpus=live", "--set", f"themes.web_domains={','.join(sample.DOMAINS)}")


def document(publisher, text, title=None):
    return Document(
        title=title or f"From {publisher}", text=text, url=f"https://{publisher}/1", publisher=publisher
    )


DOCUMENTS = (
    document("one.example", "Makers are sold out for three years, and it isn't easing."),
    document("two.example", "A new plant takes four years to qualify."),
)


def lead_with(*documents):
    found = Found(status="answered", raw_id="0" * 64, documents=documents or DOCUMENTS)
    search = Search(round=1, query=Query(source="searxng", words="bushings"), found=found)
    return Lead(topic="grid", title="Bushings", searches=(search,))


def rating_for(lead, levels=(7, 7, 7, 7, 7), quotes=None, vehicle="Acme Bushings"):
    """Unless `quotes` says otherwise, every axis quotes every document whole."""
    documents = documents_of(lead.searches, DATE)
    pairs = list(zip(documents, quotes or [one.text for one in documents.values()], strict=False))
    return Rating(
        quotes=tuple(Cited(axis=axis, evidence_id=name, text=text) for axis in Axis for name, text in pairs),
        vehicles=(Named(name=vehicle),),
        levels=dict(zip(Axis, levels, strict=True)),
    )


def scored(lead, rating, attack=None, **limits):
    return score(lead, rating, attack or Attack(), LISTINGS, DATE, ThemeSettings(**limits))


def theme(title, *symbols, status="confirmed", topic="grid", crowding=7, **fields):
    return Theme(
        id=f"th:{title}",
        topic=topic,
        title=title,
        status=status,
        reason="",
        total=35,
        axes=(AxisScore(axis=Axis.CROWDING, level=crowding, score=crowding),),
        vehicles=tuple(Vehicle(symbol=symbol, name=symbol, research="") for symbol in symbols),
        **fields,
    )


def result(days_ago, *themes, exit_signals=()):
    date = DATE - dt.timedelta(days_ago)
    alerts = tuple(one.model_copy(update={"alerted_on": date}) for one in themes if one.promoted)
    about = {"run_id": "earlier", "fictional": False, "plan": "", "model": ""}
    return ThemeResult(date=date, alerts=alerts, exit_signals=exit_signals, themes=themes, **about)


@contextmanager
def searching(monkeypatch, date, faults=(), extra=()):
    """Point every search service at one loopback server, so that no test can reach a real one."""
    with sample.CorpusServer(date, faults, extra) as server:
        for engine in ENGINES.values():
            monkeypatch.setenv(engine.service.address_variable, server.url)
        monkeypatch.setenv("BRAVE_API_KEY", sample.KEY)
        yield server
