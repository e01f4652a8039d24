"""Scoring a run's frozen inputs, under its own thresholds or under others."""

import datetime as dt
from collections.abc import Callable, Sequence

import pandas as pd

from schemas.record import Record
from schemas.settings.themes import ThemeSettings
from schemas.themes import Attack, Lead, Rating, Status, Theme
from stockpicker_assets.core.themes.scoring import best_first, score
from stockpicker_assets.core.themes.tables import records
from stockpicker_assets.core.themes.vehicles import Listings


class Change(Record):
    title: str
    topic: str
    total: int
    before: Status
    after: Status
    reason: str


def score_frozen(table: Callable[[str], pd.DataFrame], date: dt.date, limits: ThemeSettings) -> list[Theme]:
    """`table` gives a run's pinned tables by name. Every quote is checked again against the frozen text."""
    companies = table("theme_listings")
    listings = Listings(dict(zip(companies["symbol"], companies["name"], strict=True)))
    inputs = zip(
        records(Lead, table("theme_leads")),
        records(Rating, table("theme_ratings")),
        records(Attack, table("theme_attacks")),
        strict=True,
    )
    return best_first(score(lead, rating, attack, listings, date, limits) for lead, rating, attack in inputs)


def changes(before: Sequence[Theme], after: Sequence[Theme]) -> list[Change]:
    was = {theme.id: theme.status for theme in before}
    return [
        Change(title=t.title, topic=t.topic, total=t.total, before=was[t.id], after=t.status, reason=t.reason)
        for t in after
        if t.status != was[t.id]
    ]
