"""Making one run's tables. What the run was not asked for is inherited, made again, or refused."""

import inspect
import time
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import dagster as dg
import pandas as pd
from pandera.errors import SchemaError, SchemaErrors

from resources import progress
from resources.home import Home
from resources.stores.runs import Run
from schemas.errors import InputError, IntegrityError, RefusedError
from schemas.graph import GRAPH, assets_of, plan_asset, with_ancestors
from schemas.keeping import Shelf, kept_on
from schemas.runs import Pin
from schemas.settings.parts import OPERATIONAL, only
from schemas.sources import Noted
from schemas.tables.table import Table
from stockpicker_assets.assets.base.failures import recording_failure
from stockpicker_assets.assets.base.step import Step
from stockpicker_assets.core.analysts import plan
from stockpicker_assets.queries.inputs import differences, inputs_in, made_from

Body = Callable[..., pd.DataFrame | Noted]


class Recipe:
    def __init__(self, table: Table, body: Body) -> None:
        self.table, self.body = table, body
        _, *parameters = inspect.signature(body, eval_str=True).parameters.values()
        self.tables = [each.name for each in parameters if each.annotation is pd.DataFrame]
        self.resources = {each.name: each.annotation for each in parameters if each.name not in self.tables}


RECIPES: dict[str, Recipe] = {}
"""Filled as assets are defined."""
_looked: Shelf = {}


@dataclass(frozen=True)
class Made:
    """A stored table that its run has yet to pin."""

    run: Run
    asset: str
    pin: Pin
    metadata: dict[str, Any]
    asked: Collection[str]
    """All the tables that were selected for the run."""

    def commit(self) -> None:
        """A run that was asked for only some tables says when it has them, or it would look killed."""
        run = self.run
        with recording_failure(run, self.asset):
            run.put_pin(self.asset, self.pin)
            if all(map(run.has, self.asked)) and run.state() == "unfinished":
                run.end_at(self.asset)


@dataclass
class Maker:
    context: dg.OpExecutionContext
    home: Home
    run: Run
    selected: Collection[str]
    checks: list[dg.AssetCheckResult] = field(default_factory=list)
    """Those of the table that was made last, even if it failed."""

    def make(self, asset: str) -> Made:
        """A dossier comes with all the other tables of its date, so that none is left from other settings."""
        needed = assets_of("full") if asset == "dossier" else with_ancestors([asset])
        for name in needed:
            if name != asset and not self.run.has(name):
                self._supply(name, asset)
        return self._build(asset)

    def _supply(self, asset: str, wanted: str) -> None:
        node, self.checks = GRAPH[asset], []
        with recording_failure(self.run, wanted):
            if asset in self.selected:
                raise RefusedError(f"{wanted} needs {asset} first. Run them with the in-process executor.")
            now = inputs_in(self.run, asset)
            earlier = [] if node.reports else [run for run in self.run.lineage()[1:] if run.has(asset)]
            changes = differences(made_from(earlier[0], asset), now) if earlier else None
            if changes == []:
                self.run.put_pin(asset, earlier[0].pin(asset))
                return
            self._refuse_to_go_outside(asset, changes)
        made, self.checks = self._build(asset), []
        made.commit()
        tags = {"dagster/data_version": made.pin.table, "dagster/code_version": str(node.version)}
        self.context.log_event(
            dg.AssetMaterialization(asset, metadata=made.metadata, partition=str(self.run.date), tags=tags)
        )

    def _refuse_to_go_outside(self, asset: str, changes: list[str] | None) -> None:
        """A run collects and spends only for the assets that were selected."""
        node, date = GRAPH[asset], self.run.date
        why = (
            f"{asset} was made with {'; '.join(changes)}" if changes else f"No run for {date} has {asset} yet"
        )
        if node.live == "market" and changes:
            raise RefusedError(f"{why}, and only a run that selects it may collect again. Select it too.")
        if node.live == "market":
            raise InputError(f"{why}. Materialize those first, or select them too.")
        if node.live == "model" and (planned := plan_asset(node.family)):
            spend = plan.from_table(self.run.table(planned))
            if spend.total_usd:
                raise RefusedError(
                    f"{why}, and making it may cost up to ${spend.total_usd:.2f}. Nothing was sent. "
                    f"Select it too, and approve the plan {spend.hash}"
                )

    def _build(self, asset: str) -> Made:
        node, recipe, run = GRAPH[asset], RECIPES[asset], self.run
        seen = run.seeing(only(run.settings, (*node.settings, *node.widens, *OPERATIONAL)))
        request = self.context.resources.request
        step = Step(self.home, seen, request.approve, request.standing)
        self.checks = step.checks
        with recording_failure(run, asset):
            second = time.monotonic() if node.live == "model" else time.monotonic() // 1
            kept_on(_looked, None, second, self._stop_if_cancelled)  # Each second, and before any spending.
            progress.advance(asset, 0, 0)
            given = {
                name: getattr(self.context.resources, name, None) or kind()
                for name, kind in recipe.resources.items()
            }
            result = recipe.body(step, **given, **{name: run.table(name) for name in recipe.tables})
            noted = result if isinstance(result, Noted) else Noted(result)
            check = partial(_validate, asset, recipe.table, noted.table)
            pin = run.store_table(asset, noted.table, noted.notes, check)
            pin = pin.model_copy(update={"inputs": inputs_in(run, asset)})
        notes = {"notes": dg.MetadataValue.json([note.text for note in pin.notes[:100]])} if pin.notes else {}
        about = {
            "dagster/row_count": pin.rows,
            "run": run.id,
            "source": run.record.request.source,
            "table": dg.MetadataValue.path(self.home.tables.location(asset, pin.table)),
        }
        asked = [name for name in self.selected if GRAPH[name].family == node.family]
        return Made(run, asset, pin, about | notes | step.metadata, asked)

    def _stop_if_cancelled(self) -> None:
        """The UI cannot signal a process that it did not start, so it only marks the run."""
        stopped = [dg.DagsterRunStatus.CANCELING, dg.DagsterRunStatus.CANCELED]
        if self.context.instance.get_run_ids(dg.RunsFilter([self.context.run.run_id], statuses=stopped)):
            raise dg.DagsterExecutionInterruptedError("The run was cancelled.")


def _validate(asset: str, table: Table, frame: pd.DataFrame) -> None:
    try:
        table.schema.validate(frame, inplace=True)
    except (SchemaError, SchemaErrors) as error:
        raise IntegrityError(
            f"{asset} does not fit its schema, so it was not stored: {str(error)[:300]}. "
            "Check that column in the data."
        ) from None
