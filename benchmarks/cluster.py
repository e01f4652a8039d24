"""A backfill on two workers against one, with a model that is slow to answer."""

import json
import os
import subprocess
import time
from unittest import mock

from benchmarks.harness import STOCKPICKER, Figure, NoDataError, ratio
from resources.home import Home
from scripts import local_cluster
from tests.support.model_server import ModelServer
from tests.support.sample import SMALL_UNIVERSE

LATENCY_SECONDS = 8.0
BACKFILL = (
    *(STOCKPICKER, "backfill", "--from", "2026-06-08", "--to", "2026-06-19", "--every", "week"),
    *("--universe", SMALL_UNIVERSE, "--model", "anthropic", "--set", "rank.candidates=2"),
)


def approved_seconds(servers: local_cluster.LocalCluster, workers: int) -> float:
    """From the approval to the last dossier, start-up included. Planning calls no model, and is left out."""
    environment = servers.new_home(f"of{workers}", workers)
    with (
        mock.patch.dict(os.environ, environment),
        ModelServer(LATENCY_SECONDS, home=Home.from_environment()) as model,
    ):
        os.environ.update(model.environment)
        started = servers.add_workers(environment, workers)
        planned = subprocess.run([*BACKFILL, "--plan", "--json"], capture_output=True, check=True)
        start = time.perf_counter()
        subprocess.run(
            [*BACKFILL, "--approve", json.loads(planned.stdout)["hash"]], capture_output=True, check=True
        )
        elapsed = time.perf_counter() - start
    for worker in started:
        local_cluster.kill(worker)
    return elapsed


def measure() -> list[Figure]:
    try:
        with local_cluster.temporary() as servers:
            one, two = (approved_seconds(servers, workers) for workers in (1, 2))
    except local_cluster.NotInstalled as error:
        raise NoDataError(str(error)) from None
    return [ratio("A backfill on two workers, over one, with model latency dominating", two, one, 0.6)]
