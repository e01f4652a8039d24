"""Snapshots: a read-only manifest of tables' hashes, in a folder that is named for its own hash."""

import re
from functools import cache, lru_cache

import pandas as pd
import pyarrow.compute as pc

from resources.stores.blobs import Blobs
from resources.stores.tables import TableStore, decode, parquet_file
from schemas.errors import IntegrityError
from schemas.hashing import sha256
from schemas.keeping import Shelf
from schemas.snapshot import Manifest, Snapshot

MANIFEST = "manifest.json"


def file_name(table: str) -> str:
    return f"{table}.parquet"


@lru_cache(maxsize=1)
def _derived(location: str) -> Shelf:
    """Each step of a run loads the snapshot anew, and they share what was worked out from it."""
    return {}


class SnapshotStore:
    def __init__(self, blobs: Blobs, tables: TableStore) -> None:
        self._blobs = blobs
        self._tables = tables

    @staticmethod
    def key(snapshot_hash: str) -> str:
        return f"snapshots/{snapshot_hash}"

    def hashes(self) -> list[str]:
        named = (name for name in self._blobs.names("snapshots") if re.fullmatch("[0-9a-f]{64}", name))
        return [name for name in named if self._blobs.exists(f"{self.key(name)}/{MANIFEST}")]

    def freeze(self, manifest: Manifest) -> Snapshot:
        self._blobs.put(f"{self.key(manifest.digest())}/{MANIFEST}", manifest.to_bytes(), read_only=True)
        return self.load(manifest.digest())

    def manifest(self, snapshot_hash: str) -> Manifest:
        stored = self._checked(snapshot_hash, MANIFEST, snapshot_hash)
        return Manifest.from_stored(stored, f"Snapshot {snapshot_hash[:12]}")

    def load(self, snapshot_hash: str) -> Snapshot:
        """Check every file again. A table comes only from bytes that were hashed, or from what made them."""
        manifest = self.manifest(snapshot_hash)
        beside = {}
        for name, file in manifest.files.items():
            if manifest.format == 1:
                beside[name] = self._checked(snapshot_hash, name, file.sha256)
            else:
                self._tables.files(name.removesuffix(".parquet"), file.sha256)

        def read(name: str) -> bytes:
            file = file_name(name)
            return beside[file] if beside else self._tables.read(name, manifest.files[file].sha256)

        def table(name: str) -> pd.DataFrame:
            if beside:
                return decode(read(name))
            return self._tables.get(name, manifest.files[file_name(name)].sha256)

        arrow = cache(lambda name: parquet_file(read(name)).read())

        def part(name: str, symbol: str) -> pd.DataFrame:
            return arrow(name).filter(pc.equal(arrow(name)["symbol"], symbol)).to_pandas()

        derived = _derived(self._blobs.location(self.key(snapshot_hash)))
        return Snapshot(snapshot_hash, manifest, cache(table), part, derived)

    def _checked(self, snapshot_hash: str, name: str, expected: str) -> bytes:
        folder = self.key(snapshot_hash)
        data = self._blobs.get(f"{folder}/{name}")
        if data is None or sha256(data) != expected:
            state = "is missing" if data is None else "no longer matches its hash"
            raise IntegrityError(
                f"Snapshot {snapshot_hash[:12]} is damaged: {name} {state}. "
                f"Restore the file, or delete {self._blobs.location(folder)} and run that date again."
            )
        return data
