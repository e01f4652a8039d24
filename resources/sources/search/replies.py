"""Each service's reply as documents. A reply of the wrong shape raises, and one bad result is left out."""

import datetime as dt
import html
import re
import unicodedata
from typing import Any
from xml.etree.ElementTree import ParseError

import orjson
from defusedxml import ElementTree

from schemas.themes import Document

TITLE_CHARACTERS, TEXT_CHARACTERS = 200, 1500
_ATOM = "{http://www.w3.org/2005/Atom}"
_TAG = re.compile(r"</?[A-Za-z][^<>]{0,200}>")
_BLOCK_END = re.compile(r"</(?:jats:)?(?:p|title|li|div)>|<br ?/?>")


def parse_arxiv(body: bytes) -> list[Document]:
    try:
        feed = ElementTree.fromstring(body)
    except ParseError as error:
        raise ValueError("not XML") from error
    if feed.tag != f"{_ATOM}feed":
        raise ValueError("not a feed")
    documents = []
    for row, entry in enumerate(feed.findall(f"{_ATOM}entry")):
        url, title, text, date = (
            entry.findtext(_ATOM + tag) for tag in ("id", "title", "summary", "published")
        )
        if "/api/errors" in (url or ""):
            raise ValueError("an error in the form of an entry")
        url = (url or "").strip().replace("http://", "https://", 1)
        documents += _document(title, text, url, date, "atom:entry", row)
    return documents


def parse_crossref(body: bytes) -> list[Document]:
    """SSRN's dates of publication are unreliable, so a paper is dated by its record's creation."""
    documents = []
    for row, item in _objects(orjson.loads(body)["message"]["items"]):
        title = next(iter(item.get("title") or ()), None)
        url, date = f"https://doi.org/{item.get('DOI')}", (item.get("created") or {}).get("date-time")
        documents += _document(title, item.get("abstract"), url, date, "/message/items", row)
    return documents


def parse_searxng(body: bytes) -> list[Document]:
    reply = orjson.loads(body)
    if not reply["results"] and reply.get("unresponsive_engines"):
        raise ValueError("no engine answered, which is not the same as no results")
    return _web(reply["results"], "/results", "content", "publishedDate")


def parse_brave(body: bytes) -> list[Document]:
    reply = orjson.loads(body)
    if reply["type"] != "search":
        raise ValueError("not a search")
    return _web((reply.get("web") or {}).get("results", []), "/web/results", "description", "page_age")


def _web(results: Any, path: str, text: str, date: str) -> list[Document]:
    return [
        document
        for row, hit in _objects(results)
        for document in _document(hit.get("title"), hit.get(text), hit.get("url"), hit.get(date), path, row)
    ]


def _objects(items: Any) -> list[tuple[int, dict[str, Any]]]:
    if not isinstance(items, list):
        raise TypeError("not a list")
    return [(row, item) for row, item in enumerate(items) if isinstance(item, dict)]


def _document(title: Any, text: Any, url: Any, date: Any, path: str, row: int) -> list[Document]:
    title, text = _plain(title, TITLE_CHARACTERS), _plain(text, TEXT_CHARACTERS)
    if not title or not isinstance(url, str):
        return []
    return [Document(title=title, text=text, url=url, published=_day(date), path=path, row=row)]


def _plain(text: Any, longest: int) -> str:
    """One line without markup or invisible characters: what a model reads, and what quotes are held to."""
    if not isinstance(text, str):
        return ""
    spaced = " ".join(html.unescape(_TAG.sub("", _BLOCK_END.sub(" ", text[: 10 * longest]))).split())
    return "".join(c for c in spaced if unicodedata.category(c)[0] != "C")[:longest]


def _day(text: Any) -> dt.date | None:
    try:
        return dt.date.fromisoformat(text[:10])
    except (TypeError, ValueError, KeyError):
        return None
