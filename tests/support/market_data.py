"""Real market data, which is not part of the project and is read where it lies."""

import os
from pathlib import Path

import pytest

DATA = Path(os.environ.get("STOCKPICKER_TEST_DATA") or Path(__file__).parents[3] / "shared" / "data")


def real_data(name=""):
    """A path in the real data, or a skip that says why. CI fails on a skip."""
    if not (DATA / name).exists():
        pytest.skip(f"real market data is absent: set STOCKPICKER_TEST_DATA to the folder that holds {name}")
    return DATA / name
