import datetime as dt

import pytest

from resources.sources.files import folder
from resources.sources.files.source import FolderSource
from schemas.errors import InputError
from schemas.runs import RunRequest
from stockpicker_assets.launch.reading_ahead import reading_ahead

HEADER = "symbol,date,open,high,low,close,volume\n"


@pytest.fixture
def candles_after_reading_ahead(home, tmp_path):
    data = tmp_path / "data"
    data.mkdir()
    (data / "universe.csv").write_text("symbol\nTCS\n")
    request = RunRequest(source="files", data=str(data))

    def read(before, meanwhile=lambda path: None):
        (data / "candles.csv").write_text(before)
        with reading_ahead(home, home.runs.start("one", request, dt.date(2026, 6, 19), "full", None)) as wait:
            wait()
        meanwhile(data / "candles.csv")
        source = FolderSource(home, request)
        return source.candles(source.universe().table).table["close"].tolist()

    return read


def test_a_step_does_not_read_again_what_was_read_ahead(candles_after_reading_ahead, monkeypatch):
    def forbid_reading(_):
        monkeypatch.delattr(folder, "read_file")

    assert candles_after_reading_ahead(HEADER + "TCS,2026-06-19,9,11,9,10,5\n", forbid_reading) == [10]


def test_a_file_that_changed_since_is_read_again(candles_after_reading_ahead):
    def correct(path):
        path.write_text(HEADER + "TCS,2026-06-19,9,11,9,10.5,5\n")

    assert candles_after_reading_ahead(HEADER + "TCS,2026-06-19,9,11,9,10,5\n", correct) == [10.5]


def test_a_bad_file_is_left_for_the_step_to_name(candles_after_reading_ahead):
    reached = []

    with pytest.raises(InputError, match=r"candles\.csv has no column"):
        candles_after_reading_ahead("symbol,colour\nTCS,blue\n", reached.append)

    assert reached
