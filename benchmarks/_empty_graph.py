"""The baseline: the daily job's assets, checks and resources, launched as a run is, with empty bodies."""

import gc
import uuid

from resources.tuning import tune_memory

tune_memory()  # As the command line does, and before the imports for the same reason.

import dagster as dg  # noqa: E402

from resources.dagster_instance import event_logs_held_open, open_instance  # noqa: E402
from resources.home import Home  # noqa: E402
from stockpicker_assets.assets.daily.jobs import daily  # noqa: E402
from stockpicker_assets.definitions import defs  # noqa: E402


def _emptied(asset: dg.AssetsDefinition) -> dg.AssetsDefinition:
    checks = list(asset.check_specs)

    @dg.multi_asset(
        name=asset.op.name,
        specs=list(asset.specs),
        check_specs=checks,
        required_resource_keys=asset.op.required_resource_keys,
    )
    def nothing() -> dg.MaterializeResult:
        return dg.MaterializeResult(
            check_results=[dg.AssetCheckResult(passed=True, check_name=each.name) for each in checks]
        )

    return nothing


if __name__ == "__main__":
    assets = [_emptied(asset) for asset in defs.assets if isinstance(asset, dg.AssetsDefinition)]
    job = dg.Definitions(assets, jobs=[daily], resources=defs.resources).resolve_job_def("daily")
    quiet, run_id = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}, str(uuid.uuid4())
    with open_instance(Home.from_environment()) as instance, event_logs_held_open(instance, run_id):
        job.execute_in_process(quiet, instance, partition_key="2026-06-19", run_id=run_id)
    gc.freeze()
