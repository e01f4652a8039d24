"""Attack: the auditor tries to strike claims, and its attacks are checked in turn. A model is live."""

import pandas as pd

from schemas.tables.claims import AUDITED_CLAIMS, VALIDATED_CLAIMS
from stockpicker_assets.assets.base.door import approved_door
from stockpicker_assets.assets.base.guards import AnalystResource, BudgetResource
from stockpicker_assets.assets.base.table_asset import Step, carried_over, table_asset
from stockpicker_assets.core.analysts.auditor import run_auditor
from stockpicker_assets.core.claims.audit import apply_audits
from stockpicker_assets.core.claims.facts import Facts
from stockpicker_assets.core.claims.tables import from_table, to_table
from stockpicker_assets.core.screen import shortlisted


@table_asset(
    AUDITED_CLAIMS,
    checks={"every_batch_audited": "No audit failed. A company that was not audited cannot be a buy."},
    lineage=carried_over(VALIDATED_CLAIMS, AUDITED_CLAIMS),
)
def audited_claims(
    step: Step,
    validated_claims: pd.DataFrame,
    shortlist: pd.DataFrame,
    spend_plan: pd.DataFrame,
    budget: BudgetResource,
    analyst: AnalystResource,
) -> pd.DataFrame:
    """Every claim and attack with its verdict, and which claims were struck or disputed."""
    snapshot = step.run.snapshot
    with approved_door(step, spend_plan, budget, analyst) as door:
        hearing = from_table(validated_claims)
        audits = run_auditor(door, snapshot, hearing, shortlisted(shortlist), step.settings)
    hearing = apply_audits(hearing, audits, Facts.from_snapshot(snapshot, step.settings))
    failed = sum(audit.status == "failed" for audit in audits)
    step.check("every_batch_audited", not failed, f"{failed} of {len(audits)} batches were not audited.")
    step.metadata |= {
        "standing": sum(claim.standing for claim in hearing.claims),
        "struck": sum(claim.struck_by is not None for claim in hearing.claims),
    }
    return to_table(hearing, AUDITED_CLAIMS)
