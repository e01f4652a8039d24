"""Wiring only: every asset, job, schedule and sensor of `assets`, with the resources."""

import importlib
import pkgutil
from typing import Any

import dagster as dg

from stockpicker_assets import assets
from stockpicker_assets.assets.guards import AnalystResource, BudgetResource, CollectorResource
from stockpicker_assets.assets.jobs import daily
from stockpicker_assets.assets.request import RequestResource


def build_definitions(executor: dg.ExecutorDefinition = dg.in_process_executor) -> dg.Definitions:
    """Steps share a process, which saves a start-up for each. The market and models live in children."""
    return dg.Definitions(
        assets=_defined(dg.AssetsDefinition),
        jobs=[*_defined(type(daily)), *_defined(dg.JobDefinition)],
        schedules=_defined(dg.ScheduleDefinition),
        sensors=_defined(dg.SensorDefinition),
        resources={
            "request": RequestResource(),
            "collector": CollectorResource(),
            "analyst": AnalystResource(),
            "budget": BudgetResource(),
        },
        executor=executor,
    )


def _defined(kind: type) -> list[Any]:
    names = (f"{assets.__name__}.{module.name}" for module in pkgutil.iter_modules(assets.__path__))
    values = (value for name in names for value in vars(importlib.import_module(name)).values())
    return list({id(value): value for value in values if isinstance(value, kind)}.values())


defs = build_definitions()
