"""Screen: the shortlist, and what arguing it may cost. Nothing is live."""

import pandas as pd

from resources.governance.seal import seal_level
from schemas.runs import Note
from schemas.sources import Noted
from schemas.tables.plan import SPEND_PLAN
from schemas.tables.screen import SHORTLIST
from stockpicker_assets.assets.define import Step, table_asset
from stockpicker_assets.core import plan
from stockpicker_assets.core.desk.subjects import with_subjects
from stockpicker_assets.core.plan.daily import daily_plan
from stockpicker_assets.core.screen import funnel, screen, shortlisted


@table_asset(SHORTLIST, phase="screen", after=["snapshot"])
def shortlist(step: Step) -> Noted:
    """Every company's result at the gate, with the reasons, and the rank of those that passed."""
    screened = screen(step.run.snapshot.table("indicator_rows"), step.settings)
    if focus := step.run.record.request.focus:
        screened = with_subjects(screened, focus)
    step.metadata |= funnel(screened.table).model_dump()
    return screened


@table_asset(SPEND_PLAN, phase="screen", after=["snapshot"], lineage={"symbols": [("shortlist", "symbol")]})
def spend_plan(step: Step, shortlist: pd.DataFrame) -> Noted:
    """Every model call that the run may make, with its worst-case cost. Approve it by its `hash`."""
    compiled = daily_plan(step.run.snapshot, shortlisted(shortlist), step.settings, seal_level())
    step.metadata |= {
        "hash": compiled.hash,
        "total_usd": compiled.total_usd,
        "expected_usd": compiled.expected_usd,
        "tickets": compiled.tickets,
        "seal_level": compiled.seal_level,
    }
    return Noted(plan.to_table(compiled), (Note(code="plan_hash", text=compiled.hash),))
