"""A run's tables, for export and for SQL."""

import datetime as dt
import difflib

import orjson
import pandas as pd

from resources.home import Home
from resources.stores.runs import Run
from schemas.errors import InputError
from schemas.tables.market import FROZEN
from schemas.tables.table import plain_rows

FORMATS = ("csv", "json", "parquet")


def run_with(home: Home, asset: str, run_id: str | None, date: dt.date | None) -> Run:
    """The run that a user means. A full run comes before research, themes and backtests."""
    if run_id is None and not any(home.runs.having(asset, date)):
        for run in home.runs.having(asset, date, kind=None):
            return run
        known = sorted({name for run in home.runs.all() for name in run.assets()})
        if known and asset not in known:
            near = difflib.get_close_matches(asset, known, 1)
            hint = f"Did you mean {near[0]}?" if near else f"Choose from: {', '.join(known)}."
            raise InputError(f"No run has a table named {asset!r}. {hint}")
    return home.runs.select(asset, run_id, date)


def checked_table(run: Run, asset: str) -> pd.DataFrame:
    """A run's table. If the run has a snapshot, that must still match its hashes."""
    if run.has("snapshot"):
        snapshot = run.snapshot
        if asset in (table.name for table in FROZEN) and run.has(asset):
            return snapshot.table(asset)
    return run.table(asset)


def encode_table(frame: pd.DataFrame, format: str) -> bytes:
    if format == "parquet":
        return frame.to_parquet(index=False)
    frame = frame.assign(
        **{name: _as_text(frame[name]) for name in frame.select_dtypes(["datetime", "datetimetz"])}
    )
    if format == "csv":
        from stockpicker_assets.core.reports.spreadsheet import to_csv

        return to_csv(frame)
    # pandas' own JSON writer rounds, and an export must give back the stored numbers.
    rows = plain_rows(frame)
    options = orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_APPEND_NEWLINE
    return orjson.dumps(rows, default=_plain, option=options)


def _as_text(times: pd.Series) -> pd.Series:
    is_date = times.dt.tz is None and (times.dropna() == times.dropna().dt.normalize()).all()
    return times.dt.strftime("%Y-%m-%d" if is_date else "%Y-%m-%dT%H:%M:%S%z")


def _plain(value: object) -> object:
    return value.tolist() if hasattr(value, "tolist") else str(value)
