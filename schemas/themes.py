"""Themes: what was searched for, what was found, and what the rubric made of it."""

import datetime as dt
from enum import StrEnum
from typing import Literal, Protocol

from pydantic import Field

from schemas.record import Record
from schemas.runs import Note

RESULT = "themes.json"
"""The run document that holds a `ThemeResult`."""
EVIDENCE_KIND = "search_result"


class Axis(StrEnum):
    DEMAND = "demand_certainty"
    SUPPLY = "supply_elasticity"
    CROWDING = "crowding"
    VEHICLE = "vehicle_quality"
    TIME = "time_to_resolution"

    @property
    def label(self) -> str:
        return self.value.replace("_", " ")


Status = Literal["confirmed", "near_miss", "rejected", "failed"]
Novelty = Literal["new", "repeat", "supersedes", "merged", "undecided"]


class Document(Record):
    """One search result, as frozen. `row` is its place in the list at `path` of the raw reply."""

    title: str
    text: str
    url: str
    published: dt.date | None = None
    publisher: str = ""
    """The site, or for a paper its title: two documents with one publisher count as one source."""
    path: str = ""
    row: int = 0


class Query(Record):
    source: str
    words: str


class Found(Record):
    """What came of one query. Only an `answered` or a `failed` one used up a search."""

    status: Literal["answered", "failed", "skipped"]
    problem: str = ""
    raw_id: str | None = None
    documents: tuple[Document, ...] = ()


class Searcher(Protocol):
    """The one interface behind which every search source sits. It is open while no model is live."""

    def search(self, query: Query, within: float) -> tuple[Found, float]:
        """What was found in at most `within` seconds, and the seconds that it took."""


class Search(Record):
    round: int
    query: Query
    found: Found


class Lead(Record):
    """An opportunity with its research. Those of one topic share the searches of the first round."""

    topic: str
    title: str
    searches: tuple[Search, ...] = ()
    ended: str = ""
    """Why research stopped early, if it did."""


class Cited(Record):
    axis: Axis
    evidence_id: str
    text: str


class Named(Record):
    name: str
    ticker: str = ""


class Rating(Record):
    """What the model made of one opportunity, before any check."""

    failure: str | None = None
    thesis: str = ""
    quotes: tuple[Cited, ...] = ()
    vehicles: tuple[Named, ...] = ()
    levels: dict[Axis, int] = Field(default_factory=dict)


class Attack(Record):
    """The quotes that the second call struck, by their place in the rating, each with its reason."""

    failure: str | None = None
    strikes: dict[int, str] = Field(default_factory=dict)


class Quote(Record):
    evidence_id: str
    text: str
    verdict: Literal["standing", "not_in_source", "not_evidence", "struck"]
    reason: str = ""
    title: str = ""
    url: str = ""
    publisher: str = ""


class AxisScore(Record):
    axis: Axis
    level: int | None
    """What the model picked."""
    score: int | None
    """What counts. None when no quote stands, which is not a zero."""
    reason: str = ""
    """Why the score is not the level."""
    quotes: tuple[Quote, ...] = ()


class Vehicle(Record):
    symbol: str
    name: str
    evidence: tuple[str, ...] = ()
    """The documents that name it."""
    research: str
    """The command that researches it."""


class Theme(Record):
    id: str
    """`th:` and 16 hex digits."""
    topic: str
    title: str
    thesis: str = ""
    """In the model's words. Only the quotes are checked."""
    status: Status
    reason: str
    total: int
    blocked_by: tuple[Axis, ...] = ()
    axes: tuple[AxisScore, ...] = ()
    vehicles: tuple[Vehicle, ...] = ()
    unlisted: tuple[str, ...] = ()
    """Vehicles that the model named and no listed instrument matched."""
    searches: int = 0
    ended: str = ""
    novelty: Novelty | None = None
    """Set on a confirmed theme or a near miss. Only a `new` one is alerted."""
    related: str | None = None
    """The title of the theme that it repeats, supersedes or was merged into."""
    alerted_on: dt.date | None = None
    """When it, or the theme that it repeats or supersedes, was alerted."""

    def score(self, axis: Axis) -> int | None:
        return next((one.score for one in self.axes if one.axis is axis), None)

    @property
    def symbols(self) -> frozenset[str]:
        return frozenset(vehicle.symbol for vehicle in self.vehicles)

    @property
    def promoted(self) -> bool:
        return self.status in ("confirmed", "near_miss")


class ExitSignal(Record):
    """A theme that the user holds has gone from uncrowded to consensus."""

    title: str
    symbols: tuple[str, ...]
    crowding_before: int
    crowding_now: int
    uncrowded_on: dt.date
    text: str


class ThemeResult(Record):
    format: Literal[1] = 1
    run_id: str
    date: dt.date
    fictional: bool
    plan: str
    model: str
    alerts: tuple[Theme, ...]
    """The themes that are new."""
    exit_signals: tuple[ExitSignal, ...]
    themes: tuple[Theme, ...]
    """Every opportunity, best first."""
    notes: tuple[Note, ...] = ()
