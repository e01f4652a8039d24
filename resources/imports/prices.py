"""Daily prices: the three bhavcopies, NSE's per-symbol download, Yahoo and yfinance."""

import datetime as dt
import re
from functools import reduce
from pathlib import PurePosixPath

import pyarrow as pa
import pyarrow.compute as pc

from resources.imports.download import Download
from resources.tabular.columns import Column, Header
from resources.tabular.symbols import clean_symbol
from schemas.errors import InputError

PRICES = (
    Column("date", "date", ("TradDt", "DATE1", "TIMESTAMP", "datetime"), required=True),
    Column("symbol", "symbol", ("TckrSymb", "ticker")),
    Column("series", "keyword", ("SctySrs",)),
    Column("isin", "symbol"),
    Column("open", "number", ("OpnPric", "OPEN_PRICE"), required=True),
    Column("high", "number", ("HghPric", "HIGH_PRICE"), required=True),
    Column("low", "number", ("LwPric", "LOW_PRICE"), required=True),
    Column("close", "number", ("ClsPric", "CLOSE_PRICE"), required=True),
    Column("volume", "number", ("TtlTradgVol", "TTL_TRD_QNTY", "TOTTRDQTY", "Total Traded Quantity"), True),
    Column("adj_factor", "number"),
)
_UDIFF = (*PRICES, Column("expiry", "label", ("XpryDt",)), Column("exchange", "keyword", ("Src",)))
# A header that only one of the exchange's formats has. All of them hold prices as traded.
_EXCHANGE_FORMATS = {
    "tckrsymb": "bhavcopy (UDiFF)",
    "date1": "bhavcopy (full)",
    "tottrdqty": "bhavcopy (legacy)",
    **dict.fromkeys(("prevclose", "ltp", "vwap", "52wh", "totaltradedquantity"), "NSE per-symbol download"),
}
_NAMED_FOR_A_SYMBOL = (
    re.compile(r"(?i)quote-equity-(.+?)-(?:eq|be|bz|sm|st|all)?-?\d\d-\d\d-\d{4}"),
    re.compile(r"(?i)([a-z0-9&-]+\.(?:ns|bo))(?![a-z])"),
    re.compile(r"(\^?[A-Z0-9&-]*[A-Z][A-Z0-9&-]*)(?: ?\(\d+\))?\.(?i:csv|xlsx|parquet)"),
)
_DAY_IN_NAME = {r"(?<!\d)\d{8}(?!\d)": ("%d%m%Y", "%Y%m%d"), r"\d\d[A-Za-z]{3}\d{4}": ("%d%b%Y",)}


def read_prices(download: Download, header: Header) -> str:
    exchange = next((name for key, name in _EXCHANGE_FORMATS.items() if key in header.keys), None)
    table = download.read(header, _UDIFF if "tckrsymb" in header.keys else PRICES)
    if "expiry" in table.column_names:
        table = download.keep(table, table["expiry"].is_null(), "futures or options")
        table = download.keep(table, pc.is_in(table["exchange"], pa.array(["nse", None])), "another exchange")
    if exchange and exchange.startswith("bhavcopy"):
        _compare_with_name(download, table)
    named = header.position(PRICES[1]) is not None
    _add(download, table, None if named else _symbol(download), traded=exchange is not None)
    if exchange or named:
        return exchange or "table of adjusted prices"
    _note_dividends(download, header)
    return "Yahoo prices"


def read_yfinance(download: Download, fields: Header, tickers: Header) -> str:
    """yfinance puts each column's field on one line and its ticker on another."""
    dates = fields.keys.index("price")
    below = max(fields.row, tickers.row)
    has_date_line = any(h.row == below + 1 and "date" in h.keys for h in download.sheet.headers())
    for ticker in dict.fromkeys(name for at, name in enumerate(tickers.names) if name and at != dates):
        pairs = enumerate(zip(fields.names, tickers.names, strict=False))
        names = tuple("date" if at == dates else field if of == ticker else "" for at, (field, of) in pairs)
        header = Header(below + has_date_line, names, fields.separator)
        if len(header.found(PRICES)) == 1:
            continue
        if absent := header.lacks(PRICES):
            raise InputError(f"{download.sheet.name} has no column {absent[0].name}. Download it again.")
        _add(download, download.read(header, PRICES), clean_symbol(ticker), traded=False)
    _note_dividends(download, fields)
    return "yfinance prices"


def _add(download: Download, table: pa.Table, symbol: str | None, traded: bool) -> None:
    table = download.complete(download.shares_only(table), "date", *([] if symbol else ["symbol"]))
    sound = [pc.greater(table[name], 0.0) for name in ("open", "high", "low", "close")]
    sound.append(pc.greater_equal(table["volume"], 0.0))
    table = download.keep(table, reduce(pc.and_, sound), "a missing, zero or negative price or volume")
    table = table.drop_columns([name for name in ("expiry", "exchange") if name in table.column_names])
    download.add("prices", table, traded=traded, **({"symbol": symbol} if symbol else {}))


def _file_name(download: Download) -> str:
    return PurePosixPath(download.sheet.part.path or download.sheet.part.file.name).name


def _symbol(download: Download) -> str:
    if download.symbol:
        return download.symbol
    for pattern in _NAMED_FOR_A_SYMBOL:
        if found := pattern.match(_file_name(download).replace("%26", "&")):
            return clean_symbol(found[1])
    raise InputError(
        f"{download.sheet.name} holds one company's prices but does not say whose. "
        "Import it with --symbol SYMBOL, or name it like RELIANCE.NS.csv."
    )


def _note_dividends(download: Download, header: Header) -> None:
    if "adjclose" not in header.keys:
        download.notes.append(
            "Yahoo prices with no Adj Close column are adjusted for dividends too, so older ones lie "
            "a little below the traded price. In yfinance, auto_adjust=False avoids that."
        )


def _compare_with_name(download: Download, table: pa.Table) -> None:
    """Asked for a holiday, the exchange serves the day before under the holiday's name."""
    named = set()
    for pattern, spellings in _DAY_IN_NAME.items():
        for text in re.findall(pattern, _file_name(download)):
            named |= {day for spelling in spellings if (day := _day(text, spelling))}
    inside = pc.max(table["date"]).as_py()
    if named and inside and inside not in named:
        download.notes.append(
            f"{download.sheet.name} is named for {max(named):%Y-%m-%d}, but its rows are dated "
            f"{inside:%Y-%m-%d}. The date inside is used."
        )


def _day(text: str, spelling: str) -> dt.datetime | None:
    try:
        day = dt.datetime.strptime(text, spelling)
    except ValueError:
        return None
    return day if 1990 < day.year < 2100 else None
