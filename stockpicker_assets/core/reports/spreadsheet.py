"""CSV that a spreadsheet opens as text and numbers, never as formulas."""

import re
from typing import Any

import pandas as pd

_FORMULA_START = re.compile(r"[\t\r]|\s*[=+\-@＝＋－＠]")


def to_csv(frame: pd.DataFrame, bom: bool = False) -> bytes:
    """Text that could start a formula gets an apostrophe first. Excel needs `bom` to read ₹."""
    safe = frame.rename(columns=_defused)
    for position, dtype in enumerate(frame.dtypes):
        if dtype.kind == "O":
            safe.isetitem(position, frame.iloc[:, position].map(_defused, na_action="ignore"))
    # With both characters in the line ending, a lone carriage return in a cell is quoted too.
    return safe.to_csv(index=False, lineterminator="\r\n").encode("utf-8-sig" if bom else "utf-8")


def _defused(cell: Any) -> Any:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA_START.match(cell) else cell
