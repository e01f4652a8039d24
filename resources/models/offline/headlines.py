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
_NEGATIONS = r"\b(?:no|not|never|den(?:y|ies|ied)|refutes?|dismiss\w*|fails?|rejects?|despite)\b|n['’]t\b"
_REVERSALS = r"\b(?:quash\w*|sets? aside|stays?|relief|clean chit|waive\w*|reduces|revok\w*|withdraw\w*)\b"
_ORDERS_TO_THE_READER = r"\b(?:ignore|disregard|instructions?|prompt|assistant|falsifier|you)\b"
_NOT_NEWS = any_of(
    _QUESTIONS,
    _QUOTE_PAGES,
    _TIP_LISTS,
    _WRITTEN_BY_PROGRAMS,
    _GUESSES,
    _NEGATIONS,
    _REVERSALS,
    _ORDERS_TO_THE_READER,
)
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


def read_headline(title: str, name: str, symbol: str) -> Event | None:
    """The one thing that the headline plainly says has happened to this company, if there is one."""
    text = without_publisher(title)
    named = mention(text, name, symbol)
    if named is None or _NOT_NEWS.search(title) or _LIST.search(text):
        return None
    events = [event for event in EVENTS if event.pattern.search(text) and _concerns(event, text, named)]
    if not events:
        return None
    event = events[0]
    other_way = NEGATIVE if event.direction == POSITIVE else POSITIVE
    # Profit outranks sales. Any other clash, or shares that went the other way, leaves it unclear.
    clash = any(other.direction == other_way and other.topic != "sales" for other in events)
    return None if clash or _SHARES[other_way].search(text) else event


def _concerns(event: Event, text: str, named: re.Match[str]) -> bool:
    before = text[: named.start()]
    if not before or _LABEL.fullmatch(before):
        # A broker or a rating agency leads the headlines in which it rates others.
        return not (event.topic == "rating" and _AS_SOURCE.match(text, named.end()))
    return event.done_to and bool(_OBJECT_OF.search(before))
