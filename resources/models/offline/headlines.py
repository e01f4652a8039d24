"""Reading one headline. Most say nothing that bears on a company, so every doubt ends in silence."""

import re

from resources.models.offline.events import EVENTS, FALL, RISE, Event, any_of
from resources.models.offline.rules import NEGATIVE, POSITIVE
from resources.models.offline.subject import mention

_PUBLISHER = re.compile(r"\s+-\s+[^-]{2,40}$|\s+-\s+\S+$")
_QUESTIONS = r"\?|^(?:why|should|is|are|can|will|what|how|does)\b"
_QUOTE_PAGES = r"share price (?:today|live|target)|stock price|prediction|outlook for|\bforecast\b"
_TIP_LISTS = r"stocks? (?:to|in) (?:watch|buy|trade|focus|news)|\btop \d+|\bamong\b|\bothers\b|\d+ more\b"
_WRITTEN_BY_PROGRAMS = r"simplywall|markets ?mojo|ad.hoc.news|vinanet|investingpro|univest"
_GUESSES = (
    r"\b(?:might|could|likely|expected|expects|preview|rumou?rs?|buzz|mulls|eyes|aims|sees|seen|if)\b"
    r"|(?-i:\bmay\b)|\bmay (?:be|see|get|win|bag|face|rise|fall|post|report|sell|cut|raise)\b"
)
_NEGATIONS = r"\b(?:no|not|never|den(?:y|ies|ied)|refutes?|dismiss\w*|fails?|rejects?)\b|n['’]t\b"
_REVERSALS = r"\b(?:quash\w*|sets? aside|stays?|relief|clean chit|waive\w*|reduces|revok\w*|withdraw\w*)\b"
_ORDERS_TO_THE_READER = r"\b(?:ignore|disregard|instructions?|prompt|assistant|falsifier|you)\b"
_NOT_NEWS = any_of(_QUOTE_PAGES, _TIP_LISTS, _WRITTEN_BY_PROGRAMS, _ORDERS_TO_THE_READER)
_UNSURE = any_of(_QUESTIONS, _GUESSES, _NEGATIONS, _REVERSALS)
_TEASER = re.compile(r"(?:\s+[—–|]|[;.])\s+(?:buy|should|do|time|what|is|more)\b[^—–|;]*\?$", re.IGNORECASE)
"""A closing question such as "Buy, sell or hold?", which does not put the report before it in doubt."""
_CONTRAST = re.compile(r",?\s+(?:but|despite|even as)\s+", re.IGNORECASE)
_ANOTHER_SUBJECT = re.compile(r"\b(?:rivals?|peers?|sector|industry|parent)\b|\w['’]s\b", re.IGNORECASE)
_OWN_FIGURES = ("results", "margins", "sales")
_LIST = re.compile(r"^[^,:;]{2,28}, (?:[A-Z][\w&.]*\s?){1,3}(?:,|:| and | & | shares| stocks| gets?\b)")
_LABEL = re.compile(r"[^:]{0,40}:\s*|(?:₹|Rs\.?\s?)[\d,.]+[ -]\w+\s+")
_SHARES_MOVE = r"\b(?:shares?|stock|share price)\s+(?:\w+\s+)?"
_SHARES = {
    POSITIVE: any_of(rf"{_SHARES_MOVE}(?:{RISE}|gains?|rall(?:y|ies))\b"),
    NEGATIVE: any_of(rf"{_SHARES_MOVE}(?:{FALL}|tanks?|crash(?:es)?|slides?|in the red)\b"),
}
_OBJECT_OF = re.compile(r"\b(?:on|in|at|against|of|[a-z]+(?:es|ts|ds|s))\s+$", re.IGNORECASE)
_AS_SOURCE = re.compile(r"\s+(?:\w+\s+)?(?:up|down)grades\b|\s+(?:\w+\s+)?(?:raises|cuts|initiates)\b", re.I)


def without_publisher(title: str) -> str:
    return _PUBLISHER.sub("", title).strip()


def read_headline(title: str, name: str, symbol: str) -> list[Event]:
    """What the headline plainly says has happened to this company: one thing, or two joined by "but"."""
    text = _TEASER.sub("", without_publisher(title))
    clauses = _CONTRAST.split(text, maxsplit=1)
    named = mention(clauses[0], name, symbol)
    if named is None or _NOT_NEWS.search(title) or _UNSURE.search(text) or _LIST.search(text):
        return []
    leads = _leads(clauses[0], named)
    events = [_event_in(clauses[0], [event for event in EVENTS if _concerns(event, clauses[0], named)])]
    if leads and len(clauses) > 1 and not _ANOTHER_SUBJECT.search(clauses[1]):
        events.append(_event_in(clauses[1], [event for event in EVENTS if event.topic in _OWN_FIGURES]))
    return [event for event in events if event]


def _event_in(clause: str, candidates: list[Event]) -> Event | None:
    events = [event for event in candidates if event.pattern.search(clause)]
    if not events:
        return None
    other_way = NEGATIVE if events[0].direction == POSITIVE else POSITIVE
    # Profit outranks sales. Any other clash, or shares that went the other way, leaves it unclear.
    clash = any(other.direction == other_way and other.topic != "sales" for other in events)
    return None if clash or _SHARES[other_way].search(clause) else events[0]


def _leads(text: str, named: re.Match[str]) -> bool:
    before = text[: named.start()]
    return not before or bool(_LABEL.fullmatch(before))


def _concerns(event: Event, text: str, named: re.Match[str]) -> bool:
    if event.topic == "rating" and _AS_SOURCE.match(text, named.end()):
        return False  # Brokers and rating agencies are listed too, and here it rates someone else.
    return _leads(text, named) or (event.done_to and bool(_OBJECT_OF.search(text[: named.start()])))
