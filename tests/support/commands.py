"""The command line in the test's own process, which saves a start-up for each call."""

import json
import sys
from dataclasses import dataclass

import pytest

from stockpicker_assets.cli.main import run_command


@dataclass
class Result:
    data: bytes
    err: str

    @property
    def out(self):
        return self.data.decode()

    @property
    def json(self):
        return json.loads(self.data)


@pytest.fixture
def command(capsysbinary, monkeypatch):
    """`command("show", "--json", home=path, status=0)` checks the exit status and returns what was
    printed.
    """

    def call(*arguments, home=None, status=0):
        capsysbinary.readouterr()
        with monkeypatch.context() as patch:
            patch.setattr(sys, "argv", ["stockpicker", *map(str, arguments)])
            if home:
                patch.setenv("STOCKPICKER_HOME", str(home))
            with pytest.raises(SystemExit) as stopped:
                run_command()
        out, err = capsysbinary.readouterr()
        assert (stopped.value.code or 0) == status, err.decode()
        return Result(out, err.decode())

    return call
