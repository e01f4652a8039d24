"""A home: the one folder under which everything is stored."""

import os
from functools import cached_property
from pathlib import Path

from resources.governance.journals import FileJournals, Journals
from resources.governance.leases import FileLeases, Leases
from resources.governance.ledger import FileLedger, Ledger
from resources.governance.limits import FileRateLimiter, RateLimiter
from resources.stores.blobs import Blobs, LocalBlobs
from resources.stores.raw import RawStore
from resources.stores.runs import RunStore
from resources.stores.snapshots import SnapshotStore
from resources.stores.tables import TableStore
from schemas.errors import InputError

HOME_VARIABLE = "STOCKPICKER_HOME"


class Home:
    def __init__(self, path: Path) -> None:
        if path.exists() and not path.is_dir():
            raise InputError(f"{path} is a file. Set {HOME_VARIABLE} to a folder.")
        self.path = path

    @classmethod
    def from_environment(cls) -> "Home":
        return cls(Path(os.environ.get(HOME_VARIABLE) or "~/.stockpicker").expanduser().absolute())

    @cached_property
    def blobs(self) -> Blobs:
        return LocalBlobs(self.path)

    @cached_property
    def ledger(self) -> Ledger:
        return FileLedger(self.path / "ledger.jsonl")

    @cached_property
    def leases(self) -> Leases:
        return FileLeases(self.path / "leases", self.ledger)

    @cached_property
    def journals(self) -> Journals:
        return FileJournals(self.path / "budget")

    @cached_property
    def rate_limiter(self) -> RateLimiter:
        return FileRateLimiter(self.path / "limits")

    @cached_property
    def raw(self) -> RawStore:
        return RawStore(self.blobs)

    @cached_property
    def tables(self) -> TableStore:
        return TableStore(self.blobs)

    @cached_property
    def snapshots(self) -> SnapshotStore:
        return SnapshotStore(self.blobs, self.tables)

    @cached_property
    def runs(self) -> RunStore:
        return RunStore(self.blobs, self.tables, self.snapshots)
