import gzip
import hashlib
import json
import subprocess
import sys

import pandas as pd
import pytest

from resources.governance.ledger import FileLedger
from schemas.errors import InputError, IntegrityError
from schemas.runs import Pin


def test_a_raw_reply_is_its_exact_bytes_gzipped_under_their_hash(home):
    reply = b'{"a": 1}\r\n\xff'

    raw_id = home.raw.put(reply)

    assert raw_id == hashlib.sha256(reply).hexdigest()
    assert gzip.decompress((home.path / home.raw.key(raw_id)).read_bytes()) == reply


def test_a_damaged_table_is_refused_and_storing_it_again_mends_it(home):
    frame = pd.DataFrame({"close": [1.5]})
    table = home.tables.put("prices", frame)
    (home.path / home.tables.key("prices", table)).write_bytes(b"damage")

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
        "import pathlib, sys; from resources.governance.ledger import FileLedger; "
        "[FileLedger(pathlib.Path(sys.argv[1])).append('note', None) for _ in range(500)]"
    )
    writers = [subprocess.Popen([sys.executable, "-c", program, ledger.path]) for _ in range(4)]
    assert [writer.wait() for writer in writers] == [0] * 4

    previous = "0" * 64
    for number, line in enumerate(ledger.path.read_text().splitlines(), start=1):
        entry = json.loads(line)
        stated = entry.pop("hash")
        assert (entry["seq"], entry["prev"]) == (number, previous)
        previous = hashlib.sha256(
            json.dumps(entry, sort_keys=True, separators=(",", ":")).encode()
        ).hexdigest()
        assert stated == previous
    assert number == 2000
