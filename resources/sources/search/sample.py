"""The fictional corpus, served on loopback in the formats of all four search services."""

import datetime as dt
import re
import tomllib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files
from typing import Any
from urllib.parse import parse_qs, urlsplit
from xml.sax.saxutils import escape

import orjson

from resources.sources.sample.companies import Company
from resources.sources.sample.loopback import Fault, LoopbackServer, Request, Response

KEY = "sample-search-key"
DOMAINS = (
    "ledger.example",
    "gridweek.example",
    "marketday.example",
    "regulator.example",
    "tradepost.example",
)
_PAPERS = ("arxiv", "ssrn")


@dataclass(frozen=True)
class Page:
    number: int
    site: str
    title: str
    text: str
    published: dt.date


def corpus(date: dt.date) -> list[Page]:
    """The pages as they stand on a day. They are dated back from it, so that any date can be run."""
    stored = tomllib.loads(files(__package__).joinpath("sample.toml").read_text("utf-8"))
    return [
        Page(
            number,
            page["site"],
            _named(page["title"]),
            _named(page["text"]),
            date - dt.timedelta(5 + 3 * number),
        )
        for number, page in enumerate(stored["page"], start=1)
        if page.get("since", dt.date.min) <= date < page.get("before", dt.date.max)
    ]


def _named(text: str) -> str:
    """`{7}` is the sample market's company number 7."""
    return re.sub(r"\{(\d+)\}", lambda number: Company(int(number[1])).name.removesuffix("."), text)


def _stems(text: str) -> set[str]:
    return {word.removesuffix("s") for word in re.findall(r"[a-z0-9]+", text.lower())}


class CorpusServer(LoopbackServer):
    def __init__(self, date: dt.date, faults: Sequence[Fault] = (), extra: Sequence[Page] = ()) -> None:
        super().__init__(faults=faults)
        self._pages = {page: _stems(f"{page.title} {page.text}") for page in (*corpus(date), *extra)}
        self._frequency = Counter(stem for stems in self._pages.values() for stem in stems)

    def answer(self, request: Request) -> Response:
        address = urlsplit(request.target)
        params = {name: values[0] for name, values in parse_qs(address.query).items()}
        web_words = params.get("q", "").partition(" (")[0]
        match address.path:
            case "/api/query":
                words = " ".join(re.findall(r"all:(\w+)", params["search_query"]))
                feed = _atom(self._matching(words, "arxiv", least=len(words.split())))
                return Response(200, feed, {"Content-Type": "application/atom+xml; charset=utf-8"})
            case "/prefixes/10.2139/works":
                return _json(_crossref(self._matching(params["query"], "ssrn")))
            case "/search":
                return (
                    _json(_searxng(self._matching(web_words)))
                    if params["format"] == "json"
                    else Response(403)
                )
            case "/res/v1/web/search":
                known = request.headers.get("x-subscription-token") == KEY
                return _json(_brave(self._matching(web_words))) if known else Response(401)
        return Response(404)

    def _matching(self, words: str, site: str | None = None, least: int = 2) -> list[Page]:
        """Best first: the most words in common, then the rarest."""
        wanted = _stems(words)
        shared = {
            page: wanted & stems
            for page, stems in self._pages.items()
            if (page.site == site if site else page.site not in _PAPERS)
        }
        hits = [page for page, common in shared.items() if len(common) >= min(least, len(wanted))]
        return sorted(
            hits, key=lambda page: (-len(shared[page]), sum(map(self._frequency.__getitem__, shared[page])))
        )


def _json(value: Any) -> Response:
    return Response(200, orjson.dumps(value))


def _atom(pages: list[Page]) -> bytes:
    # No real paper has a month of 00, or an SSRN number that starts with a zero.
    entries = "".join(
        f"<entry><id>http://arxiv.org/abs/0000.{page.number:05}v1</id><title>{escape(page.title)}</title>"
        f"<summary>{escape(page.text)}</summary><published>{page.published}T09:00:00Z</published></entry>"
        for page in pages
    )
    feed = f'<feed xmlns="http://www.w3.org/2005/Atom"><title>arXiv Query</title>{entries}</feed>'
    return f"<?xml version='1.0' encoding='UTF-8'?>\n{feed}".encode()


def _crossref(pages: list[Page]) -> dict[str, Any]:
    items = [
        {
            "DOI": f"10.2139/ssrn.{page.number:07}",
            "title": [page.title],
            "abstract": f"<jats:p>{escape(page.text)}</jats:p>",
            "created": {"date-time": f"{page.published}T09:00:00Z"},
        }
        for page in pages
    ]
    return {
        "status": "ok",
        "message-type": "work-list",
        "message": {"total-results": len(items), "items": items},
    }


def _hit(page: Page) -> dict[str, str]:
    return {"url": f"https://www.{page.site}/story/{page.number}", "title": page.title}


def _searxng(pages: list[Page]) -> dict[str, Any]:
    results = [
        _hit(page) | {"content": page.text, "publishedDate": f"{page.published}T09:00:00"} for page in pages
    ]
    return {"results": results, "unresponsive_engines": []}


def _brave(pages: list[Page]) -> dict[str, Any]:
    results = [
        _hit(page) | {"description": escape(page.text), "page_age": f"{page.published}T09:00:00"}
        for page in pages
    ]
    return {"type": "search"} | ({"web": {"type": "search", "results": results}} if results else {})
