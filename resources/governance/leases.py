"""The two leases that keep the market connection and a model from being live together."""

import fcntl
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, Literal, Protocol

from resources import progress
from resources.governance.ledger import Ledger
from schemas.errors import RefusedError

Side = Literal["market", "model"]
OTHER: dict[Side, Side] = {"market": "model", "model": "market"}
_HOLDER: dict[Side, str] = {"market": "The market connection", "model": "A model"}


@dataclass(frozen=True)
class Lease:
    id: str
    """Named by every ledger entry that is made under this lease."""
    side: Side
    descriptors: tuple[int, ...] = ()
    """A child inherits these, so the lease lasts until both it and its parent are gone."""


class Leases(Protocol):
    def hold(self, side: Side, run_id: str | None, wait_seconds: float) -> AbstractContextManager[Lease]:
        """Share `side` with others on it. Wait a bounded time for the other side to leave, then refuse."""


def wait_for_turn(take: Callable[[], bool], side: Side, wait_seconds: float) -> None:
    if take():
        return
    busy = f"{_HOLDER[OTHER[side]]} is live in this home"
    progress.say(f"{busy}. Waiting up to {wait_seconds:g} s for it to close.")
    deadline = time.monotonic() + wait_seconds
    while not take():
        if time.monotonic() >= deadline:
            raise RefusedError(
                f"{busy}, and the market and a model are never live together. "
                "Let the other run finish, then start this one again."
            )
        time.sleep(0.05)


@contextmanager
def recorded(lease: Lease, ledger: Ledger, run_id: str | None) -> Iterator[None]:
    ledger.append("lease_taken", run_id, side=lease.side, lease=lease.id)
    try:
        yield
    finally:
        ledger.append("lease_freed", run_id, side=lease.side, lease=lease.id)


class FileLeases:
    """Shared file locks, which the operating system frees when their holder dies."""

    def __init__(self, folder: Path, ledger: Ledger) -> None:
        self._folder = folder
        self._ledger = ledger

    @contextmanager
    def hold(self, side: Side, run_id: str | None, wait_seconds: float) -> Iterator[Lease]:
        self._folder.mkdir(parents=True, exist_ok=True)
        with self._open(side) as own:
            wait_for_turn(lambda: self._take(own, side), side, wait_seconds)
            lease = Lease(uuid.uuid4().hex[:16], side, (own.fileno(),))
            with recorded(lease, self._ledger, run_id):
                yield lease

    def _take(self, own: BinaryIO, side: Side) -> bool:
        # The turnstile makes "the other side is empty" and "take mine" one step.
        with self._open("turnstile") as turnstile:
            fcntl.flock(turnstile, fcntl.LOCK_EX)
            with self._open(OTHER[side]) as other:
                try:
                    fcntl.flock(other, fcntl.LOCK_EX | fcntl.LOCK_NB)
                except BlockingIOError:
                    return False
            fcntl.flock(own, fcntl.LOCK_SH)
        return True

    def _open(self, name: str) -> BinaryIO:
        return (self._folder / f"{name}.lock").open("ab")
