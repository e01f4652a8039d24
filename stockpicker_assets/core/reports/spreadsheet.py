"""CSV that a spreadsheet opens as text and numbers, never as formulas."""

import pandas as pd

_FORMULA_START = r"^(?=[\t\r]|\s*[=+\-@＝＋－＠])"


def to_csv(frame: pd.DataFrame, bom: bool = False) -> bytes:
    """Text that could start a formula gets an apostrophe first. Excel needs `bom` to read ₹."""
    safe = frame.copy(deep=False)
    for name in frame.select_dtypes(include=["str", "object", "category"]):
        text = frame[name].astype("str").astype(object)
        safe[name] = text.str.replace(_FORMULA_START, "'", regex=True) if text.notna().any() else text
    # With both characters in the line ending, a lone carriage return in a cell is quoted too.
    return safe.to_csv(index=False, lineterminator="\r\n").encode("utf-8-sig" if bom else "utf-8")
