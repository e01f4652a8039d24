"""A table's declaration, from which its pandera schema and its documentation derive."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
import pandas as pd

if TYPE_CHECKING:
    from pandera.pandas import DataFrameSchema

Type = Literal["text", "label", "json", "float", "int", "bool", "date", "time"]

# A label is text that repeats over many rows. A date is a naive midnight; a time is in UTC.
DTYPES: dict[Type, str] = {
    "text": "str",
    "label": "category",
    "json": "str",
    "float": "float64",
    "int": "int64",
    "bool": "bool",
    "date": "datetime64[us]",
    "time": "datetime64[us, UTC]",
}


@dataclass(frozen=True)
class Field:
    name: str
    type: Type
    meaning: str
    nullable: bool = False
    low: float = -math.inf
    high: float = math.inf
    choices: tuple[str, ...] = ()

    @property
    def dtype(self) -> str:
        masked = {"int": "Int64", "bool": "boolean"} if self.nullable else {}
        return masked.get(self.type, DTYPES[self.type])


@dataclass(frozen=True)
class Table:
    name: str
    description: str
    fields: tuple[Field, ...]
    key: tuple[str, ...] = ()
    """Columns whose values are unique together."""

    @property
    def names(self) -> list[str]:
        return [field.name for field in self.fields]

    def frame(self, rows: Iterable[Mapping[str, Any]] = ()) -> pd.DataFrame:
        """Build the table from rows. With none, it is empty but typed."""
        return self.conform(pd.DataFrame(list(rows), columns=self.names))

    def conform(self, frame: pd.DataFrame) -> pd.DataFrame:
        """Put columns in the declared order and types. An absent column that may be null is all null."""
        frame = frame.reset_index(drop=True)
        return pd.DataFrame({field.name: _column(frame, field) for field in self.fields}, copy=False)

    @cached_property
    def schema(self) -> "DataFrameSchema":
        import pandera.pandas as pa  # Nearly a second, which commands that only read do not need.

        def checks(field: Field) -> Iterable[pa.Check]:
            if field.low > -math.inf or field.high < math.inf:
                yield pa.Check.in_range(field.low, field.high)
            if field.choices:
                yield pa.Check.isin(field.choices)

        columns = {
            field.name: pa.Column(
                field.dtype, list(checks(field)), nullable=field.nullable, description=field.meaning
            )
            for field in self.fields
        }
        return pa.DataFrameSchema(columns, name=self.name, strict=True, unique=list(self.key) or None)


def plain_rows(frame: pd.DataFrame) -> list[dict[str, Any]]:
    """Its rows as Python's own values, with None for each that is missing."""
    cells, names = frame.to_numpy(object, copy=True), frame.columns.tolist()
    cells[pd.isna(cells)] = None
    return [dict(zip(names, row, strict=True)) for row in cells.tolist()]


def _column(frame: pd.DataFrame, field: Field) -> pd.Series:
    absent = field.nullable and field.name not in frame
    values = pd.Series(None, index=frame.index, dtype=object) if absent else frame[field.name]
    if field.type == "label":
        return _label(values)
    if field.type == "time":
        values = pd.to_datetime(values, utc=True)
    return values if str(values.dtype) == field.dtype else values.astype(field.dtype)


def _label(values: pd.Series) -> pd.Series:
    """Only the categories in use, sorted, so that equal content is stored as equal bytes."""
    if not isinstance(values.dtype, pd.CategoricalDtype):
        return values.astype("str").astype("category")
    codes, names = values.array.codes, values.cat.categories.astype("str")
    used = np.zeros(len(names) + 1, bool)
    used[codes] = True
    order = names.argsort()
    order = order[used[order]]
    recoded = np.full(len(used), -1, codes.dtype)
    recoded[order] = np.arange(len(order))
    kept = pd.Index(names[order].tolist(), dtype="str")  # Made anew, or Arrow finds no type in an empty one.
    return pd.Series(pd.Categorical.from_codes(recoded[codes], kept, validate=False), values.index)
