"""The tables of a plain request that a model reads."""

from dataclasses import replace

from schemas.tables.plan import SPEND_PLAN
from schemas.tables.table import Field, Table

ASK_PLAN = replace(SPEND_PLAN, name="ask_plan", description="The one model call that reads a plain request.")

ASK_FILTERS = Table(
    "ask_filters",
    "What a model made of a plain request.",
    (
        Field("request", "text", "The user's words."),
        Field("filters", "json", "The typed filters. Null if the reply was unusable.", nullable=True),
        Field("failure", "text", "Why the reply was unusable.", nullable=True),
    ),
)
