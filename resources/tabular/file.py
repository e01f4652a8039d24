"""A user's file as bytes, and the files packed inside it."""

import gzip
import io
import stat
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path, PurePosixPath

from resources.tabular import limits
from resources.tabular.text import printable
from schemas.errors import InputError
from schemas.hashing import sha256

ZIP = b"PK\x03\x04"
GZIP = b"\x1f\x8b"
_CLUTTER = ("__MACOSX", "Thumbs.db", "desktop.ini")


@dataclass(frozen=True, eq=False)
class File:
    name: str
    """Without its folder, so that it may stand in a note."""
    data: bytes = field(repr=False)

    @classmethod
    def read(cls, path: Path, limit: int = limits.FILE_BYTES) -> "File":
        name = printable(path.name)
        try:
            status = path.stat()
            if stat.S_ISDIR(status.st_mode):
                raise InputError(f"{path} is a folder. Name a file in it.")
            limits.check_bytes(name, status.st_size, limit)
            if stat.S_ISREG(status.st_mode):
                return cls(name, path.read_bytes())
            with path.open("rb") as pipe:
                data = pipe.read(limits.DOCUMENT_BYTES + 1)
        except FileNotFoundError:
            raise InputError(f"There is no file {path}. Check the path.") from None
        except OSError as error:
            raise InputError(f"{path} cannot be read: {error.strerror}. Check the path.") from None
        limits.check_bytes(name, len(data), limits.DOCUMENT_BYTES)
        return cls(name, data)

    @cached_property
    def raw_id(self) -> str:
        return sha256(self.data)


@dataclass(frozen=True)
class Part:
    """A plain file: the user's own, or one that was packed in it."""

    file: File
    path: str
    """Its place in the archive, or empty."""
    data: bytes = field(repr=False)
    is_workbook: bool = False

    @property
    def name(self) -> str:
        return f"{self.file.name} ({self.path})" if self.path else self.file.name


def is_clutter(path: PurePosixPath | Path) -> bool:
    """What operating systems and open spreadsheets leave beside a user's files."""
    return any(part.startswith((".", "~$")) or part in _CLUTTER for part in path.parts)


def unpack(file: File) -> Iterator[Part]:
    """Archives are told by their content, since the exchange has served a zip under a .csv name."""
    try:
        yield from _Unpacker(file).parts("", file.data, depth=0)
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, NotImplementedError, ValueError) as error:
        raise InputError(f"{file.name} is a damaged archive ({error}). Download or save it again.") from None


class _Unpacker:
    """One allowance covers every level of an archive."""

    def __init__(self, file: File) -> None:
        self._file = file
        self._allowance = limits.unpacked_allowance(len(file.data))
        self._bytes = 0
        self._files = 0

    def parts(self, path: str, data: bytes, depth: int) -> Iterator[Part]:
        if not data.startswith((ZIP, GZIP)):
            yield Part(self._file, path, data)
        elif depth > limits.ARCHIVE_DEPTH:
            raise InputError(
                f"{self._file.name} nests archives more than {limits.ARCHIVE_DEPTH} deep. Unpack it first."
            )
        elif data.startswith(GZIP):
            yield from self.parts(path, self._gunzip(data), depth + 1)
        else:
            yield from self._unzip(path, data, depth)

    def _gunzip(self, data: bytes) -> bytes:
        # A gzip file does not state its true size, so it is measured before any of it is kept.
        with gzip.open(io.BytesIO(data)) as stream:
            while chunk := stream.read(limits.MB):
                self._spend(len(chunk))
        return gzip.decompress(data)

    def _unzip(self, path: str, data: bytes, depth: int) -> Iterator[Part]:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = sorted(archive.infolist(), key=lambda member: member.filename)
            size = sum(member.file_size for member in members)
            self._spend(size, files=len(members))
            if "xl/workbook.xml" in archive.namelist():
                limits.check_bytes(self._file.name, size, limits.WORKBOOK_BYTES, "unpacks to")
                yield Part(self._file, path, data, is_workbook=True)
                return
            if "content.xml" in archive.namelist():
                raise InputError(f"{self._file.name} is an OpenDocument file. Save it as .xlsx or CSV.")
            for member in members:
                if not member.filename.endswith("/") and not is_clutter(PurePosixPath(member.filename)):
                    inner = f"{path}/{printable(member.filename)}".lstrip("/")
                    yield from self.parts(inner, self._extract(archive, member), depth + 1)

    def _extract(self, archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
        if member.flag_bits & 1:
            raise InputError(f"{self._file.name} has a password. Unpack it first.")
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise InputError(f"{self._file.name} is packed by an unusual method. Unpack it first.")
        with archive.open(member) as stream:
            return stream.read(member.file_size + 1)  # Bounded, in case the stated size is false.

    def _spend(self, size: int, files: int = 0) -> None:
        self._bytes += size
        self._files += files
        limits.check_bytes(self._file.name, self._bytes, self._allowance, "unpacks to")
        if self._files > limits.ARCHIVE_FILES:
            raise InputError(
                f"{self._file.name} holds more than the limit of {limits.ARCHIVE_FILES:,} files. Split it."
            )
