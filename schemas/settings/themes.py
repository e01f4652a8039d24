"""What the theme screener reads, and when it promotes a theme."""

import re
from typing import Annotated, Literal, Self

from pydantic import Field, StringConstraints, field_validator, model_validator

from schemas.record import Record

SourceName = Literal["arxiv", "ssrn", "searxng", "brave"]
Topic = Annotated[str, StringConstraints(strip_whitespace=True, min_length=3, max_length=80)]

THRESHOLDS = ("confirm_axis", "confirm_total", "near_miss_vehicle", "near_miss_total")
"""The settings that a replay may move. The others shape what was searched for and read."""
_DOMAIN = re.compile(r"(?:[a-z0-9-]{1,63}\.){1,5}[a-z]{2,24}")


class ThemeSettings(Record):
    topics: tuple[Topic, ...] = Field(
        ("power grid equipment", "data centre cooling", "battery materials", "water treatment"),
        min_length=1,
        max_length=20,
        description="The fields to search for opportunities.",
    )
    corpus: Literal["auto", "sample", "live"] = Field(
        "auto", description="What is searched. auto: the fictional corpus with the sample market, else live."
    )
    sources: tuple[SourceName, ...] = Field(
        ("arxiv", "ssrn", "searxng"), min_length=1, description="Any of arxiv, ssrn, searxng and brave."
    )
    web_domains: tuple[str, ...] = Field(
        (
            "reuters.com",
            "bloomberg.com",
            "ft.com",
            "iea.org",
            "pib.gov.in",
            "business-standard.com",
            "livemint.com",
            "economictimes.indiatimes.com",
            "thehindubusinessline.com",
            "moneycontrol.com",
        ),
        min_length=1,
        max_length=200,
        description="A web result from any other site is dropped.",
    )
    opportunities: int = Field(2, ge=1, le=5, description="The most opportunities taken from one topic.")
    rounds: int = Field(3, ge=2, le=6, description="Turns of searching. The first scouts the whole topic.")
    searches: int = Field(12, ge=2, le=12, description="Searches for one opportunity, scouting included.")
    seconds: float = Field(90, gt=0, le=90, description="Time spent searching for one opportunity.")
    search_seconds: float = Field(20, gt=0, le=90, description="The longest that one search may take.")
    max_age_days: int = Field(730, ge=1, le=7300, description="An older result is dropped.")
    confirm_axis: int = Field(7, ge=0, le=10, description="A confirmed theme has this on every axis.")
    confirm_total: int = Field(35, ge=0, le=50, description="A confirmed theme has this in all.")
    near_miss_vehicle: int = Field(5, ge=0, le=10, description="A near miss has this vehicle quality.")
    near_miss_total: int = Field(30, ge=0, le=50, description="A near miss has this in all.")
    repeat_days: int = Field(90, ge=0, le=3650, description="A theme is not alerted again for this long.")
    holdings: str | None = Field(None, description="A holdings file's absolute path, for exit signals.")

    @field_validator("topics", "sources")
    @classmethod
    def _each_once(cls, values: tuple[str, ...]) -> tuple[str, ...]:
        distinct: dict[str, str] = {}
        for value in values:
            distinct.setdefault(value.casefold(), " ".join(value.split()))
        return tuple(distinct.values())

    @field_validator("web_domains")
    @classmethod
    def _are_domains(cls, values: tuple[str, ...]) -> tuple[str, ...]:
        domains = tuple(value.strip().lower().removeprefix("www.") for value in values)
        if not all(map(_DOMAIN.fullmatch, domains)):
            raise ValueError("give bare domains such as reuters.com, with no https:// and no path")
        return domains

    @model_validator(mode="after")
    def _a_search_for_each_round(self) -> Self:
        if self.searches < self.rounds:
            raise ValueError("themes.searches must be at least themes.rounds")
        return self
