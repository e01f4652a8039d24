"""Reading the economic series. A run goes on without them, and says so."""

import csv
import datetime as dt
import io
import math
from collections.abc import Iterable
from typing import Any, NamedTuple

import orjson

from resources import clock
from resources.home import Home
from resources.sources.allowlist import Read, Service
from resources.sources.collection import Collection
from resources.sources.collector.connection import Parser
from resources.sources.economy.reads import AREAS, INDICATORS, SERVICE
from resources.sources.live import collecting, stand_in
from resources.sources.parsed import number
from resources.stores.runs import Run
from schemas.errors import ServiceError
from schemas.runs import Note
from schemas.sources import Noted
from schemas.tables.source import SOURCE_MACRO

RATE_HISTORY_DAYS = 800


class Observation(NamedTuple):
    date: dt.date
    value: float
    freq: str
    raw_path: str
    raw_row: int


def parse_world_bank(body: bytes) -> list[Observation]:
    """An error also comes as a 200, with a list of one."""
    _, rows = orjson.loads(body)
    return [
        Observation(dt.date(int(row["date"]), 12, 31), value, "Y", "/1", position)
        for position, row in enumerate(rows or ())
        if not math.isnan(value := number(row["value"]))
    ]


def parse_bis(body: bytes) -> list[Observation]:
    rows = csv.DictReader(io.StringIO(body.decode("utf-8-sig"), newline=""))
    try:
        if not {"TIME_PERIOD", "OBS_VALUE"} <= set(rows.fieldnames or ()):
            raise ValueError("not a table of observations")
        return [
            Observation(dt.date.fromisoformat(row["TIME_PERIOD"]), value, "D", "", rows.line_num)
            for row in rows
            if not math.isnan(value := number(row["OBS_VALUE"]))
        ]
    except csv.Error as error:
        raise ValueError("not CSV") from error


def economy(home: Home, run: Run, currencies: Iterable[str], market: Service) -> Noted:
    """The series of each currency's economy, named like `USD:policy_rate`."""
    if (stand_in(market) or clock.is_set_by_hand()) and not stand_in(SERVICE):
        # A rehearsal against a stand-in must not reach out to real services.
        return Noted(SOURCE_MACRO.frame(), (_missing("the economy", f"set {SERVICE.address_variable} too"),))
    rows: list[dict[str, Any]] = []
    notes = []
    with collecting(home, run, SERVICE) as collection:
        for currency in sorted(set(currencies)):
            if currency not in AREAS:
                notes.append(_missing(f"the economy of {currency}", "it is not on the allowlist"))
                continue
            for group, parse in _reads(currency, run.date):
                found, problems = _fetch(collection, group, parse)
                rows += found
                notes += problems
    return Noted(SOURCE_MACRO.frame(rows), tuple(notes))


def _reads(currency: str, date: dt.date) -> Iterable[tuple[dict[str, Read], Parser]]:
    """One group for each provider, so that an outage of one is waited for once and spares the other."""
    area = AREAS[currency]
    fixed = {"country": area.world_bank, "format": "json", "per_page": "100"}
    yearly = {
        f"{currency}:{name}": Read("world_bank_indicator", fixed | {"indicator": code})
        for name, code in INDICATORS.items()
    }
    yield yearly, parse_world_bank
    if area.bis:
        start = str(date - dt.timedelta(days=RATE_HISTORY_DAYS))
        read = Read("bis_policy_rate", {"area": area.bis, "format": "csv", "startPeriod": start})
        yield {f"{currency}:policy_rate": read}, parse_bis


def _fetch(
    collection: Collection, reads: dict[str, Read], parse: Parser
) -> tuple[list[dict[str, Any]], list[Note]]:
    try:
        answers = dict(zip(reads, collection.answers(list(reads.values()), parse), strict=True))
    except ServiceError:
        return [], [_missing(series, "its provider did not answer") for series in reads]
    rows = [
        observation._asdict() | {"series": series, "raw_id": answer.raw_id}
        for series, answer in answers.items()
        for observation in answer.value or ()
    ]
    return rows, [
        _missing(name, each.problem or "it is empty") for name, each in answers.items() if not each.value
    ]


def _missing(what: str, reason: str) -> Note:
    return Note(code="no_macro", text=f"No data for {what}: {reason}.")
