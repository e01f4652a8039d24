"""Slips at the keyboard, and homes in odd places."""

import os
import signal
import subprocess

import pytest

from resources.dagster_instance import open_instance
from resources.home import Home
from schemas.runs import Failure
from tests.support.runs import DATE, STOCKPICKER, copy_of


@pytest.mark.parametrize("name", ["plain", "stocks [2026]", "why?", "50%25 höme's *"])
def test_dagster_finds_its_settings_and_stays_inside_a_home_of_any_name(tmp_path, name):
    with open_instance(Home(tmp_path / name)) as instance:
        assert not instance.telemetry_enabled

    assert [path.name for path in tmp_path.iterdir()] == [name]
    assert (tmp_path / name / "dagster/history/runs.db").is_file()


def test_a_mistyped_hash_alone_starts_no_run_of_the_sample_market(command, home):
    assert "No plan of this home" in command("run", "--approve", "abc", status=3).err
    assert home.runs.all() == []


def test_a_run_that_an_error_stopped_is_not_read_in_place_of_an_earlier_one(command, sample_home, tmp_path):
    runs = Home(copy_of(sample_home, tmp_path)).runs
    (done,) = runs.all()
    record = done.record.model_copy(
        update={"run_id": "stopped", "started_at": done.record.started_at.replace(year=2999)}
    )
    later = runs.create(record, {"shortlist": done.pin("shortlist")})
    assert "run stopped for" in command("export", "shortlist").err

    later.put_failure(Failure(asset="claims", exit_status=3, message="No approval."))

    for arguments in (["export", "shortlist"], ["sql", "from shortlist"]):
        assert f"{done.id[:8]} for {DATE} (the fictional sample market, done)" in command(*arguments).err


def test_a_wide_query_keeps_each_row_on_one_line(command, sample_home):
    printed = command("sql", "from indicator_rows limit 3", home=sample_home).out.splitlines()

    assert len(printed) == 2 + 3
    assert "price_vs_sma200_pct" in printed[0]


def test_ctrl_c_stops_a_run_without_a_traceback(home, command):
    with subprocess.Popen(
        [STOCKPICKER, "run", "--date", DATE],
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # A background job ignores it.
    ) as running:
        running.stderr.readline()
        os.killpg(running.pid, signal.SIGINT)
        said = running.stderr.read()

    assert (running.returncode, "Traceback" in said) == (130, False), said
    assert "Interrupted" in said
    command("verify")
    with open_instance(home) as instance:
        assert [run.status.name for run in instance.get_runs()] == ["CANCELED"]
