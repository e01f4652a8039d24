"""How a function that returns a table becomes a partitioned, checked and pinned Dagster asset."""

import datetime as dt
import inspect
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import dagster as dg

from resources import clock
from resources.governance.occupancy import in_use
from resources.home import Home
from resources.requests import build_request
from resources.tuning import tune_memory
from schemas.errors import InputError, StockpickerError
from schemas.graph import GRAPH, Family
from schemas.runs import FIRST_DATE, IST
from schemas.tables.table import Table
from stockpicker_assets.assets.base.maker import RECIPES, Body, Made, Maker, Recipe
from stockpicker_assets.assets.base.request import KIND_TAG, selected_assets
from stockpicker_assets.assets.base.step import Step, as_dagster_failure
from stockpicker_assets.assets.base.tables import TABLES

__all__ = ["RUN_DATES", "Lineage", "Step", "carried_over", "definition_metadata", "table_asset"]

# These two are in beta, and the warning would open every command's output.
warnings.filterwarnings("ignore", "Parameter `(backfill_policy|data_version)`", dg.BetaWarning)

RUN_DATES = dg.DailyPartitionsDefinition(start_date=str(FIRST_DATE), timezone=IST.key, end_offset=1)
"""Every calendar day in India, today included."""
DATES_IN_A_RUN = 31
"""Dagster's own backfill takes so many together, and they share one start-up and one reading of the data."""

Lineage = Mapping[str, Sequence[tuple[str, str]]]
"""For a column, the (asset, column) pairs that it is computed from."""


def table_asset(
    table: Table, *, checks: Mapping[str, str] | None = None, lineage: Lineage | None = None
) -> Callable[[Body], dg.AssetsDefinition]:
    """Make the asset of `schemas.graph` that has the function's name. Its table must fit `table`.

    The body takes a `Step`, then by name: upstream tables (annotated `pd.DataFrame`) and resources.
    `checks` maps the name of each check that the body reports to its description.
    """

    def decorate(body: Body) -> dg.AssetsDefinition:
        node = GRAPH[body.__name__]
        recipe = RECIPES[node.name] = Recipe(table, body)

        @dg.asset(
            name=node.name,
            description=inspect.getdoc(body) or table.description,
            group_name=node.phase,
            code_version=str(node.version),
            partitions_def=RUN_DATES,
            backfill_policy=dg.BackfillPolicy.multi_run(DATES_IN_A_RUN),
            deps=node.reads,
            io_manager_key=TABLES,
            output_required=node.family not in ("ask", "themes"),
            # Steps keep the graph's order even where a selection leaves out those between them.
            op_tags={"dagster/priority": -list(GRAPH).index(node.name)},
            required_resource_keys={"request", *recipe.resources},
            check_specs=[
                dg.AssetCheckSpec(check, asset=node.name, description=text)
                for check, text in (checks or {}).items()
            ],
            metadata=definition_metadata(table, lineage),
        )
        def compute(context: dg.AssetExecutionContext) -> Iterator[Any]:
            home = Home.from_environment()
            if node.plans and (reason := _reason_to_leave_out(context, home, node.family)):
                context.log.warning(f"Left out, with all that follows it. {reason}")
                return
            with in_use(home):
                yield from _materialize(context, home, node.name)

        return compute

    return decorate


def _reason_to_leave_out(context: dg.AssetExecutionContext, home: Home, family: Family) -> str | None:
    """Materializing all assets selects what cannot be made for every date, or without a question."""
    if family == "ask" and context.run.tags.get(KIND_TAG) != "ask":
        return "It needs a question, which `stockpicker ask` gives."
    if family == "themes" and "dossier" in selected_assets(context.op_execution_context):
        from resources.sources.search.searcher import check_search

        with as_dagster_failure():
            request = build_request(home, context.resources.request.options)
        try:
            for date in context.partition_keys:
                check_search(request, dt.date.fromisoformat(date), clock.now().date())
        except InputError as error:
            return str(error)
    return None


def _materialize(context: dg.AssetExecutionContext, home: Home, asset: str) -> Iterator[Any]:
    """Each date of a range has a run of its own in the home. A check shows its first failure."""
    made: list[Made] = []
    checks: dict[str | None, dg.AssetCheckResult] = {}
    op, dates = context.op_execution_context, context.partition_keys
    if len(dates) > 1:  # Dagster started this process, and each date frees what the next asks for.
        tune_memory()

    def make(date: str) -> Made:
        run = context.resources.request.run_for(op, home, dt.date.fromisoformat(date), GRAPH[asset].family)
        maker = Maker(op, home, run, selected_assets(op))
        try:
            return maker.make(asset)
        finally:
            own = {spec.name for spec in context.assets_def.check_specs}
            for check in (check for check in maker.checks if check.check_name in own):
                if checks.setdefault(check.check_name, check).passed:
                    checks[check.check_name] = check

    try:
        with as_dagster_failure():
            for date in dates:
                try:
                    made.append(make(date))
                except StockpickerError as error:
                    raise type(error)(f"At {date}: {error}") if len(dates) > 1 else error from None
    except dg.Failure:
        yield from checks.values()
        raise
    for one in made:  # On the output, Dagster would store it twice.
        context.add_asset_metadata(one.metadata, partition_key=str(one.run.date))
    yield dg.Output(made, data_version=dg.DataVersion(made[0].pin.table) if len(made) == 1 else None)
    yield from checks.values()


def definition_metadata(table: Table, lineage: Lineage | None = None) -> dict[str, Any]:
    columns = [
        dg.TableColumn(item.name, item.type, item.meaning, dg.TableColumnConstraints(nullable=item.nullable))
        for item in table.fields
    ]
    sources = {
        column: [dg.TableColumnDep(dg.AssetKey(asset), name) for asset, name in pairs]
        for column, pairs in (lineage or {}).items()
    }
    schema = {"dagster/column_schema": dg.TableSchema(columns)}
    return schema | {"dagster/column_lineage": dg.TableColumnLineage(sources)} if sources else schema


def carried_over(source: Table, target: Table) -> dict[str, Sequence[tuple[str, str]]]:
    """Column lineage for the columns that `target` takes from `source` under the same name."""
    return {name: [(source.name, name)] for name in target.names if name in source.names}
