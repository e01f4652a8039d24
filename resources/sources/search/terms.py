"""What may stand in a query. Plain words can carry no address and no operator of any search engine."""

WORDS = r"[a-z0-9]{1,30}(?: [a-z0-9]{1,30}){0,7}"
_SITE = r"site:[a-z0-9.-]{4,100}"
WEB_QUERY = rf"{WORDS}(?: \({_SITE}(?: OR {_SITE}){{0,19}}\))?"
"""The sites come from the settings, never from a model."""
