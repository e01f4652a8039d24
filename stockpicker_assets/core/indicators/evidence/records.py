"""One evidence record: its identity, and the raw rows behind it."""

import datetime as dt
from typing import Any

import numpy as np
import orjson
import pandas as pd

from schemas.hashing import canonical_json, sha256
from stockpicker_assets.core.market.arrays import starts_of_runs

Source = dict[str, Any]
"""`raw_id`, `raw_path`, and `rows` as inclusive `[first, last]` runs."""


def evidence_id(kind: str, symbol: str, date: dt.date, values: dict[str, Any] | orjson.Fragment) -> str:
    """The same figures have the same ID, wherever in a file they stood."""
    return "ev:" + sha256(canonical_json([kind, symbol, date, values]))[:16]


def record(
    symbol: str, kind: str, date: dt.date, values: dict[str, Any], sources: list[Source]
) -> dict[str, str]:
    """One row of the evidence index."""
    written = canonical_json(values)
    return {
        "evidence_id": evidence_id(kind, symbol, date, orjson.Fragment(written)),
        "symbol": symbol,
        "kind": kind,
        "values": written.decode(),
        "sources": canonical_json(sources).decode(),
    }


def sources_of(table: pd.DataFrame) -> list[Source]:
    """The raw rows behind all rows of a table."""
    found = sources_by(table, np.zeros(len(table), int)).get(0, [])
    return [source | {"rows": source["rows"].tolist()} for source in found]


def sources_by(table: pd.DataFrame, groups: np.ndarray) -> dict[int, list[Source]]:
    """The raw rows behind each group of a table's rows, as arrays. Group -1 is left out."""
    ids, paths = (table[name].astype("category").array for name in ("raw_id", "raw_path"))
    keys, rows = [groups, ids.codes, paths.codes], table["raw_row"].to_numpy()
    # Rows mostly lie as they did in their files, so joining neighbours first leaves little to sort.
    starts, ends = _joined(starts_of_runs(*keys) | (rows != np.roll(rows, 1) + 1))
    starts, ends = (each[groups[starts] >= 0] for each in (starts, ends))
    order = np.lexsort([key[starts] for key in (rows, *keys[::-1])])
    group, raw_id, path, first_row = (key[starts[order]] for key in (*keys, rows))
    new_source = starts_of_runs(group, raw_id, path)
    # Offsets keep one source's last row from counting for the next source.
    offset = new_source.cumsum() * (rows.max(initial=0) + 1)
    last_row = np.maximum.accumulate(rows[ends[order]] + offset) - offset
    starts, ends = _joined(new_source | (first_row > np.roll(last_row, 1) + 1))
    runs = np.column_stack([first_row[starts], last_row[ends]])
    bounds = [*np.flatnonzero(new_source[starts]).tolist(), len(starts)]
    id_names, path_names = ids.categories.tolist(), [*paths.categories.tolist(), ""]
    sources: dict[int, list[Source]] = {}
    for at, first, end in zip(np.flatnonzero(new_source).tolist(), bounds, bounds[1:], strict=False):
        source = {"raw_id": id_names[raw_id[at]], "raw_path": path_names[path[at]], "rows": runs[first:end]}
        sources.setdefault(int(group[at]), []).append(source)
    return sources


def _joined(is_first: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The first and the last position of each stretch."""
    starts = np.flatnonzero(is_first)
    return starts, np.append(starts, len(is_first))[1:] - 1
