"""A snapshot: everything that a run knows about the market, frozen."""

import datetime as dt
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import pandas as pd

from schemas.record import Record
from schemas.runs import Note


class FrozenFile(Record):
    sha256: str
    rows: int


class Manifest(Record):
    format: Literal[1] = 1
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
