import io

import pandas as pd
import pytest

from schemas.columns import COLUMNS, Lane
from tests.support.frozen import real_snapshot
from tests.support.market_data import real_data
from tests.support.runs import stockpicker
from tests.support.upstox import UNTHROTTLED, serving, targets


@pytest.mark.full
def test_real_data_served_in_upstox_format_gives_the_same_technical_columns_as_files(monkeypatch):
    folder = real_data("nse")
    unthrottled = [f"--set={key}={value}" for key, value in UNTHROTTLED.items()]
    with serving(monkeypatch, folder=folder) as server:
        stockpicker("run", "--source", "upstox", "--data", folder, *unthrottled)
    exported = stockpicker("export", "indicator_rows", "--format", "parquet", text=False).stdout

    technical = [name for name, column in COLUMNS.items() if column.lane is Lane.TECHNICAL]
    served = pd.read_parquet(io.BytesIO(exported)).set_index("symbol").sort_index()
    from_files = real_snapshot().table("indicator_rows").set_index("symbol").sort_index()
    assert len(served) == 500
    pd.testing.assert_frame_equal(served[technical], from_files[technical], rtol=1e-9)
    assert len(server.requests) - len(targets(server, "intraday")) <= 4.5 * 500
    stockpicker("verify")
