"""A broker's holdings export: Zerodha's Kite and Console layouts, or plain symbol, quantity and cost."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from resources.tabular.columns import Column
from resources.tabular.reader import read_table
from resources.tabular.symbols import clean_symbol
from resources.tabular.text import printable
from schemas.errors import InputError
from schemas.holdings import Holding
from schemas.settings.files import FileSettings

MAX_ROWS = 2000
MAX_FIGURE = 1e12

# Console splits a holding over several columns. Its "Quantity Long Term" repeats part of them.
_FURTHER_SHARES = ("Quantity Discrepant", "Quantity Pledged (Margin)", "Quantity Pledged (Loan)")
_COLUMNS = (
    Column(
        "symbol",
        "text",
        ("instrument", "tradingsymbol", "ticker", "stock symbol", "nse symbol", "scrip", "stock"),
        required=True,
    ),
    Column("quantity", "number", ("qty", "quantity available", "shares", "units", "net qty"), required=True),
    Column(
        "avg cost",
        "number",
        (
            "average price",
            "avg price",
            "average cost",
            "average buy price",
            "buy price",
            "cost price",
            "cost",
        ),
    ),
    Column("ltp", "number", ("last price", "previous closing price", "current price", "closing price")),
    Column("isin", "text", ("isin code",)),
    Column("cur val", "number"),
    *(Column(name, "number") for name in _FURTHER_SHARES),
)


def read_holdings(path: Path, settings: FileSettings) -> tuple[Holding, ...]:
    """One holding for each symbol, in the file's order. Several lots of a symbol are added up."""
    table = _without_combined_sheet(read_table(path, _COLUMNS, settings))
    if len(table) > MAX_ROWS:
        raise InputError(f"{path.name} has over {MAX_ROWS:,} rows of holdings. Split it into smaller files.")
    lots = [lot for row in table.to_dict("records") if (lot := _lot(row, path))]
    if not lots:
        raise InputError(f"{path.name} lists no holdings. It needs a row with a symbol and a quantity.")
    return added_up(lots)


def added_up(lots: Sequence[Holding]) -> tuple[Holding, ...]:
    by_symbol: dict[str, list[Holding]] = {}
    for lot in lots:
        by_symbol.setdefault(lot.symbol, []).append(lot)
    return tuple(map(_as_one, by_symbol.values()))


def _without_combined_sheet(table: pd.DataFrame) -> pd.DataFrame:
    """Console's workbook lists everything twice: by kind, and again on a sheet named Combined."""
    combined = table["raw_path"].astype("str").str.lower().str.contains("combined")
    return table if combined.all() else table[~combined]


def _lot(row: dict[Any, Any], path: Path) -> Holding | None:
    given = {name: value for name, value in row.items() if not pd.isna(value)}
    where = f"{path.name}, row {row['raw_row']}"
    if "symbol" not in given:
        raise InputError(f"{where} has figures but no symbol. Fill it in, or delete the row.")
    symbol = clean_symbol(given["symbol"])
    if "quantity" not in given:
        raise InputError(f"{where}: {printable(symbol, 40)} has no quantity. Fill it in, or delete the row.")
    for name in ("quantity", "avg cost", "ltp", *_FURTHER_SHARES):
        if not 0 <= given.get(name, 0) < MAX_FIGURE:
            raise InputError(
                f"{where}: the {name.lower()} of {printable(symbol, 40)} is {given[name]:g}. "
                "A holding's figures are positive amounts, so correct it or delete the row."
            )
    quantity = sum(given.get(name, 0) for name in ("quantity", *_FURTHER_SHARES))
    if not quantity:  # Kite keeps a row for a day after its last share is sold.
        return None
    return Holding(
        symbol=symbol,
        quantity=quantity,
        cost=given.get("avg cost") or None,  # Brokers write 0 where they do not know what was paid.
        price=given.get("ltp") or None,
        isin=given.get("isin", "").upper() or None,
        indian=symbol != given["symbol"].upper() or "cur val" in given or given.get("isin", "")[:2] == "IN",
    )


def _as_one(lots: Sequence[Holding]) -> Holding:
    if len(lots) == 1:
        return lots[0]
    quantity = sum(lot.quantity for lot in lots)
    paid = sum(lot.quantity * (lot.cost or math.nan) for lot in lots)
    cost = None if math.isnan(paid) else round(paid / quantity, 4)
    return lots[0].model_copy(update={"quantity": quantity, "cost": cost})
