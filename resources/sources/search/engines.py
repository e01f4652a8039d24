"""For each source: how plain words become its read, and which results belong to it."""

import datetime as dt
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from resources.sources.allowlist import Service
from resources.sources.search import arxiv, brave, crossref, replies, searxng
from schemas.themes import Document

RESULTS = 6
"""Kept from one search."""
_LONGEST_WEB_QUERY, _MOST_SITES = 400, 20
_HOST = re.compile(r"https?://([a-z0-9.-]+)(?:[/?#][!-~]{0,500})?", re.IGNORECASE | re.ASCII)


@dataclass(frozen=True)
class Scope:
    """The dates and sites that a run may read."""

    since: dt.date
    until: dt.date
    domains: Sequence[str]


@dataclass(frozen=True)
class Engine:
    service: Service
    params: Callable[[str, Scope], dict[str, str]]
    parse: Callable[[bytes], list[Document]]
    publisher: Callable[[Document, Scope], str | None]
    """Who stands behind a result, or None if it lies outside the source's domains."""

    def kept(self, documents: Sequence[Document], scope: Scope) -> tuple[Document, ...]:
        """Whatever was asked for, a service may send anything. Web pages often carry no date."""
        return tuple(
            document.model_copy(update={"publisher": publisher})
            for document in documents
            if (publisher := self.publisher(document, scope))
            and scope.since <= (document.published or scope.until) <= scope.until
        )[:RESULTS]


def _arxiv_params(words: str, scope: Scope) -> dict[str, str]:
    terms = [f"all:{word}" for word in words.split()]
    dates = f"submittedDate:[{scope.since:%Y%m%d}0000 TO {scope.until:%Y%m%d}2359]"
    return {"search_query": " AND ".join([*terms, dates]), "max_results": str(RESULTS), "sortBy": "relevance"}


def _crossref_params(words: str, scope: Scope) -> dict[str, str]:
    since = f"from-created-date:{scope.since}"
    return {"query": words, "rows": str(RESULTS), "select": crossref.FIELDS, "filter": since}


def _on_sites(words: str, scope: Scope) -> str:
    """A list too long for a query is still applied to the results."""
    query = f"{words} ({' OR '.join(f'site:{domain}' for domain in scope.domains)})"
    fits = len(query) <= _LONGEST_WEB_QUERY and len(scope.domains) <= _MOST_SITES
    return query if fits and all(len(domain) <= 100 for domain in scope.domains) else words


def _paper(address: str, name: str) -> Callable[[Document, Scope], str | None]:
    """Each paper is a source of its own."""
    pattern = re.compile(address, re.ASCII)
    return lambda document, scope: f"{name} {at[1]}" if (at := pattern.fullmatch(document.url)) else None


def _site(document: Document, scope: Scope) -> str | None:
    address = _HOST.fullmatch(document.url)
    host = f".{address[1].lower()}" if address else ""
    return min((domain for domain in scope.domains if host.endswith(f".{domain}")), key=len, default=None)


ENGINES = {
    "arxiv": Engine(
        arxiv.SERVICE,
        _arxiv_params,
        replies.parse_arxiv,
        _paper(r"https://arxiv\.org/abs/([\w./-]{4,40}?)(?:v\d+)?", "arXiv"),
    ),
    "ssrn": Engine(
        crossref.SERVICE,
        _crossref_params,
        replies.parse_crossref,
        _paper(r"https://doi\.org/10\.2139/ssrn\.(\d{1,12})", "SSRN"),
    ),
    "searxng": Engine(
        searxng.SERVICE,
        lambda words, scope: {"q": _on_sites(words, scope), "format": "json"},
        replies.parse_searxng,
        _site,
    ),
    "brave": Engine(
        brave.SERVICE,
        lambda words, scope: {"q": _on_sites(words, scope), "count": "20"},
        replies.parse_brave,
        _site,
    ),
}
