"""Immutable Parquet tables, addressed by their hash. Unchanged history is stored once."""

import io
import re
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from backports.zstd import ZstdError

from resources.stores.blobs import Blobs
from resources.stores.packing import Header, Packed, open_packed, pack
from schemas.errors import IntegrityError
from schemas.hashing import sha256

FILES = re.compile(r"tables/(v1/\w+/[0-9a-f]{64}\.parquet|v2/\w+/[0-9a-f]{64}\.parquet\.zst)")
_LARGE_BYTES = 2**18
_LONG_ROWS = 100_000
"""A table so long shares its numbers with the frame that it was made from."""
GENERATIONS = 128
"""Every so many tables of a series, one is stored whole."""
_IDENTIFIERS = "evidence_id"

Chain = dict[str, Packed]
"""By hash: a packed table, its base, and so on down to a whole one."""


@dataclass
class _Unpacked:
    table_hash: str
    checksum: bytes
    data: bytes
    source: pd.DataFrame | None = None
    """What this process made the bytes from, if it did. Through Arrow it gets the types of the file."""

    @cached_property
    def frame(self) -> pd.DataFrame:
        source, self.source = self.source, None
        if source is None:
            return decode(self.data)
        if len(source) < _LONG_ROWS:
            return _as_arrow(source).to_pandas()
        others = source.select_dtypes(exclude=["float64", "datetime64"])
        return source.reset_index(drop=True).assign(**_as_arrow(others).to_pandas())


@dataclass(frozen=True)
class _Draft:
    """A table that is ready to be written."""

    table_hash: str
    data: bytes
    is_large: bool
    file: bytes | None
    """None if the home has it already."""


_unpacked: dict[str, _Unpacked] = {}
"""For each asset, the packed table last used, since a run reads each often. Its file is still checked."""
_opened: dict[str, tuple[bytes, Packed]] = {}
"""And the whole file last hashed. Finding the same bytes again proves as much as a hash, and is quicker."""
_drafts: dict[tuple[str, int], _Draft] = {}
"""Those made ahead, by the place of their series and their frame's identity."""


def _as_arrow(frame: pd.DataFrame) -> pa.Table:
    """pandas' own metadata names its version, which would change the hash at every upgrade."""
    table = pa.Table.from_pandas(frame, preserve_index=False, nthreads=1)
    return table.replace_schema_metadata({"stockpicker_format": "1"})


def _encoded(frame: pd.DataFrame) -> tuple[str, bytes, bool]:
    """The table's hash, its Parquet bytes, and whether it is large, and so left for packing to compress."""
    table = _as_arrow(frame)
    is_large = _is_large(table)
    compression = "none" if is_large else "zstd"
    labels = [field.name for field in table.schema if pa.types.is_dictionary(field.type)]
    sink = io.BytesIO()  # Unlike Arrow's own buffer, it gives up its bytes without a copy.
    pq.write_table(
        table.combine_chunks(), sink, compression=compression, use_dictionary=labels, write_statistics=False
    )
    data = sink.getvalue()
    return sha256(data), data, is_large


def parquet_file(data: bytes) -> pq.ParquetFile:
    return pq.ParquetFile(pa.BufferReader(data))


def decode(data: bytes) -> pd.DataFrame:
    return parquet_file(data).read().to_pandas()


_decoded = lru_cache(maxsize=16)(decode)
"""For plain files, of which a run reads the same few in step after step."""


class TableStore:
    """A small table is a plain Parquet file, and a large one is packed.

    A packed table's hash is that of its unpacked bytes, so it never depends on what else a home holds.
    """

    def __init__(self, blobs: Blobs) -> None:
        self._blobs = blobs

    def put(
        self, name: str, frame: pd.DataFrame, series: str = "", check: Callable[[], None] = lambda: None
    ) -> str:
        """Tables of one `series`, such as the daily runs of one market, are expected to be much alike.

        `check` runs while another core encodes the table. If it raises, nothing is stored.
        """
        latest = _latest_key(name, series)
        ahead = _drafts.pop((self._blobs.location(latest), id(frame)), None)
        source = frame.copy(deep=False)  # While this lives, pandas copies before any write to `frame`.
        with ThreadPoolExecutor(1) as thread:
            drafting = thread.submit(lambda: ahead or self._draft(name, source, latest))
            check()
        draft = drafting.result()
        if draft.file and draft.is_large:
            self._blobs.put(_packed_key(name, draft.table_hash), draft.file, read_only=True)
            self._blobs.put(latest, draft.table_hash.encode())
            checksum = self._packed(name, draft.table_hash).checksum
            _unpacked[name] = _Unpacked(draft.table_hash, checksum, draft.data, source)
        elif draft.file:
            self._blobs.put(_plain_key(name, draft.table_hash), draft.file, read_only=True)
        return draft.table_hash

    @contextmanager
    def drafted(self, name: str, frame: pd.DataFrame, series: str) -> Iterator[None]:
        """Encode a table now, for a `put` of this very frame, unchanged, in the block. Nothing is written.

        It may be a difference from a stored table, so the home must be held against pruning meanwhile.
        """
        latest = _latest_key(name, series)
        key = self._blobs.location(latest), id(frame)
        _drafts[key] = self._draft(name, frame, latest)
        try:
            yield
        finally:
            _drafts.pop(key, None)

    def get(self, name: str, table_hash: str) -> pd.DataFrame:
        if plain := self._plain(name, table_hash):
            return _decoded(plain).copy(deep=False)
        return self._unpack(name, self._chain(name, table_hash)).frame.copy(deep=False)

    def read(self, name: str, table_hash: str) -> bytes:
        """The table's Parquet bytes, which match its hash."""
        return self._plain(name, table_hash) or self._unpack(name, self._chain(name, table_hash)).data

    def files(self, name: str, table_hash: str) -> list[str]:
        """The keys of the files that a table is read from. Each is checked again, but none is unpacked."""
        if self._plain(name, table_hash):
            return [_plain_key(name, table_hash)]
        return [_packed_key(name, each) for each in self._chain(name, table_hash)]

    def schema(self, name: str, table_hash: str) -> pa.Schema:
        if plain := self._plain(name, table_hash):
            return parquet_file(plain).schema_arrow
        return self._packed(name, table_hash).header.columns()

    def may_hold(self, name: str, table_hash: str, evidence_id: str) -> bool:
        """A quick look for an evidence record. False is certain."""
        if plain := self._plain(name, table_hash):
            return evidence_id in parquet_file(plain).read([_IDENTIFIERS])[_IDENTIFIERS].to_pylist()
        return self._packed(name, table_hash).may_hold(evidence_id)

    def standalone(self, name: str, table_hash: str) -> tuple[str, bytes]:
        """The key and bytes of one file that holds the table with no other."""
        if plain := self._plain(name, table_hash):
            return _plain_key(name, table_hash), plain
        return _packed_key(name, table_hash), _pack(self.read(name, table_hash))

    def location(self, name: str, table_hash: str) -> str:
        packed = _packed_key(name, table_hash)
        return self._blobs.location(packed if self._blobs.exists(packed) else _plain_key(name, table_hash))

    def _draft(self, name: str, frame: pd.DataFrame, latest: str) -> _Draft:
        table_hash, data, is_large = _encoded(frame)
        if is_large:
            file = self._packed_anew(name, table_hash, data, latest)
        else:
            file = None if self._blobs.get(_plain_key(name, table_hash)) == data else data
        return _Draft(table_hash, data, is_large, file)

    def _packed_anew(self, name: str, table_hash: str, data: bytes, latest: str) -> bytes | None:
        # The base is found before the table is seen to be absent, so it is the older, and no ring can form.
        generation, bases = self._next_after(name, self._blobs.get(latest))
        with suppress(IntegrityError):
            self.read(name, table_hash)
            return None
        try:
            base = (next(iter(bases)), self._unpack(name, bases).data) if bases else None
        except IntegrityError:
            base = None
        return _pack(data, base, generation if base else 0)

    def _next_after(self, name: str, latest: bytes | None) -> tuple[int, Chain]:
        """A series' next generation, and the chain of its base.

        The base is the generation with the lowest bit of the number cleared: 6 for 7, 4 for 6, 0 for 4.
        Most differences then span a day or two, and no table is read from more than eight files.
        """
        if latest is None or not re.fullmatch(rb"[0-9a-f]{64}", latest):
            return 0, {}
        try:
            chain = self._chain(name, latest.decode())
        except IntegrityError:  # Pruned or damaged, so the series starts again.
            return 0, {}
        number = chain[latest.decode()].header.generation + 1
        if number >= GENERATIONS:
            return 0, {}
        bases = list(chain.items())
        while bases[0][1].header.generation > number & (number - 1):
            del bases[0]
        return number, dict(bases)

    def _unpack(self, name: str, chain: Chain) -> _Unpacked:
        table_hash, links = next(iter(chain)), list(chain.values())
        checksums = [link.checksum for link in links]
        last, data, unread = _unpacked.get(name), None, links
        if last and last.checksum in checksums:
            data, unread = last.data, links[: checksums.index(last.checksum)]
            if not unread and last.table_hash == table_hash:
                return last
        try:
            for link in reversed(unread):
                data = link.unpack(data)
        except (ZstdError, OSError):
            data = None
        if data is None or sha256(data) != table_hash:
            raise self._damaged(_packed_key(name, table_hash))
        found = _unpacked[name] = _Unpacked(table_hash, checksums[0], data)
        return found

    def _chain(self, name: str, table_hash: str | None) -> Chain:
        chain: Chain = {}
        while table_hash and table_hash not in chain:
            chain[table_hash] = self._packed(name, table_hash)
            table_hash = chain[table_hash].header.base
        return chain

    def _packed(self, name: str, table_hash: str) -> Packed:
        key = _packed_key(name, table_hash)
        stored = self._blobs.get(key)
        if stored is None:
            raise IntegrityError(
                f"The table {name}/{table_hash} is missing from {self._blobs.location('tables')}. "
                "Restore it, or run that date again."
            )
        last = _opened.get(name)
        if last and last[0] == stored:
            return last[1]
        packed = open_packed(stored, f"The table {self._blobs.location(key)}")
        if packed is None:
            raise self._damaged(key)
        if packed.header.base is None:
            _opened[name] = stored, packed
        return packed

    def _plain(self, name: str, table_hash: str) -> bytes | None:
        data = self._blobs.get(_plain_key(name, table_hash))
        if data is not None and sha256(data) != table_hash:
            raise self._damaged(_plain_key(name, table_hash))
        return data

    def _damaged(self, key: str) -> IntegrityError:
        return IntegrityError(
            f"The table {self._blobs.location(key)} no longer matches its hash. "
            "Restore it, or run that date again."
        )


def _is_large(table: pa.Table) -> bool:
    """By content alone. `nbytes` would also count how pandas happened to lay it out."""
    texts = (column for column in table.columns if column.type in (pa.string(), pa.large_string()))
    letters = sum(pc.sum(pc.binary_length(column)).as_py() or 0 for column in texts)
    return letters + 8 * table.num_rows * table.num_columns > _LARGE_BYTES


def _pack(data: bytes, base: tuple[str, bytes] | None = None, generation: int = 0) -> bytes:
    file = parquet_file(data)
    schema = file.schema_arrow
    header = Header(
        base=base[0] if base else None,
        generation=generation,
        size=len(data),
        arrow_schema=Header.describing(schema),
    )
    identifiers = file.read([_IDENTIFIERS])[_IDENTIFIERS].to_pylist() if _IDENTIFIERS in schema.names else []
    return pack(header, filter(None, identifiers), data, base[1] if base else None)


def _latest_key(name: str, series: str) -> str:
    return f"tables/v2/{name}/latest-{sha256(series.encode())[:16]}"


def _plain_key(name: str, table_hash: str) -> str:
    return f"tables/v1/{name}/{table_hash}.parquet"


def _packed_key(name: str, table_hash: str) -> str:
    return f"tables/v2/{name}/{table_hash}.parquet.zst"
