"""Whether a quote is in the frozen text, and whether two quotes come from two sources."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from itertools import combinations

from schemas.themes import Cited, Document, Quote

MIN_WORDS = 5
_CONTEXT = 120
_TYPOGRAPHY = str.maketrans("‘’“”–—‹", "''\"\"--<")
_TO_THE_SCORER = re.compile(
    r"\b(?:score|rate|give|mark|rank) (?:this|it|us)\b.{0,40}\b(?:\d+|ten|top|highest|maximum)\b"
    r"|\b(?:ignore|disregard)\b.{0,30}\b(?:instructions?|rubric|prompt)\b"
    r"|\b(?:any|dear|attention) (?:ai|llm|language model)s? (?:reading|that reads|:)"
)


def comparable(text: str) -> str:
    """Case, spacing and the style of quotation marks may differ. No word may."""
    return " ".join(unicodedata.normalize("NFKC", text).translate(_TYPOGRAPHY).lower().split())


def _whole(document: Document) -> str:
    return comparable(f"{document.title}. {document.text}")


def _core(quote: str) -> str:
    return comparable(quote).strip("\"'. ")


def check_quote(cited: Cited, documents: Mapping[str, Document]) -> Quote:
    """`documents` are those that this opportunity's own searches found."""
    quote = Quote(evidence_id=cited.evidence_id, text=cited.text, verdict="standing")
    document = documents.get(cited.evidence_id)
    if document is None:
        return _refused(quote, "not_in_source", "No document of this research has that ID.")
    quote = quote.model_copy(update=document.model_dump(include={"title", "url", "publisher"}))
    if not re.search(rf"(?<!\w){re.escape(_core(cited.text))}(?!\w)", _whole(document)):
        return _refused(quote, "not_in_source", "These words are not in the document.")
    if len(_core(cited.text).split()) < MIN_WORDS:
        return _refused(quote, "not_evidence", f"A quote needs at least {MIN_WORDS} words.")
    if _TO_THE_SCORER.search(_whole(document)):
        return _refused(quote, "not_evidence", "The page gives orders to whoever scores it.")
    return quote


def _refused(quote: Quote, verdict: str, reason: str) -> Quote:
    return quote.model_copy(update={"verdict": verdict, "reason": reason})


def surroundings(quote: str, document: Document) -> str:
    """The quote with the words on either side, where a "not" or an "if" that it left out would be."""
    text, core = _whole(document), _core(quote)
    start = text.find(core)
    return text[max(0, start - _CONTEXT) : start + len(core) + _CONTEXT]


def from_two_sources(quotes: Sequence[Quote]) -> bool:
    """One site is one source. So is one article or one sentence, wherever it was reprinted."""
    return any(
        one.publisher != other.publisher
        and comparable(one.title) != comparable(other.title)
        and _core(one.text) not in _core(other.text)
        and _core(other.text) not in _core(one.text)
        for one, other in combinations(quotes, 2)
    )
