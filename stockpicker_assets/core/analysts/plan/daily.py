"""The spend plan for arguing and auditing a shortlist."""

from collections.abc import Sequence

from schemas.plan import SealLevel, SpendPlan
from schemas.settings import Settings
from schemas.snapshot import Snapshot
from stockpicker_assets.core.analysts.analysts import analyst_calls
from stockpicker_assets.core.analysts.auditor import auditor_slots
from stockpicker_assets.core.analysts.plan.compile import compile_plan
from stockpicker_assets.core.analysts.prompts import prompts_digest


def daily_plan(snapshot: Snapshot, symbols: Sequence[str], settings: Settings, seal: SealLevel) -> SpendPlan:
    bound_to = {"snapshot": snapshot.hash, "prompts": prompts_digest()}

    def build() -> SpendPlan:
        calls, slots = analyst_calls(snapshot, symbols, settings), auditor_slots(snapshot, symbols, settings)
        return compile_plan(bound_to, calls, slots, settings, seal)

    return snapshot.shared(SpendPlan, (bound_to, tuple(symbols), settings, seal), build)
