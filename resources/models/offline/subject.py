"""Whether a headline is about the company itself, and not a relative, a customer or a list that holds it."""

import re
from functools import lru_cache

_FILLER = frozenset({"ltd", "limited", "the", "of", "and", "&", "inc", "plc", "co", "company"})
_SHARED = frozenset(
    "adani aditya aegis apollo asian bajaj bank bharat bharti birla blue canara capital central century "  # noqa: SIM905
    "cholamandalam city coal container data deepak dr engineers federal force general global godrej great "
    "gujarat hdfc hero hindustan home housing icici india indian jammu jindal jk jsw jubilant kotak life "
    "lic mahindra max multi national new oil page piramal power premier prudential punjab rail railway "
    "reliance sbi shree shriram siemens solar south star state steel sun sundaram supreme tata tech torrent "
    "tvs union united welspun zydus".split()
)
"""Names of groups, and plain words. One of these is not enough to tell which company is meant."""
_SISTER = re.compile(
    r"\s+(green|energy|power|finance|financial|capital|life|amc|securities|hotels|infotech|infra|steel"
    r"|technology|tech|retail|realty|cards?|mf|mutual|general|housing|chemicals?|foundation|group)\b",
    re.IGNORECASE,
)
"""After a shared stem, such a word makes another company: NTPC Green is not NTPC."""


def mention(title: str, name: str, symbol: str) -> re.Match[str] | None:
    """Where the headline first names the company."""
    own = _words(name)
    for found in _pattern(name, symbol).finditer(title):
        sister = _SISTER.match(title, found.end())
        if not sister or any(word.startswith(sister[1].lower()) for word in own):
            return found
    return None


def _words(name: str) -> list[str]:
    return [word for word in re.findall(r"[\w&]+", name.lower()) if word not in _FILLER]


@lru_cache(maxsize=256)
def _pattern(name: str, symbol: str) -> re.Pattern[str]:
    """The ticker in capitals, or the name up to its first telling word. Later words may be shortened."""
    words = _words(name) or [symbol.lower()]
    telling = next((i for i, word in enumerate(words) if word not in _SHARED and len(word) > 2), len(words))
    first, *rest = words[: telling + 1]
    gap = r"[\s.'’-]+(?:(?:of|and|&)\s+)?"
    spelled = re.escape(first) + "".join(gap + re.escape(word[:4]) + r"\w*" for word in rest)
    ticker = re.escape(symbol.split(".")[0])
    initials = "&".join(word[0] for word in words).upper() if len(words) == 2 and " & " in name else ticker
    return re.compile(rf"(?<![\w&])(?:(?i:{spelled})|{ticker}|{initials})(?![\w&])")
