"""The `files` source. It keeps each file that gave rows, so that a run stays traceable if one changes."""

import datetime as dt
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

import pandas as pd

from resources.home import Home
from resources.sources.files.folder import DataFolder, Loaded, read_source_table
from resources.sources.files.universe import check_known, names_a_file, read_universe, with_others
from resources.stores.runs import Run
from schemas.errors import InputError
from schemas.runs import Cutoff, RunRequest
from schemas.settings.collect import CollectSettings
from schemas.sources import Noted


def check_source(home: Home, request: RunRequest, cutoff: Cutoff) -> None:
    check_files(request)


def open_source(home: Home, run: Run) -> AbstractContextManager["FilesSource"]:
    return nullcontext(FilesSource(home, run))


def ping_source(home: Home, settings: CollectSettings) -> str:
    return "The files source needs no connection."


def check_files(request: RunRequest) -> None:
    """Refuse a folder or list that cannot be used, before a run starts."""
    folder = _folder(request)
    if request.traits.is_folder:
        if folder is None:
            raise InputError("--source files needs a data folder. Give it with --data DIR.")
        folder.require(*([] if request.universe else ["universe"]))
        if not (folder.has("statements") or folder.has("key_ratios")):  # An export has its prices there.
            folder.require("candles")
    if folder is not None:
        folder.check_columns()
    if request.traits.is_folder or (request.universe and request.universe != "all"):
        _universe(request, folder)


def latest_export(request: RunRequest) -> dt.date | None:
    """The day of the newest prices, in a folder that has only those of screen exports."""
    folder = _folder(request) if request.traits.is_folder else None
    if folder is None or folder.has("candles"):
        return None
    figures = folder.fundamentals().table
    days = figures["period_end"][figures["item"] == "price"]
    return days.max().date() if len(days) else None


class FolderSource:
    """Beside a live source there may be no folder. Every table but the universe is then empty."""

    def __init__(self, home: Home, request: RunRequest) -> None:
        self._home, self._request = home, request
        self._folder = _folder(request)

    def universe(self) -> Noted:
        request = self._request
        listed = _universe(request, self._folder)
        if request.traits.is_folder and self._folder:
            peers = [peer for group in request.settings.research.peers.values() for peer in group]
            listed = with_others(listed, [*request.focus, *peers], self._folder)
        return self._kept(listed)

    def has(self, table: str) -> bool:
        return self._folder is not None and self._folder.has(table)

    def candles(self, companies: pd.DataFrame) -> Noted:
        return (
            self._kept(self._folder.candles(companies["symbol"])) if self._folder else self._empty("candles")
        )

    def corporate_actions(self, companies: pd.DataFrame) -> Noted:
        if self._folder is None:
            return self._empty("corporate_actions")
        return self._kept(self._folder.corporate_actions(companies["symbol"]))

    def fundamentals(self, companies: pd.DataFrame) -> Noted:
        if self._folder is None:
            return self._empty("statements")
        return self._kept(self._folder.fundamentals(companies["symbol"]))

    def news(self, companies: pd.DataFrame) -> Noted:
        return self._kept(self._folder.news(companies["symbol"])) if self._folder else self._empty("news")

    def announcements(self, companies: pd.DataFrame) -> Noted:
        if self._folder is None:
            return self._empty("announcements")
        return self._kept(self._folder.announcements(companies["symbol"]))

    def indices(self) -> Noted:
        return self._kept(self._folder.indices()) if self._folder else self._empty("indices")

    def macro(self) -> Noted:
        return self._kept(self._folder.macro()) if self._folder else self._empty("macro")

    def symbol_changes(self) -> Noted:
        return self._kept(self._folder.symbol_changes()) if self._folder else self._empty("symbol_changes")

    def universe_history(self) -> Noted:
        return (
            self._kept(self._folder.universe_history()) if self._folder else self._empty("universe_history")
        )

    def _empty(self, table: str) -> Noted:
        return read_source_table(table, [], self._request.settings.files)

    def _kept(self, loaded: Loaded) -> Noted:
        for file in loaded.files:
            if not self._home.blobs.exists(self._home.raw.key(file.raw_id)):
                self._home.raw.put(file.data)
        # The folder's own frame is cached for later runs, so the caller gets one that it may change.
        return Noted(loaded.table.copy(deep=False), loaded.notes)


class FilesSource(FolderSource):
    """A run's reading of the folder, which goes in the ledger."""

    def __init__(self, home: Home, run: Run) -> None:
        super().__init__(home, run.record.request)
        self._run = run

    def _kept(self, loaded: Loaded) -> Noted:
        kept = super()._kept(loaded)
        for file in loaded.files:
            self._home.ledger.append("file", self._run.id, name=file.name, raw_id=file.raw_id)
        return kept


def _folder(request: RunRequest) -> DataFolder | None:
    return DataFolder(Path(request.data), request.settings.files) if request.data else None


def _universe(request: RunRequest, folder: DataFolder | None) -> Loaded:
    listed = read_universe(request.universe, folder, request.settings.files)
    if request.traits.is_folder and folder and request.universe and not names_a_file(request.universe):
        check_known(listed, folder)
    return listed
