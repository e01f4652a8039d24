"""Snapshots: seven read-only files in a folder that is named for its manifest's hash."""

from functools import cache

import pandas as pd

from resources.stores.blobs import Blobs
from resources.stores.tables import TableStore, decode
from schemas.errors import IntegrityError
from schemas.hashing import sha256
from schemas.snapshot import Manifest, Snapshot

MANIFEST = "manifest.json"


def file_name(table: str) -> str:
    return f"{table}.parquet"


class SnapshotStore:
    def __init__(self, blobs: Blobs, tables: TableStore) -> None:
        self._blobs = blobs
        self._tables = tables

    @staticmethod
    def key(snapshot_hash: str) -> str:
        return f"snapshots/{snapshot_hash}"

    def freeze(self, manifest: Manifest) -> Snapshot:
        """Copy the stored tables that the manifest names into a folder of their own."""
        files = {
            name: self._tables.read(name.removesuffix(".parquet"), file.sha256)
            for name, file in manifest.files.items()
        }
        self._blobs.put_folder(self.key(manifest.digest()), files | {MANIFEST: manifest.to_bytes()})
        return self.load(manifest.digest())

    def load(self, snapshot_hash: str) -> Snapshot:
        """Hash every file again. Tables are decoded from the very bytes that were hashed."""
        stored = self._checked(snapshot_hash, MANIFEST, snapshot_hash)
        manifest = Manifest.from_stored(stored, f"Snapshot {snapshot_hash[:12]}")
        files = {
            name: self._checked(snapshot_hash, name, file.sha256) for name, file in manifest.files.items()
        }

        @cache
        def table(name: str) -> pd.DataFrame:
            return decode(files[file_name(name)])

        return Snapshot(snapshot_hash, manifest, table)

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
