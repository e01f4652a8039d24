"""A snapshot: everything that a run knows about the market, frozen."""

import datetime as dt
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

import pandas as pd

from schemas.keeping import Shelf, T, kept_on
from schemas.record import Record
from schemas.runs import Note


class FrozenFile(Record):
    sha256: str
    rows: int


class Manifest(Record):
    format: Literal[1, 2] = 2
    """In format 1 the files lie beside the manifest. Since then they are those of the table store."""
    date: dt.date
    source: str
    files: dict[str, FrozenFile]
    notes: tuple[Note, ...] = ()


@dataclass(frozen=True)
class Snapshot:
    """`table` takes an asset's name, such as `indicator_rows`, and decodes each file once."""

    hash: str
    manifest: Manifest
    table: Callable[[str], pd.DataFrame]
    part: Callable[[str, str], pd.DataFrame] | None = None
    """A quicker way to one company's rows, where the store has one."""
    derived: Shelf = field(default_factory=dict, compare=False, repr=False)

    def shared(self, kind: type[T], given: object, build: Callable[[], T]) -> T:
        """What follows from its tables and `given` alone, kept for the next step that asks with the same."""
        return kept_on(self.derived, kind, given, build)

    def rows_of(self, table: str, symbol: str) -> pd.DataFrame:
        """One company's rows, numbered from 0."""
        if self.part:
            return self.part(table, symbol)
        frame = self.table(table)
        return frame[frame["symbol"] == symbol].reset_index(drop=True)
