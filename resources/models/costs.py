"""What a run's model calls took: tokens, money and time, by call and by lane."""

import datetime as dt
from collections.abc import Iterable
from itertools import groupby
from typing import TYPE_CHECKING, Any

from resources.models.records import CallRecords
from schemas.calls import Usage
from schemas.costs import Attempt, CallCost, CallRecord, CostReport, LaneCost
from schemas.errors import InputError

if TYPE_CHECKING:
    from resources.home import Home
    from resources.stores.runs import Run


def cost_report(home: "Home", run_id: str) -> CostReport:
    records = sorted(CallRecords(home, run_id).all(), key=lambda one: (one.lane, one.symbols, one.purpose))
    total, wall = _spending(records), _time_in_flight(_attempts(records))
    return CostReport(
        **total,
        wall_seconds=round(wall, 3),
        speedup=round(total["seconds"] / wall, 2) if wall else None,
        lanes=tuple(_lane(lane, list(group)) for lane, group in groupby(records, lambda one: one.lane)),
        calls=tuple(map(_call, records)),
    )


def latest_with_calls(home: "Home", date: dt.date | None) -> "Run":
    """Of any kind, and finished or not: a run that stopped has a bill too."""
    for run in home.runs.all():
        if date in (None, run.date) and CallRecords(home, run.id).all():
            return run
    raise InputError(
        f"No run{f' for {date}' if date else ''} has called a model yet. Make one with `stockpicker run`."
    )


def _call(record: CallRecord) -> CallCost:
    return CallCost(
        **record.model_dump(exclude={"format", "reply", "attempts"}),
        **_spending([record]),
        failure=record.attempts[-1].failure
        if record.attempts
        else None
        if record.recorded
        else "no ticket left",
    )


def _lane(lane: str, records: list[CallRecord]) -> LaneCost:
    recorded = sum(record.recorded for record in records)
    return LaneCost(lane=lane, calls=len(records), recorded=recorded, **_spending(records))


def _spending(records: Iterable[CallRecord]) -> dict[str, Any]:
    attempts = _attempts(records)
    return {
        "requests": len(attempts),
        "usage": Usage.total(attempt.usage for attempt in attempts),
        "cost_usd": round(sum(attempt.cost_usd for attempt in attempts), 6),
        "seconds": round(sum(attempt.seconds for attempt in attempts), 6),
    }


def _attempts(records: Iterable[CallRecord]) -> list[Attempt]:
    return [attempt for record in records for attempt in record.attempts]


def _time_in_flight(attempts: Iterable[Attempt]) -> float:
    total = covered_to = 0.0
    for attempt in sorted(attempts, key=lambda one: one.started):
        end = attempt.started + attempt.seconds
        total += max(0.0, end - max(attempt.started, covered_to))
        covered_to = max(covered_to, end)
    return total
