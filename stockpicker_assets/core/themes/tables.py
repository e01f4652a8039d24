"""Theme records as tables, and back."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

import pandas as pd

from schemas.record import Record
from schemas.tables.table import Table
from schemas.tables.themes import THEME_LEADS
from schemas.themes import Attack, Axis, Lead, Rating, Theme
from stockpicker_assets.core.themes.research import searches_made

Stored = TypeVar("Stored", bound=Record)


def _row(record: Record, **more: object) -> dict[str, object]:
    return record.model_dump(mode="json") | {"record": record.to_bytes().decode()} | more


def leads_table(leads: Iterable[Lead]) -> pd.DataFrame:
    return THEME_LEADS.frame(_row(lead, searches=searches_made(lead.searches)) for lead in leads)


def answers_table(table: Table, leads: Sequence[Lead], answers: Sequence[Rating | Attack]) -> pd.DataFrame:
    pairs = zip(leads, answers, strict=True)
    return table.frame(_row(answer, topic=lead.topic, title=lead.title) for lead, answer in pairs)


def themes_table(table: Table, themes: Iterable[Theme]) -> pd.DataFrame:
    return table.frame(_row(theme, **{axis.value: theme.score(axis) for axis in Axis}) for theme in themes)


def records(kind: type[Stored], table: pd.DataFrame) -> list[Stored]:
    return [kind.from_stored(text.encode(), f"A stored {kind.__name__.lower()}") for text in table["record"]]
