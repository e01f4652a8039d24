"""How much a file may hold. The whole exchange for twenty years is about 12 million rows and 1.4 GB."""

from schemas.errors import InputError

MB = 1024**2
FILE_BYTES = 4096 * MB
UNPACKED_BYTES = 4096 * MB
WORKBOOK_BYTES = 512 * MB
DOCUMENT_BYTES = 32 * MB
ROWS = 50_000_000
WORKSHEET_ROWS = 1_048_576
COLUMNS = 2_000
ARCHIVE_FILES = 50_000
ARCHIVE_DEPTH = 3

# Market data packs up to twenty-fold. Only padding packs a hundred-fold, so a small archive
# is refused long before it has filled the memory.
PACKING_RATIO = 100
ANY_RATIO_BYTES = 64 * MB


def unpacked_allowance(packed_bytes: int) -> int:
    return min(UNPACKED_BYTES, max(ANY_RATIO_BYTES, PACKING_RATIO * packed_bytes))


def check_bytes(name: str, size: int, limit: int, verb: str = "holds") -> None:
    if size > limit:
        raise InputError(
            f"{name} {verb} more than the limit of {limit // MB:,} MB for such a file. "
            "Check that it is the right file, or split it into smaller ones."
        )


def check_shape(name: str, rows: int = 0, columns: int = 0) -> None:
    for count, limit, what in ((rows, ROWS, "rows"), (columns, COLUMNS, "columns")):
        if count > limit:
            raise InputError(
                f"{name} has more than the limit of {limit:,} {what}. Split it into smaller files."
            )
