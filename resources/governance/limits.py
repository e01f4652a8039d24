"""Rate limits that every process of a home shares, and that outlast a restart."""

import fcntl
import os
import time
from array import array
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, Protocol

REMEMBERED_SECONDS = 3600.0


class Window(NamedTuple):
    """At most `requests` in any stretch of `seconds`."""

    requests: int
    seconds: float

    @property
    def padded(self) -> float:
        """The service counts arrivals, and one request can take longer on its way than the next."""
        return self.seconds + min(0.02 * self.seconds, 1.0)


class RateLimiter(Protocol):
    def take(self, name: str, windows: Sequence[Window]) -> float:
        """Count one request to `name` and return 0, or count none and return the seconds to wait."""

    def ages(self, name: str) -> list[float]:
        """Seconds since each request of the last hour, newest first."""


def wait_for(ages: Sequence[float], windows: Sequence[Window]) -> float:
    """Seconds until one more request fits every window. `ages` runs newest first."""
    full = (window for window in windows if len(ages) >= window.requests)
    return max([0.0, *(window.padded - ages[window.requests - 1] for window in full)])


def time_for(count: int, ages: Sequence[float], windows: Sequence[Window]) -> float:
    """Seconds until the last of `count` further requests may leave."""
    times = [-age for age in reversed(ages)]
    moment = 0.0
    for _ in range(count):
        full = (window for window in windows if len(times) >= window.requests)
        moment = max([moment, *(times[-window.requests] + window.padded for window in full)])
        times.append(moment)
    return moment


class FileRateLimiter:
    """One locked file for each service, holding the time of each request as a double."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def take(self, name: str, windows: Sequence[Window]) -> float:
        self._folder.mkdir(parents=True, exist_ok=True)
        with self._path(name).open("a+b") as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            file.seek(0)
            stored = file.read()
            now = time.time()
            times = _times(stored)
            if _needs_rewriting(stored, times, now):
                times = array("d", (min(at, now) for at in times if now - at < REMEMBERED_SECONDS))
                file.truncate(0)
                file.write(times.tobytes())
            longest = max((window.requests for window in windows), default=0)
            wait = wait_for([now - at for at in times[: -longest - 1 : -1]], windows)
            if not wait:
                file.seek(0, os.SEEK_END)
                file.write(array("d", [now]).tobytes())
        return wait

    def ages(self, name: str) -> list[float]:
        path = self._path(name)
        now = time.time()
        times = _times(path.read_bytes() if path.exists() else b"")
        return [max(0.0, now - at) for at in reversed(times) if now - at < REMEMBERED_SECONDS]

    def _path(self, name: str) -> Path:
        return self._folder / f"{name}.v1"


def _times(stored: bytes) -> "array[float]":
    return array("d", stored[: len(stored) // 8 * 8])


def _needs_rewriting(stored: bytes, times: Sequence[float], now: float) -> bool:
    """After a write that was cut short, a clock that was set back, or once the oldest entry is long past."""
    return bool(len(stored) % 8 or (times and (times[-1] > now or now - times[0] > 2 * REMEMBERED_SECONDS)))
