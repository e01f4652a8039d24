"""One spend plan for a range of dates."""

import datetime as dt
from typing import Any, Literal

from schemas.hashing import digest
from schemas.record import Record


class PlannedDate(Record):
    date: dt.date
    plan: str
    """The hash of that date's own spend plan."""
    total_usd: float
    expected_usd: float
    run_id: str


class RangePlan(Record):
    """Its hash covers each date's plan, so approving it approves exactly those."""

    format: Literal[1] = 1
    dates: tuple[PlannedDate, ...]

    @property
    def hash(self) -> str:
        return digest([[planned.date, planned.plan] for planned in self.dates])

    @property
    def total_usd(self) -> float:
        return round(sum(planned.total_usd for planned in self.dates), 6)

    @property
    def expected_usd(self) -> float:
        return round(sum(planned.expected_usd for planned in self.dates), 6)

    def summary(self) -> dict[str, Any]:
        totals = {"hash": self.hash, "total_usd": self.total_usd, "expected_usd": self.expected_usd}
        return totals | self.model_dump(mode="json")
