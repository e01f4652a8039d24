"""Keeps pruning and running apart: a prune must not fall between writing a table and pinning it."""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import BinaryIO

from resources.home import Home
from schemas.errors import RefusedError

_NAME = "in use"
_BUSY = "A run is using this home. Try again when it has finished."


@contextmanager
def in_use(home: Home) -> Iterator[None]:
    with _lock_file(home) as lock, home.cluster.database.sharing(_NAME) if home.cluster else nullcontext():
        fcntl.flock(lock, fcntl.LOCK_SH)
        yield


@contextmanager
def alone(home: Home) -> Iterator[None]:
    with (
        _lock_file(home) as lock,
        home.cluster.database.session() if home.cluster else nullcontext() as shared,
    ):
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise RefusedError(_BUSY) from None
        if shared and not shared.try_exclude(_NAME):
            raise RefusedError(_BUSY)
        yield


def _lock_file(home: Home) -> BinaryIO:
    home.path.mkdir(parents=True, exist_ok=True)
    return (home.path / "in-use.lock").open("ab")
