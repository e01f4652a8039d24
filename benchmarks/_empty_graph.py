"""The baseline: the daily job's assets, partitions and Dagster storage, with bodies that do nothing."""

import gc
import uuid

gc.set_threshold(100_000, 20, 100)  # As the command line does, and before the imports for the same reason.

import dagster as dg  # noqa: E402

from resources.home import Home  # noqa: E402
from stockpicker_assets.assets.frame.define import RUN_DATES  # noqa: E402
from stockpicker_assets.assets.frame.lineage import UPSTREAM, with_ancestors  # noqa: E402
from stockpicker_assets.definitions import defs  # noqa: E402, F401  (Defining the assets fills UPSTREAM.)
from stockpicker_assets.services.instance import event_logs_held_open, open_instance  # noqa: E402


def _empty(name: str) -> dg.AssetsDefinition:
    return dg.asset(name=name, deps=UPSTREAM[name], partitions_def=RUN_DATES)(lambda: dg.MaterializeResult())


if __name__ == "__main__":
    assets = [_empty(name) for name in with_ancestors(["dossier", "thesis_watch", "desk"])]
    job = dg.Definitions(assets, jobs=[dg.define_asset_job("empty")]).resolve_job_def("empty")
    quiet, run_id = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}, str(uuid.uuid4())
    with open_instance(Home.from_environment()) as instance, event_logs_held_open(instance, run_id):
        job.execute_in_process(quiet, instance, partition_key="2026-06-19", run_id=run_id)
    gc.freeze()
