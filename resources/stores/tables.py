"""Immutable Parquet tables, addressed by their hash."""

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from resources.stores.blobs import Blobs
from schemas.errors import IntegrityError
from schemas.hashing import sha256


def encode(frame: pd.DataFrame) -> bytes:
    # pandas' own metadata names its version, which would change the hash at every upgrade.
    table = pa.Table.from_pandas(frame, preserve_index=False).replace_schema_metadata(
        {"stockpicker_format": "1"}
    )
    labels = [field.name for field in table.schema if pa.types.is_dictionary(field.type)]
    sink = pa.BufferOutputStream()
    pq.write_table(
        table.combine_chunks(), sink, compression="zstd", use_dictionary=labels, write_statistics=False
    )
    return sink.getvalue().to_pybytes()


def decode(data: bytes) -> pd.DataFrame:
    return pq.ParquetFile(pa.BufferReader(data)).read().to_pandas()


class TableStore:
    def __init__(self, blobs: Blobs) -> None:
        self._blobs = blobs

    @staticmethod
    def key(name: str, table_hash: str) -> str:
        return f"tables/v1/{name}/{table_hash}.parquet"

    def put(self, name: str, frame: pd.DataFrame) -> str:
        data = encode(frame)
        table_hash = sha256(data)
        if self._blobs.get(self.key(name, table_hash)) != data:
            self._blobs.put(self.key(name, table_hash), data)
        return table_hash

    def get(self, name: str, table_hash: str) -> pd.DataFrame:
        return decode(self.read(name, table_hash))

    def read(self, name: str, table_hash: str) -> bytes:
        data = self._blobs.get(self.key(name, table_hash))
        if data is None or sha256(data) != table_hash:
            state = "is missing" if data is None else "no longer matches its hash"
            raise IntegrityError(
                f"The table {self.location(name, table_hash)} {state}. Restore it, or run that date again."
            )
        return data

    def location(self, name: str, table_hash: str) -> str:
        return self._blobs.location(self.key(name, table_hash))
