"""The columns that a caller wants, and how they are found among a file's headers."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Literal

Type = Literal["text", "label", "keyword", "symbol", "number", "date", "period", "time", "flag"]
"""A label is text that repeats. A keyword is a label in lower case. A period is a date, or a month's end."""


@dataclass(frozen=True)
class Column:
    name: str
    type: Type
    aliases: tuple[str, ...] = ()
    """Other headers for it, the most trusted first."""
    required: bool = False

    @cached_property
    def keys(self) -> tuple[str, ...]:
        return tuple(header_key(name) for name in (self.name, *self.aliases))


@dataclass(frozen=True)
class Header:
    """A row that may hold the names of the columns."""

    row: int
    """Its line, from 1. A Parquet file's names are row 0."""
    names: tuple[str, ...]
    separator: str = ""

    @cached_property
    def keys(self) -> list[str]:
        return [header_key(name) for name in self.names]

    def position(self, column: Column) -> int | None:
        return next((self.keys.index(key) for key in column.keys if key in self.keys), None)

    def found(self, columns: Sequence[Column]) -> list[Column]:
        return [column for column in columns if self.position(column) is not None]

    def lacks(self, columns: Sequence[Column]) -> list[Column]:
        return [column for column in columns if column.required and self.position(column) is None]


@lru_cache(maxsize=4096)
def header_key(name: str) -> str:
    """`Avg. cost (₹) `, `AVG_COST` and `AvgCost` are one header."""
    plain = unicodedata.normalize("NFKC", name[:200]).casefold()
    return re.sub(r"\((?:in )?(?:₹|rs\.?|inr)\)|[\W_]", "", plain)
