import subprocess
import sys
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from resources.governance.limits import FileRateLimiter, Window, time_for, wait_for

UPSTOX = (Window(50, 1), Window(500, 60), Window(2000, 1800))


def test_a_restart_remembers_what_was_sent(tmp_path):
    windows = [Window(3, 600)]
    assert [FileRateLimiter(tmp_path).take("upstox", windows) for _ in range(3)] == [0, 0, 0]

    assert FileRateLimiter(tmp_path).take("upstox", windows) == pytest.approx(601, abs=30)
    assert FileRateLimiter(tmp_path).take("yahoo", windows) == 0
    assert len(FileRateLimiter(tmp_path).ages("upstox")) == 3


def test_processes_share_one_count(tmp_path):
    script = (
        "import sys, pathlib; from resources.governance.limits import FileRateLimiter, Window;"
        "limiter = FileRateLimiter(pathlib.Path(sys.argv[1]));"
        "print(sum(limiter.take('upstox', [Window(500, 1800)]) == 0 for _ in range(300)))"
    )
    racers = [
        subprocess.Popen([sys.executable, "-c", script, tmp_path], stdout=subprocess.PIPE) for _ in "abcd"
    ]
    assert sum(int(racer.communicate()[0]) for racer in racers) == 500


def test_a_write_cut_short_or_a_clock_set_back_blocks_for_no_longer_than_a_window(tmp_path, monkeypatch):
    limiter, windows, now = FileRateLimiter(tmp_path), [Window(2, 10)], time.time()
    monkeypatch.setattr(time, "time", lambda: now)
    limiter.take("upstox", windows)
    with (tmp_path / "upstox.v1").open("ab") as file:
        file.write(b"\xff\xff\xff")
    assert limiter.take("upstox", windows) == 0

    now -= 86_400
    assert limiter.take("upstox", windows) == pytest.approx(10.2)
    now += 11
    assert limiter.take("upstox", windows) == 0


def test_the_long_window_decides_how_long_a_large_collection_takes():
    assert time_for(50, [], UPSTOX) == 0
    assert time_for(501, [], UPSTOX) == pytest.approx(61)
    assert time_for(2001, [], UPSTOX) == pytest.approx(1801)
    assert time_for(1, [300.0] * 2000, UPSTOX) == pytest.approx(1501)


@given(st.lists(st.tuples(st.integers(1, 6), st.floats(0.1, 50)), min_size=1, max_size=3), st.integers(1, 40))
def test_waiting_as_told_never_overfills_a_window(limits, count):
    windows, sent, now = [Window(*limit) for limit in limits], [], 0.0
    for _ in range(count):
        now += wait_for([now - at for at in reversed(sent)], windows)
        sent.append(now)

    for most, seconds in windows:
        assert all(sum(start <= at < start + seconds for at in sent) <= most for start in sent)
    assert now == pytest.approx(time_for(count, [], windows))
