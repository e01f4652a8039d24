"""What a live source cannot tell, and a list or a data folder beside it can."""

from pathlib import Path
from typing import Protocol

import pandas as pd

from resources.sources.files.folder import DataFolder
from resources.sources.files.source import FilesSource
from resources.sources.files.universe import names_a_file
from schemas.runs import Note, RunRequest
from schemas.sources import Noted
from schemas.tables.source import SOURCE_UNIVERSE


class Companion(Protocol):
    def universe(self) -> Noted:
        """The companies that were asked for. It is not called for `--universe all`."""

    def known_companies(self) -> pd.DataFrame:
        """Every company whose industry or kind is known."""

    def has(self, table: str) -> bool: ...

    def corporate_actions(self, companies: pd.DataFrame) -> Noted: ...

    def announcements(self, companies: pd.DataFrame) -> Noted: ...

    def macro(self) -> Noted: ...

    def symbol_changes(self) -> Noted: ...

    def universe_history(self) -> Noted: ...


class UserFiles(FilesSource):
    """The user's `--universe` and `--data`, either of which may be absent."""

    def universe(self) -> Noted:
        named = self._request.universe or self.has("universe")
        return super().universe() if named else Noted(SOURCE_UNIVERSE.frame())

    def known_companies(self) -> pd.DataFrame:
        if not (self._request.data and self.has("universe")):
            return SOURCE_UNIVERSE.frame()
        return DataFolder(Path(self._request.data), self._request.settings.files).universe().table

    def corporate_actions(self, companies: pd.DataFrame) -> Noted:
        actions = super().corporate_actions(companies)
        if self.has("corporate_actions"):
            return actions
        text = (
            "The source shows no demergers or rights issues, so a gap in prices stays unexplained. "
            "Give a folder with a corporate_actions table as --data to supply them."
        )
        return Noted(actions.table, (Note(code="no_actions", text=text),))


def is_typed(universe: str | None) -> bool:
    """Whether `--universe` is symbols joined by commas."""
    return universe not in (None, "all") and not names_a_file(universe or "")


def also_wanted(request: RunRequest) -> list[str]:
    """The subjects of a research run and their named peers, which need not be in the universe."""
    peers = [peer for group in request.settings.research.peers.values() for peer in group]
    return list(dict.fromkeys([*request.focus, *peers]))
