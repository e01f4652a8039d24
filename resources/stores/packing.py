"""A large table's file: its Parquet bytes under zstd, whole or as a difference from an earlier table's.

A header comes first, in a frame that zstd skips, so `zstd -d --long=31 [--patch-from=BASE]` opens the file.
"""

import hashlib
import struct
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

import pyarrow as pa
from backports import zstd

from schemas.record import Record

_START = struct.Struct("<4sI32s")
"""The mark of a skippable frame, that frame's length, and the SHA-256 of all the file after these three."""
_SKIPPABLE = b"\x50\x2a\x4d\x18"
_LARGEST_WINDOW = 31


class Header(Record):
    format: Literal[1] = 1
    base: str | None
    """The hash of the table that this one is a difference from."""
    generation: int
    """How many tables of its series were stored since the last whole one."""
    size: int
    arrow_schema: str
    """Compressed, in hex. It lets a query be planned before any table is unpacked."""

    @staticmethod
    def describing(schema: pa.Schema) -> str:
        return zstd.compress(schema.serialize()).hex()

    def columns(self) -> pa.Schema:
        return pa.ipc.read_schema(pa.py_buffer(zstd.decompress(bytes.fromhex(self.arrow_schema))))


@dataclass(frozen=True)
class Packed:
    header: Header
    marks: bytes
    checksum: bytes
    frame: memoryview

    def unpack(self, base: bytes | None) -> bytes:
        if base is None:
            return pa.decompress(self.frame, self.header.size, "zstd", asbytes=True)
        window: dict[int, int] = {zstd.DecompressionParameter.window_log_max: _LARGEST_WINDOW}
        return zstd.decompress(self.frame, zstd.ZstdDict(base, is_raw=True).as_prefix, window)

    def may_hold(self, identifier: str) -> bool:
        return _mark(identifier) in self.marks


def pack(header: Header, identifiers: Iterable[str], data: bytes, base: bytes | None) -> bytes:
    described = header.to_bytes() + b"\n" + b"".join(map(_mark, identifiers))
    frame = pa.compress(data, "zstd") if base is None else _difference(data, base)
    checksum = hashlib.sha256(described)
    checksum.update(frame)
    return b"".join([_START.pack(_SKIPPABLE, 32 + len(described), checksum.digest()), described, frame])


def open_packed(stored: bytes, what: str) -> Packed | None:
    """None if any byte has changed. Nothing is unpacked."""
    if len(stored) < _START.size:
        return None
    mark, length, checksum = _START.unpack_from(stored)
    rest = memoryview(stored)[_START.size :]
    frame = rest[length - 32 :]
    if (mark, checksum, frame[:4]) != (_SKIPPABLE, hashlib.sha256(rest).digest(), b"\x28\xb5\x2f\xfd"):
        return None
    header, _, marks = bytes(rest[: length - 32]).partition(b"\n")
    return Packed(Header.from_stored(header, what), marks, checksum, frame)


def _difference(data: bytes, base: bytes) -> bytes:
    option = zstd.CompressionParameter
    options: dict[int, int] = {
        option.compression_level: 1,
        option.window_log: min((len(base) + len(data)).bit_length(), _LARGEST_WINDOW),
        option.enable_long_distance_matching: 1,
        option.ldm_min_match: 32,
        option.ldm_hash_rate_log: 5,
        option.ldm_hash_log: 20,
    }
    return zstd.compress(data, options=options, zstd_dict=zstd.ZstdDict(base, is_raw=True).as_prefix)


def _mark(identifier: str) -> bytes:
    return hashlib.sha256(identifier.encode()).digest()[:3]
