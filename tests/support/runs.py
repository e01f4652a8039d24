"""The real command, and whole runs that are made once and shared by every test that only reads them."""

import fcntl
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.market_data import real_data

STOCKPICKER = str(Path(sys.executable).with_name("stockpicker"))
DATE = "2026-06-19"
LATER = "2026-08-21"


def stockpicker(*arguments, home=None, env=None, status=0, cwd=None, text=True):
    """Run the installed command. Unless `status` is None, it must exit with that status and no traceback."""
    variables = {**os.environ, **({"STOCKPICKER_HOME": str(home)} if home else {}), **(env or {})}
    done = subprocess.run(
        [STOCKPICKER, *map(str, arguments)],
        env=variables,
        cwd=cwd,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=text,
        timeout=900,
    )
    if status is not None:
        assert done.returncode == status, done.stderr
        assert "Traceback" not in str(done.stderr), done.stderr
    return done


def stockpicker_json(*arguments, **options):
    return json.loads(stockpicker(*arguments, "--json", **options).stdout)


def copy_of(shared_home, tmp_path):
    """A home that a test may change. It is where the `home` fixture and STOCKPICKER_HOME point."""
    return Path(shutil.copytree(shared_home, tmp_path / "home", dirs_exist_ok=True))


def _made_once(tmp_path_factory, name, *commands):
    shared = tmp_path_factory.getbasetemp()
    if os.environ.get("PYTEST_XDIST_WORKER"):
        shared = shared.parent
    with (shared / f"{name}.lock").open("ab") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (shared / f"{name}.done").exists():
            for command in commands:
                stockpicker(*command, home=shared / name)
            (shared / f"{name}.done").touch()
    return shared / name


@pytest.fixture(scope="session")
def sample_home(tmp_path_factory):
    """The path of a home with one default run of the sample market, for DATE. Do not change it."""
    return _made_once(tmp_path_factory, "sample-home", ("run", "--date", DATE))


@pytest.fixture(scope="session")
def real_home(tmp_path_factory):
    """The path of a home with default runs of the real Nifty 500, for DATE then LATER. Do not change it."""
    run = ("run", "--source", "files", "--data", real_data("nse"), "--date")
    return _made_once(tmp_path_factory, "real-home", (*run, DATE), (*run, LATER))
