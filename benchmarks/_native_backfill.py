"""A range of the daily job as one run, which is what Dagster's own backfill launches."""

import sys

from resources.dagster_instance import open_instance
from resources.home import Home
from stockpicker_assets.definitions import defs

if __name__ == "__main__":
    data, first, last = sys.argv[1:]
    config = {
        "resources": {"request": {"config": {"data": data}}},
        "loggers": {"console": {"config": {"log_level": "CRITICAL"}}},
    }
    ends = {"dagster/asset_partition_range_start": first, "dagster/asset_partition_range_end": last}
    with open_instance(Home.from_environment()) as instance:
        defs.resolve_job_def("daily").execute_in_process(config, instance, tags=ends)
