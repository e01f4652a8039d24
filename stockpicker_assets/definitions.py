"""Wiring only: every asset, check, job, schedule and sensor of `assets`, with the resources."""

import dagster as dg

from stockpicker_assets import assets
from stockpicker_assets.assets.guards import AnalystResource, BudgetResource, CollectorResource
from stockpicker_assets.assets.request import RequestResource


def build_definitions(executor: dg.ExecutorDefinition = dg.in_process_executor) -> dg.Definitions:
    """Steps share a process, which saves a start-up for each. The market and models live in children."""
    return dg.load_definitions_from_package_module(
        assets,
        resources={
            "request": RequestResource(),
            "collector": CollectorResource(),
            "analyst": AnalystResource(),
            "budget": BudgetResource(),
        },
        executor=executor,
    )


defs = build_definitions()
