import subprocess
import sys

import orjson

# The real child's start-up runs, and the attempts take the place of its first request.
PROBE = """
import importlib, os, pathlib, socket, subprocess, sys
from resources.sources.collector import child

folder = pathlib.Path(sys.argv[1])
ATTEMPTS = {
    "import models": lambda: importlib.import_module("resources.models"),
    "import anthropic": lambda: importlib.import_module("anthropic"),
    "write": lambda: (folder / "new").write_text("x"),
    "append": lambda: (folder / "old").open("a"),
    "delete": lambda: (folder / "old").unlink(),
    "start a program": lambda: subprocess.run([sys.executable, "-c", ""]),
    "look up another host": lambda: socket.getaddrinfo("127.0.0.2", 80),
    "look up its own host": lambda: socket.getaddrinfo("127.0.0.1", 80),
}

def attempt(self, read):
    worked = []
    for name, action in ATTEMPTS.items():
        try:
            action()
            worked.append(name)
        except (ImportError, PermissionError):
            pass
    heavy = [name for name in ("pandas", "dagster", "pydantic") if name in sys.modules]
    return {"worked": worked, "heavy": heavy}, b""

child.Fetcher.answer = attempt
child.main()
"""


def test_the_child_imports_no_model_code_writes_no_file_and_starts_no_program(tmp_path):
    (tmp_path / "old").write_text("kept")
    setup = {"module": "resources.sources.upstox.reads", "address": "http://127.0.0.1:1", "timeout": 1}
    order = {"id": 0, "capability": "instrument_master", "params": {}}

    with subprocess.Popen(
        [sys.executable, "-I", "-B", "-c", PROBE, tmp_path], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as process:
        process.stdin.write(b"".join(orjson.dumps(each | {"bytes": 0}) + b"\n" for each in (setup, order)))
        process.stdin.flush()
        _, answer = process.stdout.readline(), orjson.loads(process.stdout.readline())

    assert answer["worked"] == ["look up its own host"]
    assert answer["heavy"] == []
    assert process.returncode == 0, "it ends when its parent closes the pipe"
    assert [path.name for path in tmp_path.iterdir()] == ["old"]
