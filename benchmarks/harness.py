"""What every benchmark shares: the figure that it reports, timing, and the empty graph as a baseline."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path

ROOT = Path(__file__).parents[1]
DATA = Path(os.environ.get("STOCKPICKER_TEST_DATA") or ROOT.parent / "shared" / "data")
STOCKPICKER = str(Path(sys.executable).with_name("stockpicker"))
REAL_RUN = ("run", "--source", "files", "--data", str(DATA / "nse"), "--date", "2026-06-19")


class NoDataError(Exception):
    """The benchmark needs real market data, which is not part of the project."""


@dataclass(frozen=True)
class Figure:
    measure: str
    value: float
    limit: float
    unit: str = "×"
    detail: str = ""
    """The two sides of the ratio, such as `6.1 s over 3.4 s`."""
    at_least: bool = False
    """The limit is a floor, not a ceiling."""

    @property
    def met(self) -> bool:
        return self.value >= self.limit if self.at_least else self.value <= self.limit


@dataclass(frozen=True)
class Cost:
    seconds: float
    peak_gb: float


def real_data(name: str) -> Path:
    if not (DATA / name).exists():
        raise NoDataError(
            f"real market data is absent: set STOCKPICKER_TEST_DATA to the folder that holds {name}"
        )
    return DATA / name


def ratio(measure: str, seconds: float, baseline: float, limit: float) -> Figure:
    return Figure(measure, seconds / baseline, limit, detail=f"{seconds:.3g} s over {baseline:.3g} s")


def seconds(work: Callable[[], object], repeats: int = 3) -> float:
    """The median wall time."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


@contextmanager
def fresh_home() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="stockpicker-benchmark-") as folder:
        yield Path(folder)


def process_cost(command: Sequence[str], home: Path, environment: Mapping[str, str] | None = None) -> Cost:
    """Wall time and peak memory of one whole process, start-up included."""
    variables = {**os.environ, "STOCKPICKER_HOME": str(home), **(environment or {})}
    with tempfile.TemporaryFile() as errors:
        start = time.perf_counter()
        process = subprocess.Popen(command, env=variables, cwd=ROOT, stdout=subprocess.DEVNULL, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        elapsed = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            errors.seek(0)
            raise RuntimeError(f"{' '.join(command)} failed:\n{errors.read().decode()}")
    return Cost(elapsed, usage.ru_maxrss / (1e9 if sys.platform == "darwin" else 1e6))


def median_cost(command: Sequence[str], repeats: int = 3) -> Cost:
    """Each repeat has a fresh home, so that none reuses another's work."""
    costs = []
    for _ in range(repeats):
        with fresh_home() as home:
            costs.append(process_cost(command, home))
    return typical(costs)


def typical(costs: Sequence[Cost]) -> Cost:
    return Cost(statistics.median(cost.seconds for cost in costs), max(cost.peak_gb for cost in costs))


def in_turns(commands: Sequence[Sequence[str]], repeats: int) -> list[Cost]:
    """They take turns, so that a slow spell of the machine falls on all."""
    turns = [[median_cost(each, repeats=1) for each in commands] for _ in range(repeats)]
    return [typical(costs) for costs in zip(*turns, strict=True)]


def empty_graph_seconds() -> float:
    """The daily job's assets with empty bodies, in one process, start-up included."""
    return _side_by_side()[0].seconds


def real_run_cost() -> Cost:
    """`stockpicker run` on the real Nifty 500 with the offline analyst."""
    return _side_by_side()[1]


def import_seconds() -> float:
    """`import dagster, pandas`: a baseline that no change of ours can move."""
    return _side_by_side()[2].seconds


@cache
def _side_by_side() -> list[Cost]:
    real_data("nse")
    commands = (
        [sys.executable, "-m", "benchmarks._empty_graph"],
        [STOCKPICKER, *REAL_RUN],
        [sys.executable, "-c", "import dagster, pandas"],
    )
    return in_turns(commands, 5)
