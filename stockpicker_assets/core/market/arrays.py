"""The few array operations that let one pass serve every company at once."""

import copy
import datetime as dt
from collections.abc import Iterable
from itertools import chain, count, pairwise, repeat
from typing import TypeVar

import numpy as np
import pandas as pd

T = TypeVar("T")
Days = np.ndarray | int
"""A day number for each company, or one for all."""
NEVER = np.iinfo(np.int64).min
"""What a missing date becomes as a day number."""
FOR_EVER = 1_000_000
"""More days than any record spans."""
MICROSECONDS_A_DAY = 86_400_000_000
_DAY_BITS = 24


def day(date: dt.date) -> int:
    """Days since 1970."""
    return (date - dt.date(1970, 1, 1)).days


def microseconds(moment: dt.datetime) -> int:
    """Since 1970."""
    return round(moment.timestamp() * 1_000_000)


def days(dates: pd.Series) -> np.ndarray:
    stamps = dates.to_numpy("datetime64[us]").view(np.int64)
    day_numbers = stamps // MICROSECONDS_A_DAY
    day_numbers[stamps == NEVER] = NEVER
    return day_numbers


def iso(day_numbers: np.ndarray | list[int]) -> list[str]:
    distinct, which = np.unique(day_numbers, return_inverse=True)
    return np.datetime_as_string(distinct.astype("datetime64[D]")).astype(object)[which].tolist()


def positions(values: pd.Series, among: Iterable[str]) -> np.ndarray:
    """Where each value stands in `among`, or -1."""
    place: dict[str, int] = dict(zip(_as_list(among), count()))
    labelled = isinstance(values.dtype, pd.CategoricalDtype)
    names = values.dtype.categories.tolist() if labelled else values.tolist()
    found = np.fromiter(chain(map(place.get, names, repeat(-1)), [-1]), np.int64, len(names) + 1)
    return found.take(values.array.codes) if labelled else found[:-1]


def _as_list(names: Iterable[str]) -> list[str]:
    return names.tolist() if isinstance(names, pd.Series | pd.Index) else list(names)


def timeline_key(owner: np.ndarray, day_numbers: Days) -> np.ndarray:
    """One integer that sorts by company and then by day, so one search finds a day for each company."""
    middle = 1 << (_DAY_BITS - 1)
    return (owner.astype(np.int64) << _DAY_BITS) + np.clip(day_numbers, -middle, middle - 1) + middle


def starts_of_runs(*keys: np.ndarray) -> np.ndarray:
    """True at each row whose keys differ from the row before."""
    starts = np.zeros(len(keys[0]), bool)
    starts[:1] = True
    for key in keys:
        starts[1:] |= key[1:] != key[:-1]
    return starts


def spans(first: np.ndarray, end: np.ndarray) -> np.ndarray:
    """The indices from each `first` up to its `end`, one span after another."""
    lengths = end - first
    return np.arange(lengths.sum()) + np.repeat(first - (lengths.cumsum() - lengths), lengths)


def count_by(keys: np.ndarray, owners: np.ndarray, day_numbers: Days) -> np.ndarray:
    """A number that rises each time that a company passes one of its days among the sorted `keys`."""
    return np.searchsorted(keys, timeline_key(owners, day_numbers), "right")


def running(operation: np.ufunc, rows: np.ndarray) -> np.ndarray:
    """`operation.accumulate` down the rows, in place. NumPy's own goes column by column, which is slow."""
    for before, row in pairwise(rows):
        operation(before, row, out=row)
    return rows


def of_companies(whole: T, at: np.ndarray) -> T:
    """A copy with only the companies at these places. Each of its arrays has companies on the last axis."""
    part = copy.copy(whole)
    arrays = {name: each for name, each in vars(whole).items() if isinstance(each, np.ndarray)}
    vars(part).update({name: each.take(at, axis=-1) for name, each in arrays.items()})
    return part


def pick(values: np.ndarray, index: np.ndarray, valid: np.ndarray, otherwise: float = np.nan) -> np.ndarray:
    """`values[index]` where valid. Elsewhere the index may point anywhere."""
    picked = np.full(index.shape, otherwise, dtype=np.result_type(values, otherwise))
    if len(values):
        np.copyto(picked, values.take(index, mode="clip"), where=valid)
    return picked
