"""Recording a run with Dagster, and executing it here or on a worker."""

from collections.abc import Callable, Mapping
from typing import Any

import dagster as dg

# Dagster has no public way to record a run that its UI can execute again.
from dagster._core.definitions.reconstruct import ReconstructableJob, ReconstructableRepository
from dagster._core.execution.api import execute_run
from dagster._core.remote_origin import RegisteredCodeLocationOrigin, RemoteJobOrigin, RemoteRepositoryOrigin

from resources.dagster_instance import event_logs_held_open, open_instance
from resources.home import Home
from resources.stores.runs import Run
from schemas.errors import StockpickerError
from schemas.graph import assets_of
from schemas.orders import Order
from stockpicker_assets.assets.base.request import KIND_TAG

DEFINITIONS = "stockpicker_assets.definitions"
"""The module, and the name of its code location."""
_CODE = ReconstructableRepository.for_module(DEFINITIONS, "defs")


def execute(
    home: Home,
    order: Order,
    run: Run,
    selected: list[str],
    tags: Mapping[str, str],
    when_ready: Callable[[], object],
) -> None:
    """`when_ready` is called once Dagster is set up, before the first step."""
    with open_instance(home) as instance:
        job, recorded = _record(instance, order, run, selected, tags)
        if home.cluster:
            from stockpicker_assets.launch.cluster.queue import execute_on_a_worker

            execute_on_a_worker(home.cluster, instance, recorded, run)
        else:
            with event_logs_held_open(instance, run.id):
                when_ready()
                _execute_here(instance, job, recorded)


def _record(
    instance: dg.DagsterInstance, order: Order, run: Run, selected: list[str], tags: Mapping[str, str]
) -> tuple[ReconstructableJob, dg.DagsterRun]:
    approval = {"approve": order.approve} if order.approve else {}
    config: dict[str, Any] = {
        "resources": {"request": {"config": approval | {"standing": order.standing}}},
        "loggers": {"console": {"config": {"log_level": "CRITICAL"}}},
    }
    name: str = "daily" if order.family == "full" else order.family
    assets = None
    if order.kind != order.family:
        name, config["ops"] = "study", {"make_tables": {"config": {"assets": selected}}}
    elif selected != assets_of(order.family):
        assets = frozenset(map(dg.AssetKey, selected))
    job = _CODE.get_reconstructable_job(name)
    definition = job.get_definition()
    location = RemoteRepositoryOrigin(RegisteredCodeLocationOrigin(DEFINITIONS), "__repository__")
    return job, instance.create_run_for_job(
        definition,
        run_id=run.id,
        run_config=config,
        status=dg.DagsterRunStatus.STARTING,
        tags={**definition.run_tags, **tags, KIND_TAG: order.kind, "dagster/partition": str(run.date)},
        asset_selection=assets,
        remote_job_origin=RemoteJobOrigin(location, name),
        job_code_origin=job.get_python_origin(),
    )


def _execute_here(instance: dg.DagsterInstance, job: ReconstructableJob, recorded: dg.DagsterRun) -> None:
    try:
        execute_run(job, recorded, instance, raise_on_error=True)
    except dg.Failure as failure:
        raise failure.__cause__ if isinstance(failure.__cause__, StockpickerError) else failure from None
    except dg.DagsterExecutionInterruptedError:  # What Dagster makes of Ctrl-C and SIGTERM.
        # Dagster calls it a failure unless this very run was cancelled, and not the backfill that began it.
        if (ended := instance.get_run_by_id(recorded.run_id)) and ended.is_failure:
            instance.report_run_canceled(ended, "The run was interrupted.")
        raise KeyboardInterrupt from None
