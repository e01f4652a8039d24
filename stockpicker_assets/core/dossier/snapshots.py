"""What a page needs to know about a snapshot and one company in it."""

from collections.abc import Mapping
from typing import Any

import orjson
import pandas as pd

from schemas.snapshot import Snapshot


def or_none(value: Any) -> Any:
    """None in place of any of pandas' ways to say null."""
    return None if pd.isna(value) else value


def is_fictional(snapshot: Snapshot) -> bool:
    manifest = snapshot.manifest
    return manifest.source == "sample" or any(note.code == "fictional" for note in manifest.notes)


def rows_of(snapshot: Snapshot, table: str, symbol: str) -> pd.DataFrame:
    frame = snapshot.table(table)
    return frame[frame["symbol"] == symbol]


def company_notes(snapshot: Snapshot, row: Mapping[str, Any]) -> tuple[str, ...]:
    """Cautions about one company's figures. `row` is its indicator row."""
    notes = [note.text for note in snapshot.manifest.notes if note.symbol == row["symbol"]]
    if orjson.loads(row["basis"]).get("accounts") == "standalone":
        notes.append("Its figures come from standalone accounts, which leave out any subsidiaries.")
    if pd.notna(row["pe"]) and row["core_pe"] != row["pe"] and row["other_income_share_pct"] > 0:
        without = f"it is {row['core_pe']:.1f}" if pd.notna(row["core_pe"]) else "there is no profit"
        notes.append(
            f"Other income is {row['other_income_share_pct']:.0f}% of pre-tax profit, "
            f"which flatters the P/E of {row['pe']:.1f}. Without that income {without}."
        )
    return tuple(dict.fromkeys(notes))
