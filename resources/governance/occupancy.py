"""Keeps pruning and running apart: a prune must not fall between writing a table and pinning it."""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO

from resources.home import Home
from schemas.errors import RefusedError


@contextmanager
def in_use(home: Home) -> Iterator[None]:
    with _lock_file(home) as lock:
        fcntl.flock(lock, fcntl.LOCK_SH)
        yield


@contextmanager
def alone(home: Home) -> Iterator[None]:
    with _lock_file(home) as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise RefusedError("A run is using this home. Try again when it has finished.") from None
        yield


def _lock_file(home: Home) -> BinaryIO:
    home.path.mkdir(parents=True, exist_ok=True)
    return (home.path / "in-use.lock").open("ab")
