"""The companies that a run is about: `--universe FILE`, `all`, `SYM,SYM`, or the data folder's own list."""

import difflib
import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import pandas as pd

from resources.sources.files.folder import SUFFIXES, DataFolder, Loaded, company_list, read_source_table
from resources.sources.files.layouts import LAYOUTS
from resources.tabular.file import File, unpack
from resources.tabular.reader import find_header
from resources.tabular.sheets import TextSheet, sheets_of
from resources.tabular.symbols import clean_symbol
from resources.tabular.text import printable
from schemas.errors import InputError
from schemas.renames import Renames
from schemas.runs import Note
from schemas.settings.files import FileSettings
from schemas.tables.provenance import PROVENANCE
from schemas.tables.source import SOURCE_UNIVERSE

_TICKER = re.compile(r"[A-Z0-9][A-Z0-9&._-]{0,29}")
_DETAILS = [field.name for field in SOURCE_UNIVERSE.fields if field.nullable and field not in PROVENANCE]


def names_a_file(choice: str) -> bool:
    return "/" in choice or choice.lower().endswith(SUFFIXES)


def read_universe(choice: str | None, folder: DataFolder | None, settings: FileSettings) -> Loaded:
    if choice is None or choice.strip().lower() == "all":
        if folder is None:
            raise InputError(
                "No companies were named. Give --universe FILE, --universe SYM,SYM or --data DIR."
            )
        listed = folder.universe() if choice is None else _everything(folder)
    else:
        file = _list_file(Path(choice)) if names_a_file(choice) else _typed_list(choice, "--universe")
        listed = company_list(read_source_table("universe", [file], settings), settings)
    if listed.table.empty:
        raise InputError(
            "The universe lists no company share. Add symbols to it, or choose another --universe."
        )
    if folder is None:
        return listed
    listed = _renamed(listed, folder)
    return listed if choice is None else _described(listed, folder)


def with_others(listed: Loaded, symbols: Iterable[str], folder: DataFolder) -> Loaded:
    """Add those of `symbols` that have prices in the folder, such as the subject of a research run."""
    absent = set(symbols) - set(listed.table["symbol"])
    if not absent:
        return listed
    renames, everything = Renames(folder.symbol_changes().table), _everything(folder)
    absent = {symbol if symbol in folder.priced_symbols() else renames.latest(symbol) for symbol in absent}
    added = everything.table[everything.table["symbol"].isin(absent)].reset_index(drop=True)
    added = _described(Loaded(added), folder).table
    frame = pd.concat([listed.table, added]).drop_duplicates("symbol")
    files = [file for file in everything.files if file.raw_id in set(added["raw_id"])]
    return Loaded(SOURCE_UNIVERSE.conform(frame), listed.notes, tuple(dict.fromkeys([*listed.files, *files])))


def check_known(listed: Loaded, folder: DataFolder) -> None:
    """A typed symbol that the folder has never heard of is a slip, not a company without data."""
    known = folder.priced_symbols() | set(_own_list(folder).table["symbol"])
    for symbol in listed.table["symbol"][~listed.table["symbol"].isin(known)]:
        near = difflib.get_close_matches(symbol, sorted(known), n=3, cutoff=0.7)
        advice = f"Did you mean {' or '.join(near)}?" if near else "Check the symbol, or import its prices."
        raise InputError(f"{symbol} is not in the data folder {folder.path}. {advice}")


def _typed_list(text: str, origin: str) -> File:
    """Typed symbols become a small file, so that they have a place like any other row."""
    symbols = [clean_symbol(word) for word in re.split(r"[,;\s]+", text) if word]
    for symbol in symbols:
        if not _TICKER.fullmatch(symbol):
            raise InputError(
                f"{origin} has {printable(symbol, 40)!r}, which is not a symbol. "
                "Give symbols like TCS,M&M, a file with a symbol column, or `all`."
            )
    return File("symbols.csv", "\n".join(["symbol", *symbols, ""]).encode())


def _list_file(path: Path) -> File:
    """A table with a symbol column, or a bare list with one symbol on each line."""
    file = File.read(path)
    sheet = next((sheet for part in unpack(file) for sheet in sheets_of(part)), None)
    if isinstance(sheet, TextSheet) and not find_header(sheet, LAYOUTS["universe"]):
        lines = [line.strip(' \t",;') for line in sheet.data.decode().split("\n") if not line.startswith("#")]
        if any(lines) and all(_TICKER.fullmatch(clean_symbol(line)) for line in lines if line):
            return _typed_list(" ".join(lines), file.name)
    return file


def _own_list(folder: DataFolder) -> Loaded:
    return folder.universe() if folder.has("universe") else Loaded(SOURCE_UNIVERSE.frame())


def _details(folder: DataFolder) -> pd.DataFrame:
    return pd.concat([_own_list(folder).table, folder.companies().table]).drop_duplicates("symbol")


def _everything(folder: DataFolder) -> Loaded:
    own, priced = _own_list(folder), folder.priced()
    frame = pd.concat([own.table, priced.table]).drop_duplicates("symbol")
    return Loaded(SOURCE_UNIVERSE.conform(frame), own.notes, own.files + priced.files)


def _renamed(listed: Loaded, folder: DataFolder) -> Loaded:
    """A ticker that still has prices of its own is left alone: it may have gone to another company."""
    own, renames = _details(folder), Renames(folder.symbol_changes().table)
    by_isin = dict(own[["isin", "symbol"]].dropna().to_numpy())
    current = set(own["symbol"].tolist())
    moved = {}
    for symbol, isin in listed.table[["symbol", "isin"]].to_numpy():
        new = renames.latest(symbol) if symbol in renames or symbol in current else by_isin.get(isin, symbol)
        if new != symbol and symbol not in folder.priced_symbols():
            moved[symbol] = new
    if not moved:
        return listed
    notes = tuple(
        Note(code="renamed", text=f"The list says {old}, which is now {new}.", symbol=new)
        for old, new in sorted(moved.items())
    )
    frame = listed.table.assign(symbol=listed.table["symbol"].replace(moved)).drop_duplicates("symbol")
    return replace(listed, table=SOURCE_UNIVERSE.conform(frame), notes=listed.notes + notes)


def _described(listed: Loaded, folder: DataFolder) -> Loaded:
    """Fill in what the list leaves out, such as which companies are lenders."""
    details = _details(folder).set_index("symbol").reindex(listed.table["symbol"])
    frame = listed.table.fillna(details[_DETAILS].reset_index(drop=True))
    return replace(listed, table=SOURCE_UNIVERSE.conform(frame))
