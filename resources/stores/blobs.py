"""Bytes under keys: the one interface that every store is built on."""

import os
import shutil
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Protocol


class Blobs(Protocol):
    """Keys are paths with forward slashes. A write appears whole or not at all."""

    def get(self, key: str) -> bytes | None: ...

    def exists(self, key: str) -> bool: ...

    def put(self, key: str, data: bytes) -> None: ...

    def put_folder(self, key: str, files: Mapping[str, bytes]) -> None:
        """Write read-only files that appear together. A folder that exists is left as it is."""

    def names(self, key: str) -> list[str]:
        """What lies directly in a folder, sorted."""

    def walk(self, key: str) -> Iterator[tuple[str, int]]:
        """The key and size of every file under a folder."""

    def delete(self, key: str) -> None:
        """Remove a file or a whole folder, if it is there."""

    def location(self, key: str) -> str:
        """The path or URL, for messages and for DuckDB."""


class LocalBlobs:
    def __init__(self, root: Path) -> None:
        self.root = root

    def get(self, key: str) -> bytes | None:
        try:
            return (self.root / key).read_bytes()
        except FileNotFoundError:
            return None

    def exists(self, key: str) -> bool:
        return (self.root / key).exists()

    def put(self, key: str, data: bytes) -> None:
        target = self.root / key
        handle, name = tempfile.mkstemp(dir=self._staging(target))
        try:
            with os.fdopen(handle, "wb") as file:
                file.write(data)
            Path(name).replace(target)
        finally:
            Path(name).unlink(missing_ok=True)

    def put_folder(self, key: str, files: Mapping[str, bytes]) -> None:
        target = self.root / key
        if target.exists():
            return
        staged = Path(tempfile.mkdtemp(dir=self._staging(target)))
        try:
            for name, data in files.items():
                (staged / name).write_bytes(data)
                (staged / name).chmod(0o444)
            staged.rename(target)
        except OSError:
            if not target.exists():  # Otherwise another process wrote the same folder first.
                raise
        finally:
            shutil.rmtree(staged, ignore_errors=True)

    def names(self, key: str) -> list[str]:
        folder = self.root / key
        return (
            sorted(path.name for path in folder.iterdir() if path.name[0] != ".") if folder.is_dir() else []
        )

    def walk(self, key: str) -> Iterator[tuple[str, int]]:
        for path in sorted((self.root / key).rglob("*")):
            with suppress(FileNotFoundError):
                if path.is_file():
                    yield path.relative_to(self.root).as_posix(), path.stat().st_size

    def delete(self, key: str) -> None:
        target = self.root / key
        if not target.is_dir():
            target.unlink(missing_ok=True)
            return
        # Moved away first, so that no reader meets half a folder.
        with tempfile.TemporaryDirectory(dir=self._staging(target)) as away, suppress(FileNotFoundError):
            target.rename(Path(away) / "deleted")

    def location(self, key: str) -> str:
        return str(self.root / key)

    def _staging(self, target: Path) -> Path:
        """Unfinished writes stay outside every store's folder, where no reader looks."""
        target.parent.mkdir(parents=True, exist_ok=True)
        staging = self.root / "tmp"
        staging.mkdir(exist_ok=True)
        return staging
