"""From a rating and its attack to scores, and from scores to promotion. All of it is arithmetic."""

import datetime as dt
from collections.abc import Iterable, Sequence

from schemas.hashing import digest
from schemas.settings.themes import ThemeSettings
from schemas.themes import Attack, Axis, AxisScore, Lead, Quote, Rating, Status, Theme
from stockpicker_assets.core.themes.documents import documents_of
from stockpicker_assets.core.themes.quotes import check_quote, from_two_sources
from stockpicker_assets.core.themes.research import searches_made
from stockpicker_assets.core.themes.rubric import LEVELS, NEEDS_TWO_SOURCES
from stockpicker_assets.core.themes.vehicles import Listings

_ONE_SOURCE_CAP = max(level for level in LEVELS if level < NEEDS_TWO_SOURCES)
_ORDER: tuple[Status, ...] = ("confirmed", "near_miss", "rejected", "failed")


def score(
    lead: Lead, rating: Rating, attack: Attack, listings: Listings, date: dt.date, limits: ThemeSettings
) -> Theme:
    theme = Theme(
        id="th:" + digest([date, lead.topic, lead.title])[:16],
        topic=lead.topic,
        title=lead.title,
        thesis=rating.thesis,
        status="failed",
        reason=f"Not rated: {rating.failure}." if rating.failure else f"Not audited: {attack.failure}.",
        total=0,
        searches=searches_made(lead.searches),
        ended=lead.ended,
    )
    if rating.failure or attack.failure:
        return theme
    documents = documents_of(lead.searches, date)
    quotes: dict[Axis, list[Quote]] = {axis: [] for axis in Axis}
    for number, cited in enumerate(rating.quotes):
        quote = check_quote(cited, documents)
        if quote.verdict == "standing" and number in attack.strikes:
            quote = quote.model_copy(update={"verdict": "struck", "reason": attack.strikes[number]})
        quotes[cited.axis].append(quote)
    vehicles, unlisted = listings.vehicles(rating.vehicles, documents)
    axes = tuple(_axis_score(axis, rating.levels.get(axis), quotes[axis], bool(vehicles)) for axis in Axis)
    total = sum(one.score or 0 for one in axes)
    scored = theme.model_copy(
        update={"axes": axes, "total": total, "vehicles": vehicles, "unlisted": unlisted}
    )
    return _promoted(scored, limits)


def _axis_score(axis: Axis, level: int | None, quotes: Sequence[Quote], listed: bool) -> AxisScore:
    standing = [quote for quote in quotes if quote.verdict == "standing"]
    counted, reason = level, ""
    if level is None or not standing:
        counted, reason = None, "No quote stands for it."
    elif axis is Axis.VEHICLE and level and not listed:
        counted, reason = 0, "No vehicle resolves to a listed instrument."
    elif level >= NEEDS_TWO_SOURCES and not from_two_sources(standing):
        counted, reason = _ONE_SOURCE_CAP, f"Level {level} needs quotes from two sources."
    return AxisScore(axis=axis, level=level, score=counted, reason=reason, quotes=tuple(quotes))


def _promoted(theme: Theme, limits: ThemeSettings) -> Theme:
    """An axis with no score passes no threshold, not even one of zero."""
    short = [one for one in theme.axes if one.score is None or one.score < limits.confirm_axis]
    named = ", ".join(f"{one.axis.label} ({'unscored' if one.score is None else one.score})" for one in short)
    blocked = (
        f"Blocked by {named}." if short else f"A total of {theme.total} is under {limits.confirm_total}."
    )
    vehicle = theme.score(Axis.VEHICLE)
    status: Status = "rejected"
    if not theme.vehicles:
        reason = "No vehicle resolves to a listed instrument."
    elif not short and theme.total >= limits.confirm_total:
        status, reason = (
            "confirmed",
            f"Every axis is at {limits.confirm_axis} or more, with {theme.total} in all.",
        )
    elif vehicle is None or vehicle < limits.near_miss_vehicle:
        reason = f"{blocked} A near miss needs a vehicle quality of {limits.near_miss_vehicle}."
    elif theme.total < limits.near_miss_total:
        reason = f"{blocked} A near miss needs {limits.near_miss_total} in all."
    else:
        status, reason = "near_miss", blocked
    blocked_by = tuple(one.axis for one in short)
    return theme.model_copy(update={"status": status, "reason": reason, "blocked_by": blocked_by})


def best_first(themes: Iterable[Theme]) -> list[Theme]:
    return sorted(
        themes, key=lambda theme: (_ORDER.index(theme.status), -theme.total, theme.title, theme.topic)
    )
