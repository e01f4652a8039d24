"""A plan as the `spend_plan` table, and back."""

from typing import Any

import orjson
import pandas as pd

from schemas.errors import IntegrityError
from schemas.hashing import canonical_json
from schemas.plan import PlanLine, SpendPlan
from schemas.tables.plan import SPEND_PLAN
from schemas.tables.table import plain_rows

_OWN_COLUMNS = set(PlanLine.model_fields) - {"symbols", "model"}


def to_table(plan: SpendPlan) -> pd.DataFrame:
    spares = {
        "purpose": "spare",
        "tickets": plan.spare_tickets,
        "max_input_tokens": 0,
        "max_output_tokens": 0,
        "cached": False,
        "worst_usd": plan.spare_usd,
        "expected_usd": 0.0,
        "terms": canonical_json(plan.model_dump(mode="json", exclude={"lines"})).decode(),
    }
    rows = [*map(_row, plan.lines), spares]
    return SPEND_PLAN.frame({"line": n, "plan_hash": plan.hash} | row for n, row in enumerate(rows, start=1))


def from_table(frame: pd.DataFrame) -> SpendPlan:
    *rows, spares = plain_rows(frame.sort_values("line"))
    stored = orjson.loads(spares["terms"]) | {"lines": [_line(row) for row in rows]}
    plan = SpendPlan.from_stored(canonical_json(stored), "The spend plan")
    if plan.hash != spares["plan_hash"]:
        raise IntegrityError("The stored spend plan no longer matches its hash. Make a new plan.")
    return plan


def _row(line: PlanLine) -> dict[str, Any]:
    return line.model_dump(include=_OWN_COLUMNS) | {
        "tickets": 1,
        "symbols": canonical_json(line.symbols).decode(),
        "provider": line.model.provider,
        "model": line.model.name,
        "effort": line.model.effort,
    }


def _line(row: dict[Any, Any]) -> dict[str, Any]:
    return {name: row[name] for name in _OWN_COLUMNS} | {
        "symbols": orjson.loads(row["symbols"]),
        "model": {"provider": row["provider"], "name": row["model"], "effort": row["effort"]},
    }
