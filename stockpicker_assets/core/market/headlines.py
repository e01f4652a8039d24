"""Headlines that were known at the cutoff, without the noise that a news search returns."""

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from schemas.runs import Cutoff, Note
from schemas.settings.data import DataSettings
from schemas.sources import Noted
from stockpicker_assets.core.market.arrays import positions
from stockpicker_assets.core.market.mentions import CompanyNames

_READ_CHARACTERS = 600
"""No real headline is longer, and a hostile one must not slow the patterns down."""
_PUBLISHER = r"\s+[-|]\s+[^-|]{2,40}$|\s+-\s+\S+$"
_MARKS = r"\t\n\f\r!-/:-@‘’“”–—|"
_BETWEEN_WORDS = rf"[ {_MARKS}]{{2,}}|[{_MARKS}]"
"""A lone space is left out, since replacing each with itself would be most of the work."""
_QUOTE_PAGE = "|".join(
    (
        r"(?:share|stock) price(?: today)?\s*(?:$|[,|(]|[-–—:]\s*(?:live|nse|bse|stocks?\b|$))",
        r"(?:share|stock) price(?: today)?\b.{0,80}(?:share|stock) (?:price|analysis)",
        r"(?:share|stock) price (?:live|history|highlights|and chart|& chart|nse|bse|forecast|prediction)",
        r"(?:share|stock) price today\s*[-–—]|live (?:share|stock) price|stock price, (?:news|quote)",
        r"option chain|actuals & estimates|revenue breakdown|etfs investing in|technical analysis (?:for|of)",
        r"(?:income statement|balance sheet|cash flow|financial statements|statistics)\s*[–—]\s*(?:nse|bse):",
        r"half yearly results, half|results \d{4} - find |quarterly results, |dividend history",
        r"price target and forecast|forecast\s*[–—]\s*price target|f&o quote|futures? (?:share )?price",
    )
)


class Headlines:
    """A source's whole table, with a number for each distinct wording of a title."""

    def __init__(self, source: pd.DataFrame) -> None:
        self.source = source
        news = source[source["title"].notna()]
        spaced = _replaced(news["title"].str.slice(0, _READ_CHARACTERS), r"[^\P{Z} ]|\v", " ")
        headline = _replaced(spaced, _PUBLISHER, "")
        self._news = news.assign(
            seen=news["first_seen_at"].fillna(news["published_at"]),
            headline=headline,
            wording=_replaced(headline.str.lower(), _BETWEEN_WORDS, " ").str.strip().factorize()[0],
        )

    def known_at(self, companies: pd.DataFrame, cutoff: Cutoff, settings: DataSettings) -> Noted:
        """A headline counts once it was published and seen, and until its publication leaves the window."""
        source, news = self.source, self._news
        known = (news["published_at"] <= cutoff.at) & (news["seen"] <= cutoff.at)
        known &= positions(news["symbol"], companies["symbol"]) >= 0
        if not known.any():
            return Noted(source.iloc[:0])
        recent = news["published_at"] > cutoff.at - pd.Timedelta(days=settings.news_window_days)
        # Repeats are judged against all that was ever seen, so an old story with a new stamp is not news.
        news = news.assign(recent=recent)[known & news["wording"].isin(news["wording"][known & recent])]
        news = news.assign(symbol=news["symbol"].astype("str"))
        news = news.sort_values(["symbol", "seen", "published_at", "title", "url", "summary"])
        count, distinct = news["recent"].sum(), news[news["recent"] & ~news.duplicated(["symbol", "wording"])]
        quotes = pc.match_substring_regex(pa.array(distinct["headline"]), _QUOTE_PAGE, ignore_case=True)
        stories = distinct[~quotes.to_numpy(zero_copy_only=False)]
        names = CompanyNames(companies)
        named = [
            names.mentioned(symbol, headline)
            for symbol, headline in zip(stories["symbol"].tolist(), stories["headline"].tolist(), strict=True)
        ]
        kept = stories.loc[named].sort_values(
            ["symbol", "published_at", "title"], ascending=[True, False, True]
        )
        text = (
            f"Of {count:,} headlines from the last {settings.news_window_days} days, "
            f"{len(kept):,} are kept: {count - len(distinct):,} were repeats, "
            f"{len(distinct) - len(stories):,} were quote pages "
            f"and {len(stories) - len(kept):,} did not name the company."
        )
        notes = (Note(code="headlines_dropped", text=text),) if len(kept) < count else ()
        return Noted(kept[source.columns].reset_index(drop=True), notes)


def _replaced(texts: pd.Series, pattern: str, replacement: str) -> pd.Series:
    """In Arrow, since pandas hands these patterns to Python one text at a time."""
    replaced = pc.replace_substring_regex(pa.array(texts), pattern, replacement)
    return pd.Series(pd.array(replaced, "str"), texts.index)
