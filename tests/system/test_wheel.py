"""The built wheel, installed outside the checkout with only its own dependencies."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.runs import DATE

ROOT = Path(__file__).parents[2]
UV = shutil.which("uv", path=ROOT / ".tools/uv/bin") or shutil.which("uv")


def run(*command, cwd=ROOT):
    done = subprocess.run(list(map(str, command)), cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.full
@pytest.mark.skipif(not UV, reason="uv is absent: `make test-full` installs it")
def test_the_wheel_runs_in_an_empty_folder_and_gives_the_checkout_s_dossier(command, sample_home, tmp_path):
    # --offline: everything comes from the cache that set-up filled.
    run(UV, "build", "--offline", "--wheel", "--out-dir", tmp_path)
    run(UV, "venv", "--python", sys.executable, tmp_path / "venv")
    environment = ("--offline", "--python", tmp_path / "venv/bin/python")
    run(
        "env",
        f"UV_PROJECT_ENVIRONMENT={tmp_path / 'venv'}",
        UV,
        "sync",
        "--offline",
        "--frozen",
        "--no-dev",
        "--no-install-project",
    )
    run(UV, "pip", "install", *environment, "--no-deps", *tmp_path.glob("*.whl"))
    (folder := tmp_path / "empty").mkdir()
    installed = tmp_path / "venv/bin/stockpicker"

    dossier = json.loads(run(installed, "run", "--date", DATE, "--json", cwd=folder))

    assert dossier["receipt"]["body"] == command("show", "--json", home=sample_home).json["receipt"]["body"]
    assert list(folder.iterdir()) == []
    for kind in ("html", "pdf"):
        run(installed, "report", "--format", kind, "--out", folder / f"report.{kind}", cwd=folder)
        assert (folder / f"report.{kind}").stat().st_size > 10_000
