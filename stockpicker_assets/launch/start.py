"""Starting a run for an order, and waiting for it. Dagster takes seconds to import, so that comes late."""

import uuid
from collections.abc import Mapping
from contextlib import nullcontext

from resources import progress
from resources.home import Home
from resources.stores.runs import ENDING, Run
from schemas.graph import with_ancestors
from schemas.orders import Order
from stockpicker_assets.launch.orders import check_order
from stockpicker_assets.launch.reading_ahead import reading_ahead
from stockpicker_assets.queries.inputs import inheritable


def launch(home: Home, order: Order, run_id: str | None = None, tags: Mapping[str, str] = {}) -> Run:
    """Raises the error that stopped the run."""
    base = home.runs.select("snapshot", order.base) if order.base else None
    inherited = inheritable(base, order.request, _reusable(order)) if base else []
    selected = [name for name in order.assets if name not in inherited]
    if collects := "instrument_master" in selected or "history_members" in selected:
        check_order(order)
        base = None  # Its cutoff is that of another collection.
    run = home.runs.start(run_id or str(uuid.uuid4()), order.request, order.date, order.kind, base, inherited)
    for name, text in order.documents.items():
        run.put_document(name, text.encode())
    if selected:
        reads_files = collects and order.request.traits.is_folder and not home.cluster
        try:
            with reading_ahead(home, run) if reads_files else nullcontext(lambda: None) as wait:
                from stockpicker_assets.launch.execution import execute

                execute(home, order, run, selected, tags, when_ready=wait)
        except KeyboardInterrupt:
            progress.say("Interrupted. Finished work is kept, and the same command starts again.")
            raise
    if order.until:
        run.end_at(order.until)
    else:
        run.put_document(ENDING, b"done")
    progress.finish()
    return run


def _reusable(order: Order) -> list[str]:
    """A plan also rests on prices and the seal, so only an approved one is inherited."""
    plan = order.plan_asset
    before = with_ancestors([plan]) if plan else order.assets
    return [name for name in before if name in order.assets and (name != plan or order.approve)]
