"""Lists of companies, corporate actions and changes of symbol."""

import itertools
from typing import Any

import orjson
import pyarrow as pa
import pyarrow.compute as pc

from resources.imports.download import Download
from resources.sources.files.layouts import LAYOUTS, SERIES, SYMBOL
from resources.tabular import dates, numbers
from resources.tabular.columns import Column, Header
from resources.tabular.reader import repeated
from resources.tabular.sheets import TextSheet
from resources.tabular.values import words
from schemas.errors import InputError

COMPANIES = (*LAYOUTS["universe"], Column("listed", "date", ("date of listing", "listing date")))
ACTIONS = (
    SYMBOL,
    Column("ex_date", "date", required=True),
    Column("subject", "text", ("purpose",)),
    Column("kind", "keyword"),
    Column("price_factor", "number"),
    SERIES,
)
CHANGES = (
    Column("old", "symbol", ("old symbol", "SM_KEY_SYMBOL"), required=True),
    Column("new", "symbol", ("new symbol", "SM_NEW_SYMBOL"), required=True),
    Column("date", "date", ("SM_APPLICABLE_FROM", "applicable from"), required=True),
)


def read_companies(download: Download, header: Header) -> str:
    table = download.complete(download.read(header, COMPANIES), "symbol")
    placeholder = pc.starts_with(table["symbol"].cast(pa.string()), "DUMMY")
    table = download.keep(table, pc.invert(placeholder), "a DUMMY placeholder")
    member = "industry" in header.keys or header.position(COMPANIES[-1]) is None
    table = table.append_column("as_of", pa.repeat(pc.max(table["listed"]), table.num_rows))
    download.add("companies", download.shares_only(table), member=member)
    return "constituents list" if member else "equity list (EQUITY_L)"


def read_actions(download: Download, header: Header) -> str:
    table = download.complete(download.shares_only(download.read(header, ACTIONS)), "symbol", "ex_date")
    download.add("actions", table)
    return "corporate actions"


def read_changes(download: Download, header: Header) -> str:
    download.add("changes", download.complete(download.read(header, CHANGES), "old", "new", "date"))
    return "symbol changes"


def headless_changes(sheet: TextSheet) -> Header | None:
    """The exchange's symbolchange.csv has no header: a name, two tickers and a date on each line."""
    top = [header for header in itertools.islice(sheet.headers(), 5) if header.separator == ","]
    for header in top:
        if len(header.names) != 4 or not dates.readings(header.names[3]):
            return None
        if not all(name.isupper() and " " not in name for name in header.names[1:3]):
            return None
    return Header(0, ("company", "old", "new", "date"), ",") if top else None


def read_instrument_master(download: Download, text: bytes) -> str | None:
    """Upstox's NSE.json. Its rows are numbered from 1, like those of any file."""
    try:
        instruments = orjson.loads(text)
    except orjson.JSONDecodeError as error:
        raise InputError(f"{download.sheet.name} is damaged JSON ({error}). Download it again.") from None
    if not isinstance(instruments, list):
        return None
    shares = {
        row: instrument
        for row, instrument in enumerate(instruments, start=1)
        if isinstance(instrument, dict) and instrument.get("segment") == "NSE_EQ"
    }
    download.set_aside["another segment than NSE_EQ"] += len(instruments) - len(shares)

    def text_of(key: str) -> pa.Array:
        return pa.array([str(each.get(key) or "") for each in shares.values()], pa.string())

    table = pa.table(
        {
            "symbol": words(text_of("trading_symbol"), "symbol"),
            "name": words(text_of("name"), "text"),
            "isin": words(text_of("isin"), "symbol"),
            "series": words(text_of("instrument_type"), "keyword"),
            "tick_size": pa.array([_rupees(each.get("tick_size")) for each in shares.values()], pa.float64()),
            "raw_id": repeated(download.sheet.part.file.raw_id, len(shares)),
            "raw_path": repeated(download.sheet.path, len(shares)),
            "raw_row": pa.array(list(shares), pa.int64()),
        }
    )
    download.add("companies", download.shares_only(download.complete(table, "symbol")), member=False)
    return "Upstox instrument master"


def _rupees(paise: Any) -> float | None:
    value = numbers.parse_number(str(paise), "point")
    return value / 100 if value else None
