"""A door that answers from a script or as the offline analyst, and keeps what it was asked."""

import json
from dataclasses import replace

import pandas as pd

from resources.models import offline
from schemas.calls import ModelReply
from schemas.tables.market import EVIDENCE_INDEX
from stockpicker_assets.core.analysts.analysts import run_analysts
from stockpicker_assets.core.analysts.auditor import run_auditor
from stockpicker_assets.core.claims.audit import apply_audits
from stockpicker_assets.core.claims.check import check_answers
from stockpicker_assets.core.claims.facts import Facts
from stockpicker_assets.core.indicators.evidence.records import record

NO_TICKET = ModelReply(call="", failure="no ticket was left")


class ScriptedDoor:
    """`script(call)` gives text, JSON or a whole reply. With None, the offline analyst answers."""

    def __init__(self, script=lambda call: None):
        self.script = script
        self.calls = []
        self.discarded = []

    def ask(self, call):
        self.calls.append(call)
        said = self.script(call)
        if isinstance(said, ModelReply):
            return said
        if said is None:
            said = offline.answer(call.model_dump(mode="json"))
        return ModelReply(call="", text=said if isinstance(said, str) else json.dumps(said))

    def each(self, work, items):
        return [work(item) for item in items]

    def discard(self, call):
        self.discarded.append(call.purpose)


def offline_reply(call):
    return json.loads(offline.answer(call.model_dump(mode="json")))


def prompt_of(call):
    return "\n".join([call.system, *(message.content for message in call.messages)])


def hear(door, snapshot, symbols, settings):
    """Argue, check, attack and check again."""
    facts = Facts.from_snapshot(snapshot, settings)
    hearing = check_answers(run_analysts(door, snapshot, symbols, settings), facts)
    return apply_audits(hearing, run_auditor(door, snapshot, hearing, symbols, settings), facts)


def with_headlines(snapshot, symbol, *titles, summary=""):
    """The snapshot with further headlines for a company, dated on its last day."""
    date = snapshot.manifest.date
    sources = [{"raw_id": "0" * 64, "raw_path": "", "rows": [[2, 2]]}]
    added = EVIDENCE_INDEX.frame(
        record(symbol, "news_article", date, {"date": str(date), "title": title, "summary": summary}, sources)
        for title in titles
    )
    index = pd.concat([snapshot.table("evidence_index"), added], ignore_index=True)
    return replace(
        snapshot, table=lambda name: index if name == "evidence_index" else snapshot.table(name), derived={}
    )
