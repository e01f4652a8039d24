"""A hearing as a table, and back."""

import json
from collections.abc import Iterator
from itertools import groupby
from typing import Any

import pandas as pd
from pydantic import JsonValue, ValidationError

from schemas.claims import Answer, CheckedClaim, Claim, Hearing
from schemas.tables.claims import AUDITED_CLAIMS
from schemas.tables.table import Table, plain_rows
from stockpicker_assets.core.claims.check import falsifier_of

_ANSWER_FIELDS = {"symbols", "evidence", "calls"}
_VERDICT_FIELDS = ("id", "symbol", "verdict", "reason", "text", "test")
_AUDIT_FIELDS = ("target", "struck_by", "disputed_by")


def to_table(hearing: Hearing, table: Table = AUDITED_CLAIMS) -> pd.DataFrame:
    """One row for each claim, and one for each answer without any, so that a failure shows."""
    verdicts = iter(hearing.claims)
    return table.frame(
        row for number, answer in enumerate(hearing.answers) for row in _rows(number, answer, verdicts)
    )


def from_table(frame: pd.DataFrame) -> Hearing:
    rows = plain_rows(frame)
    answers = [_answer(list(group)) for _, group in groupby(rows, key=lambda row: row["answer"])]
    claims = [_checked(row) for row in rows if row.get("verdict") is not None]
    return Hearing(answers=tuple(answers), claims=tuple(claims))


def _rows(number: int, answer: Answer, verdicts: Iterator[CheckedClaim]) -> list[dict[str, Any]]:
    shared = {
        "answer": number,
        "symbol": ",".join(answer.symbols),
        "author": answer.lane,
        "status": answer.status,
        "failure": answer.failure,
        "standing": False,
    }
    rows = [shared | _item_cells(item) | _verdict_cells(next(verdicts, None)) for item in answer.items]
    rows = rows or [shared]
    rows[0]["answer_detail"] = answer.model_dump_json(include=_ANSWER_FIELDS)
    return rows


def _item_cells(item: JsonValue) -> dict[str, Any]:
    cells: dict[str, Any] = {"item": json.dumps(item, sort_keys=True)}
    if claim := _claim(item):
        cells |= claim.model_dump(mode="json") | {"evidence": json.dumps(claim.evidence)}
        cells["falsifier"] = falsifier_of(claim.fact) or None
    return cells


def _verdict_cells(checked: CheckedClaim | None) -> dict[str, Any]:
    if checked is None:
        return {}
    return checked.model_dump(mode="json", include={*_VERDICT_FIELDS, *_AUDIT_FIELDS}) | {
        "values": json.dumps(checked.values),
        "groups": json.dumps(checked.groups),
        "standing": checked.standing,
        "statement": checked.text or None,
        **({"evidence": json.dumps(checked.evidence)} if checked.evidence else {}),
    }


def _claim(item: JsonValue) -> Claim | None:
    if not isinstance(item, dict):
        return None
    try:
        return Claim.model_validate(item)
    except ValidationError:
        return None


def _answer(rows: list[dict[str, Any]]) -> Answer:
    first = rows[0]
    return Answer(
        lane=first["author"],
        status=first["status"],
        failure=first["failure"],
        items=tuple(json.loads(row["item"]) for row in rows if row["item"] is not None),
        **json.loads(first["answer_detail"]),
    )


def _checked(row: dict[str, Any]) -> CheckedClaim:
    """A row from before claims had facts has no `fact`, and its text is the model's."""
    formed = row["lane"] is not None
    return CheckedClaim(
        claim=_claim(json.loads(row["item"])) if formed else None,
        falsifier=row["falsifier"] or "",
        evidence=json.loads(row["evidence"] or "[]"),
        unchecked=formed and row.get("fact") is None,
        values=json.loads(row["values"]),
        groups=json.loads(row["groups"]),
        **{name: row.get(name) for name in (*_VERDICT_FIELDS, *_AUDIT_FIELDS)},
    )
