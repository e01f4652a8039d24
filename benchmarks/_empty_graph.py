"""The baseline: the daily job's assets, partitions and Dagster storage, with bodies that do nothing."""

import dagster as dg

from resources.home import Home
from stockpicker_assets.assets.frame.define import RUN_DATES
from stockpicker_assets.assets.frame.lineage import UPSTREAM, with_ancestors
from stockpicker_assets.services.instance import open_instance
from stockpicker_assets.services.launch import defs  # noqa: F401  (Defining the assets fills UPSTREAM.)


def _empty(name: str) -> dg.AssetsDefinition:
    return dg.asset(name=name, deps=UPSTREAM[name], partitions_def=RUN_DATES)(lambda: dg.MaterializeResult())


if __name__ == "__main__":
    with open_instance(Home.from_environment()) as instance:
        dg.materialize(
            [_empty(name) for name in with_ancestors(["dossier", "thesis_watch"])],
            partition_key="2026-06-19",
            instance=instance,
            run_config={"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}},
        )
