"""A data folder, read as source tables. A process reads an unchanged file once."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, reduce
from pathlib import Path

import numpy as np
import pandas as pd

from resources.sources.files.imported import OUTPUT, current
from resources.sources.files.layouts import LAYOUTS, RATIOS, SYMBOL
from resources.tabular.columns import header_key
from resources.tabular.file import File, is_clutter
from resources.tabular.reader import find_tables, join, read_file
from schemas.errors import InputError
from schemas.runs import Note
from schemas.settings.files import FileSettings
from schemas.sources import Noted
from schemas.tables import source
from schemas.tables.provenance import PROVENANCE
from schemas.tables.table import Field, Table

SUFFIXES = (".csv", ".tsv", ".txt", ".parquet", ".pq", ".xlsx", ".xlsm", ".xls", ".ods", ".zip", ".gz")
_PLACE = [field.name for field in PROVENANCE]
_LIST = Table("universe", "", (*source.SOURCE_UNIVERSE.fields, Field("series", "text", "", nullable=True)))
_SCHEMAS = {
    "universe": _LIST,
    "companies": _LIST,
    "candles": source.SOURCE_CANDLES,
    "statements": source.SOURCE_FUNDAMENTALS,
    "key_ratios": source.SOURCE_FUNDAMENTALS,
    "news": source.SOURCE_NEWS,
    "announcements": source.SOURCE_ANNOUNCEMENTS,
    "surveillance": source.SOURCE_SURVEILLANCE,
    "corporate_actions": source.SOURCE_ACTIONS,
    "symbol_changes": source.SOURCE_SYMBOL_CHANGES,
    "universe_history": source.SOURCE_UNIVERSE_HISTORY,
    "indices": source.SOURCE_INDICES,
    "macro": source.SOURCE_MACRO,
    "holidays": Table("holidays", "", (Field("date", "date", "A weekday without trading."),)),
}
Stamp = tuple[Path, int, int, int]
"""A file's path, size and times of change, which tell when it must be read again."""


@dataclass(frozen=True)
class Loaded(Noted):
    files: tuple[File, ...] = ()
    """The files that gave rows."""


class DataFolder:
    def __init__(self, path: Path, settings: FileSettings) -> None:
        if not path.is_dir():
            problem = (
                f"{path} is a file, not a data folder" if path.exists() else f"There is no folder {path}"
            )
            raise InputError(f"{problem}. Check --data, or make a folder with `stockpicker import`.")
        self.path = path
        self.settings = settings

    def universe(self) -> Loaded:
        self.require("universe")
        return _listed("universe", self._stamps("universe"), self.settings)

    def companies(self) -> Loaded:
        """Names, ISINs and the like of companies outside the universe."""
        return _listed("companies", self._stamps("companies"), self.settings)

    def candles(self, symbols: Iterable[str] | None = None) -> Loaded:
        return self._table("candles", symbols)

    def corporate_actions(self, symbols: Iterable[str] | None = None) -> Loaded:
        return self._table("corporate_actions", symbols)

    def fundamentals(self, symbols: Iterable[str] | None = None) -> Loaded:
        only = None if symbols is None else frozenset(symbols)
        stamps = tuple(map(self._stamps, ("statements", "key_ratios", "surveillance")))
        return _fundamentals(stamps, self.settings, only)

    def news(self, symbols: Iterable[str] | None = None) -> Loaded:
        return self._table("news", symbols)

    def announcements(self, symbols: Iterable[str] | None = None) -> Loaded:
        return self._table("announcements", symbols)

    def indices(self) -> Loaded:
        return self._table("indices")

    def macro(self) -> Loaded:
        return self._table("macro")

    def symbol_changes(self) -> Loaded:
        return self._table("symbol_changes")

    def universe_history(self) -> Loaded:
        return self._table("universe_history")

    def holidays(self) -> Loaded:
        return self._table("holidays")

    def priced(self) -> Loaded:
        """The first candle of each symbol, with its place."""
        return _priced(self._stamps("candles"), self.settings)

    def priced_symbols(self) -> frozenset[str]:
        return frozenset(self.priced().table["symbol"])

    def has(self, table: str) -> bool:
        return bool(self.paths(table))

    def paths(self, table: str) -> list[Path]:
        """`candles.csv`, `Candles.xlsx` and every file under `candles/` are all the candles table."""
        try:
            named = [
                path
                for path in self.path.iterdir()
                if header_key(path.name.split(".")[0]) == header_key(table)
            ]
            paths = [each for path in named for each in (path.rglob("*") if path.is_dir() else [path])]
        except OSError as error:
            raise InputError(f"{self.path} cannot be read: {error.strerror}. Check --data.") from None
        imported = current(self.path, f"{table}/{OUTPUT}")
        return sorted(
            path
            for path in paths
            if path != self.path / table / OUTPUT
            and path.suffix.lower() in SUFFIXES
            and path.is_file()
            and not is_clutter(path.relative_to(self.path))
        ) + ([imported] if imported else [])

    def require(self, *tables: str) -> None:
        for table in tables:
            if not self.has(table):
                raise InputError(
                    f"{self.path} has no {table} table ({table}.csv, {table}.parquet or a folder {table}/). "
                    "Check --data, or turn downloads into a data folder with `stockpicker import`."
                )

    def check_columns(self) -> None:
        for table, columns in LAYOUTS.items():
            for stamp in self._stamps(table)[:1]:
                next(find_tables(_file(stamp), columns))

    def _table(self, table: str, symbols: Iterable[str] | None = None) -> Loaded:
        return _load(
            table, self._stamps(table), self.settings, None if symbols is None else frozenset(symbols)
        )

    def _stamps(self, table: str) -> tuple[Stamp, ...]:
        states = ((path, path.stat()) for path in self.paths(table))
        return tuple((path, state.st_size, state.st_mtime_ns, state.st_ctime_ns) for path, state in states)


def read_source_table(
    table: str, files: Sequence[File], settings: FileSettings, only: frozenset[str] | None = None
) -> Loaded:
    schema = _SCHEMAS[table]
    if not files:
        return Loaded(schema.frame())
    readings = [read_file(file, LAYOUTS[table], settings, only) for file in files]
    whole = join([reading for reading in readings if reading.table.num_rows] or readings)
    frame = whole.table.to_pandas(split_blocks=True, use_threads=False)
    frame = _one_ratio_a_row(frame) if table == "key_ratios" else frame
    notes = [
        Note(code="unreadable_cells", text=f"{problem}. It counts as missing.") for problem in whole.problems
    ]
    keys = [field.name for field in schema.fields if not field.nullable and field.name not in _PLACE]
    if any(frame[key].hasnans for key in keys):
        lacking = frame[keys].isna()
        text = (
            f"Rows of {table} set aside for having no {' or '.join(lacking.columns[lacking.any()])}: "
            f"{lacking.any(axis=1).sum():,}. The first is row "
            f"{frame['raw_row'][lacking.any(axis=1)].iloc[0]} of its file."
        )
        notes.append(Note(code="rows_set_aside", text=text))
        frame = frame[~lacking.any(axis=1)]
    used = tuple(file for file, reading in zip(files, readings, strict=True) if reading.table.num_rows)
    return Loaded(schema.conform(frame), tuple(notes), used)


def company_list(listed: Loaded, settings: FileSettings) -> Loaded:
    """One row for each company share in a list."""
    frame, notes = listed.table, listed.notes
    frame = frame[~frame["symbol"].str.startswith("NIFTY ")]  # A market watch begins with its index.
    other = frame["series"].notna() & ~frame["series"].isin([name.lower() for name in settings.series])
    other &= ~frame["symbol"].str.startswith("DUMMY")  # Placeholders are reported as such, later.
    if left_out := sorted(set(frame["symbol"][other]) - set(frame["symbol"][~other])):
        text = (
            f"Left out, since their series is not in files.series ({', '.join(settings.series)}): "
            f"{', '.join(left_out[:20])}{f' and {len(left_out) - 20} more' if len(left_out) > 20 else ''}."
        )
        notes += (Note(code="other_series", text=text),)
    frame = frame[~other].drop_duplicates("symbol")
    for row in frame[frame["kind"].notna() & ~frame["kind"].isin(source.KINDS)].itertuples():
        raise InputError(
            f"The universe gives {row.symbol} the kind {row.kind!r}, in row {row.raw_row}. "
            f"Write one of {', '.join(source.KINDS)}, or leave it empty."
        )
    return replace(listed, table=source.SOURCE_UNIVERSE.conform(frame), notes=notes)


def _one_ratio_a_row(frame: pd.DataFrame) -> pd.DataFrame:
    values = frame[list(RATIOS)].to_numpy(float)
    items, rows = np.nonzero(~np.isnan(values.T))
    units = [
        None if name in ("price", "market_cap_cr") else "pct" if name.endswith("_pct") else "times"
        for name in RATIOS
    ]
    long = frame[["symbol", "as_of", *_PLACE]].take(rows)
    return long.assign(
        statement="key_ratios",
        freq="D",
        item=pd.Categorical(list(RATIOS)).take(items),
        value=values[rows, items],
        unit=pd.Categorical(units).take(items),
        period_end=long["as_of"],
        fetched=long["as_of"],
    )


def _as_figures(lists: Loaded, only: frozenset[str] | None) -> Loaded:
    """For each day of a surveillance list, 1 for a company that is under a measure and 0 for one that is not.

    Measures can come in lists of different days, so each one's stands until its next, for up to a month.
    """
    rows = lists.table.astype({"symbol": "str", "measure": "str"}).fillna({"measure": ""})
    issued = rows[["measure", "date"]].drop_duplicates().sort_values("date")
    days = issued[["date"]].drop_duplicates().merge(issued[["measure"]].drop_duplicates(), how="cross")
    issued = issued.assign(issued=issued["date"])
    standing = pd.merge_asof(days, issued, on="date", by="measure", tolerance=pd.Timedelta(days=30))
    listed = standing.merge(rows.rename(columns={"date": "issued"}), on=["measure", "issued"])
    everyone = pd.DataFrame({"symbol": pd.array(sorted(only or ()), "str")})
    others = listed.drop_duplicates("date").drop(columns="symbol").merge(everyone, how="cross")
    rows = pd.concat([listed.assign(value=1.0), others.assign(value=0.0)]).drop_duplicates(["symbol", "date"])
    rows = rows if only is None else rows[rows["symbol"].isin(only)]
    rows = rows.assign(statement="key_ratios", freq="D", item="under_surveillance", period_end=rows["date"])
    return replace(lists, table=source.SOURCE_FUNDAMENTALS.conform(rows.assign(fetched=rows["date"])))


@lru_cache(maxsize=32)
def _file(stamp: Stamp) -> File:
    return File.read(stamp[0])


@lru_cache(maxsize=12)
def _load(
    table: str, stamps: tuple[Stamp, ...], settings: FileSettings, only: frozenset[str] | None
) -> Loaded:
    return read_source_table(table, [_file(stamp) for stamp in stamps], settings, only)


@lru_cache(maxsize=2)
def _listed(table: str, stamps: tuple[Stamp, ...], settings: FileSettings) -> Loaded:
    return company_list(read_source_table(table, [_file(stamp) for stamp in stamps], settings), settings)


@lru_cache(maxsize=2)
def _fundamentals(
    stamps: tuple[tuple[Stamp, ...], ...], settings: FileSettings, only: frozenset[str] | None
) -> Loaded:
    statements, ratios, lists = ([_file(stamp) for stamp in table] for table in stamps)
    parts = [read_source_table("statements", statements, settings, only)]
    parts.append(read_source_table("key_ratios", ratios, settings, only))
    if lists:
        parts.append(_as_figures(read_source_table("surveillance", lists, settings), only))
    return Loaded(
        reduce(_stacked, (part.table for part in parts)),
        tuple(note for part in parts for note in part.notes),
        tuple(file for part in parts for file in part.files),
    )


def _stacked(first: pd.DataFrame, second: pd.DataFrame) -> pd.DataFrame:
    """Concatenate without turning labels back into text."""
    labels = {
        name: pd.CategoricalDtype(first[name].cat.categories.union(second[name].cat.categories))
        for name in first.select_dtypes("category")
    }
    return pd.concat([first.astype(labels), second.astype(labels)], ignore_index=True)


@lru_cache(maxsize=2)
def _priced(stamps: tuple[Stamp, ...], settings: FileSettings) -> Loaded:
    files = tuple(_file(stamp) for stamp in stamps)
    firsts = [
        read_file(file, [SYMBOL], settings).table.to_pandas().drop_duplicates("symbol") for file in files
    ]
    frame = pd.concat(firsts) if firsts else source.SOURCE_UNIVERSE.frame()
    return Loaded(
        source.SOURCE_UNIVERSE.conform(frame.dropna(subset="symbol").drop_duplicates("symbol")), (), files
    )
