"""How soon the command line answers."""

import sys

from benchmarks.harness import STOCKPICKER, Figure, median_cost, ratio


def measure() -> list[Figure]:
    listing = median_cost([STOCKPICKER, "--help"], repeats=7).seconds
    dagster = median_cost([sys.executable, "-c", "import dagster"], repeats=7).seconds
    return [ratio("`stockpicker --help`, over `import dagster`", listing, dagster, 0.3)]
