"""The append-only, hash-chained record of every request, lease, approval and model call."""

import datetime as dt
import fcntl
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO, Protocol

import orjson

from schemas.errors import IntegrityError
from schemas.hashing import canonical_json, digest

FORMAT = 1
GENESIS = "0" * 64
Entry = dict[str, Any]
"""`format`, `seq` (from 1), `at` (UTC), `kind`, `run_id`, `data`, `prev` and `hash`."""


class Ledger(Protocol):
    def append(self, kind: str, run_id: str | None, **data: Any) -> Entry: ...

    def head(self) -> Entry | None: ...

    def entries(self) -> Iterator[Entry]:
        """Every entry in stored order. The chain is not checked here."""


def entry_hash(entry: Entry) -> str:
    return digest({key: value for key, value in entry.items() if key != "hash"})


def next_entry(head: Entry | None, kind: str, run_id: str | None, data: dict[str, Any]) -> Entry:
    entry = {
        "format": FORMAT,
        "seq": head["seq"] + 1 if head else 1,
        "at": dt.datetime.now(dt.UTC).isoformat(timespec="microseconds"),
        "kind": kind,
        "run_id": run_id,
        "data": data,
        "prev": head["hash"] if head else GENESIS,
    }
    return entry | {"hash": entry_hash(entry)}


def parse_entry(line: bytes, place: str) -> Entry:
    try:
        entry = orjson.loads(line)
    except orjson.JSONDecodeError:
        entry = None
    if not isinstance(entry, dict) or not {"seq", "at", "kind", "run_id", "data", "prev", "hash"} <= set(
        entry
    ):
        raise IntegrityError(f"{place} is damaged. Restore it from a backup.")
    return entry


class FileLedger:
    """One JSON entry a line. A last line with no newline was cut short by a crash, and never counted."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def append(self, kind: str, run_id: str | None, **data: Any) -> Entry:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with self.path.open("a+b") as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            head, end = self._tail(file)
            entry = next_entry(head, kind, run_id, data)
            file.truncate(end)
            file.write(canonical_json(entry) + b"\n")
        return entry

    def head(self) -> Entry | None:
        if not self.path.exists():
            return None
        with self.path.open("rb") as file:
            fcntl.flock(file, fcntl.LOCK_SH)
            return self._tail(file)[0]

    def entries(self) -> Iterator[Entry]:
        if not self.path.exists():
            return
        with self.path.open("rb") as file:
            for number, line in enumerate(file, start=1):
                if line.endswith(b"\n"):
                    yield self._parse(line, f"Line {number}")

    def _tail(self, file: BinaryIO) -> tuple[Entry | None, int]:
        """The last whole entry, and the offset just after it."""
        size = file.seek(0, os.SEEK_END)
        window = 4096
        while True:
            start = file.seek(max(0, size - window))
            *lines, unfinished = file.read().split(b"\n")
            if len(lines) > 1 or start == 0:
                return self._parse(lines[-1], "The last line") if lines else None, size - len(unfinished)
            window *= 8

    def _parse(self, line: bytes, which: str) -> Entry:
        return parse_entry(line, f"{which} of the ledger {self.path}")
