"""Tables of the theme screener. Each has a row for every opportunity, unless it says otherwise."""

from dataclasses import replace

from schemas.tables.market import EVIDENCE_INDEX
from schemas.tables.plan import SPEND_PLAN
from schemas.tables.table import Field, Table
from schemas.themes import Axis

_ABOUT = (
    Field("topic", "text", "The topic from the settings."),
    Field("title", "text", "The opportunity."),
)
_RECORD = Field("record", "json", "The whole record.")

THEME_PLAN = replace(SPEND_PLAN, name="theme_plan")

THEME_LISTINGS = Table(
    "theme_listings",
    "A row for each listed company that a vehicle may resolve to.",
    (Field("symbol", "text", "The exchange's ticker."), Field("name", "text", "The company's name.")),
    key=("symbol",),
)

THEME_LEADS = Table(
    "theme_leads",
    "Each opportunity with its searches and their frozen results.",
    (
        *_ABOUT,
        Field("searches", "int", "Searches made for it, the topic's scouting included.", low=0, high=12),
        Field("ended", "text", "Why research stopped early, or empty."),
        _RECORD,
    ),
)

THEME_EVIDENCE = replace(
    EVIDENCE_INDEX, name="theme_evidence", description="A row for each document that a quote can cite."
)

THEME_RATINGS = Table(
    "theme_ratings",
    "The levels, quotes and vehicles that the model gave, before any check.",
    (*_ABOUT, Field("failure", "text", "Why there is no rating.", nullable=True), _RECORD),
)

THEME_ATTACKS = Table(
    "theme_attacks",
    "The quotes that the attack-only call struck.",
    (*_ABOUT, Field("failure", "text", "Why the quotes were not examined.", nullable=True), _RECORD),
)

THEME_SCORES = Table(
    "theme_scores",
    "The checked score on each axis, and what it earns.",
    (
        *_ABOUT,
        *(
            Field(axis.value, "float", f"Its {axis.label}. Null if no quote stands.", True, low=0, high=10)
            for axis in Axis
        ),
        Field("total", "int", "The sum of the scored axes.", low=0, high=50),
        Field("status", "text", "What it earns.", choices=("confirmed", "near_miss", "rejected", "failed")),
        Field("reason", "text", "Why."),
        _RECORD,
    ),
)

THEME_ALERTS = Table(
    "theme_alerts",
    "A row for each promoted theme, best first: whether it is new, or what it repeats.",
    (
        *_ABOUT,
        Field("status", "text", "What it earned.", choices=("confirmed", "near_miss")),
        Field("novelty", "text", "new, repeat, supersedes, merged or undecided. Only a new one is alerted."),
        Field("related", "text", "The theme that it repeats, supersedes or was merged into.", nullable=True),
        _RECORD,
    ),
)
