"""Keeping the latest of a few costly things, for as long as they are asked for with the same key."""

from collections.abc import Callable
from typing import Any, TypeVar

T = TypeVar("T")
Shelf = dict[object, tuple[object, Any]]


def kept_on(shelf: Shelf, name: object, key: object, build: Callable[[], T]) -> T:
    """The latest thing of that name if it has this key, and otherwise a new one in its place."""
    entry = shelf.get(name)
    if entry is None or entry[0] != key:
        entry = shelf[name] = key, build()
    return entry[1]
