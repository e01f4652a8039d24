"""The part of a data folder that `import` owns. Changes take effect together or not at all."""

import fcntl
import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from resources.sources.files.folder import DataFolder, read_source_table
from resources.sources.files.rows import ORIGINALS
from resources.tabular.file import File
from schemas.errors import InputError, IntegrityError
from schemas.imports import ImportManifest
from schemas.settings.files import FileSettings
from schemas.tables.imported import FACTS

MANIFEST = "imported/manifest.json"
_OUTPUT = "imported.parquet"


class ImportStore:
    def __init__(self, folder: Path, settings: FileSettings) -> None:
        self._folder = folder
        self._data = DataFolder(folder, settings)
        self._staging = folder / ".importing"
        self._staged: dict[str, bool] = {}
        """Each path that will change: true to write it, false to remove it."""

    def manifest(self) -> ImportManifest:
        path = self._folder / MANIFEST
        return ImportManifest.from_stored(path.read_bytes(), str(path)) if path.exists() else ImportManifest()

    def facts(self, name: str) -> pd.DataFrame:
        path = self._folder / f"imported/{name}.parquet"
        try:
            return (
                FACTS[name].conform(pq.read_table(path).to_pandas()) if path.exists() else FACTS[name].frame()
            )
        except (pa.ArrowException, KeyError):
            raise IntegrityError(f"{path} is damaged. Import your files into a new folder.") from None

    def own(self, table: str, symbols: frozenset[str] | None = None) -> pd.DataFrame:
        """What the user put in the folder by hand."""
        files = [File.read(path) for path in self._data.paths(table) if path.name != _OUTPUT]
        return read_source_table(table, files, self._data.settings, symbols).table

    def has(self, table: str) -> bool:
        return any(path.name != _OUTPUT for path in self._data.paths(table))

    def keep_original(self, file: File) -> None:
        self._stage(f"{ORIGINALS}/{file.raw_id}", file.data)

    def put(
        self, manifest: ImportManifest, facts: Mapping[str, pd.DataFrame], tables: Mapping[str, pd.DataFrame]
    ) -> bool:
        """Returns whether anything changed. The manifest goes last, so that a rerun mends a crash."""
        for name, frame in facts.items():
            self._stage(f"imported/{name}.parquet", _encode(frame))
        for name, frame in tables.items():
            self._stage(f"{name}/{_OUTPUT}", _encode(frame))
        self._stage(MANIFEST, manifest.to_bytes())
        self._commit()
        return bool(self._staged)

    def discard(self) -> None:
        shutil.rmtree(self._staging, ignore_errors=True)

    def _stage(self, name: str, data: bytes | None) -> None:
        target = self._folder / name
        if data == (target.read_bytes() if target.exists() else None):
            return
        self._staged[name] = data is not None
        if data is not None:
            (self._staging / "new" / name).parent.mkdir(parents=True, exist_ok=True)
            (self._staging / "new" / name).write_bytes(data)

    def _commit(self) -> None:
        moves: list[tuple[Path, Path]] = []
        made: list[Path] = []
        try:
            for number, (name, is_written) in enumerate(self._staged.items()):
                target = self._folder / name
                made += [folder for folder in reversed(target.parents) if not folder.exists()]
                target.parent.mkdir(parents=True, exist_ok=True)
                self._staging.mkdir(exist_ok=True)
                if target.exists():
                    moves.append((target, target.rename(self._staging / f"old-{number}")))
                if is_written:
                    new = self._staging / "new" / name
                    moves.append((new, new.rename(target)))
        except BaseException:
            for before, after in reversed(moves):
                after.rename(before)
            _remove_empty(made)
            raise


@contextmanager
def open_store(folder: Path, settings: FileSettings) -> Iterator[ImportStore]:
    """One import at a time. A folder that was made for a failed import is removed again."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. Give --into a folder.")
    made = [each for each in reversed([folder, *folder.parents]) if not each.exists()]
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock = os.open(folder, os.O_RDONLY)
        store = ImportStore(folder, settings)
        try:
            fcntl.flock(lock, fcntl.LOCK_EX)
            store.discard()
            yield store
        finally:
            store.discard()
            os.close(lock)
    except OSError as error:
        raise InputError(
            f"{folder} cannot be written: {error.strerror}. It is unchanged. Put that right and try again."
        ) from None
    finally:
        _remove_empty(made)


def _remove_empty(folders: list[Path]) -> None:
    for folder in reversed(folders):
        with suppress(OSError):
            folder.rmdir()


def _encode(frame: pd.DataFrame) -> bytes | None:
    if frame.empty:
        return None
    table = pa.Table.from_pandas(frame, preserve_index=False).replace_schema_metadata(
        {"stockpicker_format": "1"}
    )
    days = [
        field.with_type(pa.date32()) if field.type == pa.timestamp("us") else field for field in table.schema
    ]
    labels = [field.name for field in table.schema if pa.types.is_dictionary(field.type)]
    sink = pa.BufferOutputStream()
    # Row groups of a few companies each let a run skip those outside its universe.
    pq.write_table(
        table.cast(pa.schema(days, table.schema.metadata)).combine_chunks(),
        sink,
        row_group_size=250_000,
        use_dictionary=labels,
        write_statistics=False,
    )
    return sink.getvalue().to_pybytes()
