import gzip
import hashlib
import io
import json
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from backports import zstd

from resources.governance import ledger as ledgers
from resources.governance.ledger import FileLedger
from resources.home import Home
from schemas.errors import InputError, IntegrityError
from schemas.runs import Pin


def test_a_raw_reply_is_its_exact_bytes_gzipped_under_their_hash(home):
    reply = b'{"a": 1}\r\n\xff'

    raw_id = home.raw.put(reply)

    assert raw_id == hashlib.sha256(reply).hexdigest()
    assert gzip.decompress((home.path / home.raw.key(raw_id)).read_bytes()) == reply


def spoil(path, place=-9):
    data = bytearray(Path(path).read_bytes())
    data[place] ^= 1
    Path(path).unlink()
    Path(path).write_bytes(data)


def window(day, days=500):
    """A hundred companies' prices, company by company, for the days up to `day`."""
    prices = np.random.default_rng(0).random((100, 1000))[:, day : day + days]
    return pd.DataFrame({"symbol": np.repeat(np.arange(100), days), "close": prices.ravel()})


def bytes_in(home):
    return sum(size for _, size in home.blobs.walk("tables"))


def test_a_window_that_moves_a_day_stores_little_and_every_day_reads_back(home, tmp_path):
    hashes = [home.tables.put("candles", window(0))]
    whole = bytes_in(home)
    hashes += [home.tables.put("candles", window(day)) for day in range(1, 20)]

    assert bytes_in(home) - whole < 19 * whole / 30
    for day in (19, 0, 7, 15, 8):
        assert home.tables.get("candles", hashes[day]).equals(window(day))
        assert len(home.tables.files("candles", hashes[day])) == day.bit_count() + 1
    assert Home(tmp_path / "other").tables.put("candles", window(19)) == hashes[19]


def test_a_draft_is_written_by_put_alone_and_only_for_its_own_frame_and_home(home, tmp_path):
    first, other = home.tables.put("candles", window(0)), Home(tmp_path / "other")
    frame, before = window(1), bytes_in(home)

    with home.tables.drafted("candles", frame, ""):
        assert bytes_in(home) == before
        elsewhere = other.tables.put("candles", frame)
        unrelated = home.tables.put("candles", window(2))
        second = home.tables.put("candles", frame)

    assert elsewhere == second != unrelated
    assert (len(other.tables.files("candles", second)), first in home.tables.files("candles", second)[1]) == (
        1,
        True,
    )
    assert pd.read_parquet(io.BytesIO(home.tables.read("candles", second))).equals(window(1))


def test_a_reader_s_changes_to_a_table_reach_no_later_reader(home):
    table_hash = home.tables.put("candles", window(0))
    mine = home.tables.get("candles", table_hash)
    mine.iloc[0] = mine.iloc[-1]
    mine["added"] = 1

    pd.testing.assert_frame_equal(home.tables.get("candles", table_hash), window(0))


@pytest.mark.parametrize("days", [500, 1000])
def test_a_writer_s_later_changes_to_its_frame_reach_no_reader(home, days):
    frame = window(0, days)
    table_hash = home.tables.put("candles", frame)
    frame.iloc[0] = frame.iloc[-1]

    pd.testing.assert_frame_equal(home.tables.get("candles", table_hash), window(0, days))


@pytest.mark.parametrize("days", [500, 1000])
def test_a_table_reads_in_the_process_that_stored_it_as_it_does_from_its_file(home, days):
    frame = window(0, days).assign(
        count=pd.array([1, None] * 50 * days, "Int64"),
        flag=pd.array([True, None] * 50 * days, "boolean"),
        label=pd.Categorical(["b", None] * 50 * days, ["b", "unused", "a"]),
        on=pd.Timestamp("2026-06-19"),
        at=pd.Timestamp("2026-06-19", tz="UTC"),
    )

    table_hash = home.tables.put("candles", frame)

    from_file = pd.read_parquet(io.BytesIO(home.tables.read("candles", table_hash)))
    pd.testing.assert_frame_equal(home.tables.get("candles", table_hash), from_file)


def test_a_packed_table_opens_with_zstd_and_a_parquet_reader_alone(home):
    first, second = (home.tables.put("candles", window(day)) for day in (0, 1))

    base = zstd.decompress(Path(home.tables.location("candles", first)).read_bytes())
    stored = Path(home.tables.location("candles", second)).read_bytes()
    data = zstd.decompress(
        stored[8 + int.from_bytes(stored[4:8], "little") :], zstd.ZstdDict(base, is_raw=True).as_prefix
    )

    assert hashlib.sha256(data).hexdigest() == second
    assert pd.read_parquet(io.BytesIO(data)).equals(window(1))


@pytest.mark.parametrize("place", [0, 5, 20, 60, -9])
def test_damage_to_a_base_is_named_and_later_tables_do_not_rest_on_it(home, place):
    first, second = (home.tables.put("candles", window(day)) for day in (0, 1))
    spoil(home.tables.location("candles", first), place)

    with pytest.raises(IntegrityError, match=first):
        home.tables.get("candles", second)
    assert home.tables.get("candles", home.tables.put("candles", window(2))).equals(window(2))


def test_a_table_whose_file_is_swapped_for_another_valid_one_is_refused(home):
    first, second = (home.tables.put("candles", window(day), series=str(day)) for day in (0, 1))
    Path(home.tables.location("candles", second)).replace(home.tables.location("candles", first))

    with pytest.raises(IntegrityError, match="no longer matches"):
        home.tables.get("candles", first)


@pytest.mark.parametrize("frame", [pd.DataFrame({"close": [1.5]}), window(0)], ids=["small", "large"])
def test_a_damaged_table_is_refused_and_storing_it_again_mends_it(home, frame):
    table = home.tables.put("prices", frame)
    spoil(home.tables.location("prices", table))

    with pytest.raises(IntegrityError, match="no longer matches"):
        home.tables.get("prices", table)
    assert home.tables.get("prices", home.tables.put("prices", frame)).equals(frame)


def test_a_format_from_a_later_release_asks_for_an_upgrade():
    with pytest.raises(InputError, match="Upgrade"):
        Pin.from_stored(b'{"format": 2, "table": "x", "rows": 1}', "The pin")


def test_a_ledger_line_that_a_crash_cut_short_never_counted(home):
    first = home.ledger.append("note", None)
    with home.ledger.path.open("ab") as file:
        file.write(b'{"seq": 2, "ki')

    second = home.ledger.append("note", None)

    assert list(home.ledger.entries()) == [first, second]
    assert (second["seq"], second["prev"]) == (2, first["hash"])


def test_processes_that_append_at_once_make_one_chain(tmp_path):
    ledger = FileLedger(tmp_path / "ledger.jsonl")
    program = (
        "import pathlib, sys; from resources.governance import ledger; "
        "ledger.SEAL_AT_BYTES, ledger.SEGMENT_BYTES = 50_000, 20_000; "
        "[ledger.FileLedger(pathlib.Path(sys.argv[1])).append('note', None) for _ in range(500)]"
    )
    writers = [subprocess.Popen([sys.executable, "-c", program, ledger.path]) for _ in range(4)]
    assert [writer.wait() for writer in writers] == [0] * 4

    previous = "0" * 64
    sealed = [zipfile.Path(path, "ledger.jsonl") for path in sorted(tmp_path.glob("ledger/v1/*.zip"))]
    assert len(sealed) > 10
    lines = "".join(file.read_text() for file in (*sealed, ledger.path)).splitlines()
    for number, line in enumerate(lines, start=1):
        entry = json.loads(line)
        stated = entry.pop("hash")
        assert (entry["seq"], entry["prev"]) == (number, previous)
        previous = hashlib.sha256(
            json.dumps(entry, sort_keys=True, separators=(",", ":")).encode()
        ).hexdigest()
        assert stated == previous
    assert number == 2000


@pytest.fixture
def sealed(home, monkeypatch):
    """Sixty entries of six runs, most of them in segments."""
    monkeypatch.setattr(ledgers, "SEAL_AT_BYTES", 4000)
    monkeypatch.setattr(ledgers, "SEGMENT_BYTES", 1500)
    return [home.ledger.append("file", f"run{n // 10}", raw_id=f"raw{n % 30}") for n in range(60)]


def test_sealed_entries_are_found_by_place_and_by_what_they_name(home, sealed):
    assert list(home.ledger.entries()) == sealed
    for first, last in ((1, 1), (4, 33), (50, 99)):
        assert list(home.ledger.entries(first, last)) == sealed[first - 1 : last]
    assert list(home.ledger.naming(["run1"])) == sealed[10:20]
    assert list(home.ledger.naming(["raw29", "raw2"])) == [sealed[n] for n in (2, 29, 32, 59)]


def test_a_damaged_segment_is_named_and_stops_only_those_who_need_it(home, sealed):
    first = min(home.path.glob("ledger/v1/*.zip"))
    spoil(first, 60)

    with pytest.raises(IntegrityError, match=first.name):
        list(home.ledger.entries())
    assert list(home.ledger.naming(["run5"])) == sealed[50:]


def test_a_ledger_that_lost_its_latest_file_does_not_start_again_over_its_segments(home, sealed):
    home.ledger.path.unlink()

    with pytest.raises(IntegrityError, match="emptied"):
        home.ledger.append("note", None)
