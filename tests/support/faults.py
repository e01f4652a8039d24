"""A command in a process that is forked from a warm one, and meets a fault at a chosen point."""

import io
import multiprocessing
import os
import resource
import signal
import sys
import traceback
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

KILL, FULL = "kill", "full"
_WARM = (
    *(
        "stockpicker_assets.launch.execution",
        "stockpicker_assets.definitions",
        "stockpicker_assets.audit.verify",
    ),
    *("dagster._core.storage.sqlite_storage", "pandera.backends.pandas.builtin_checks", "duckdb"),
)


@dataclass
class Ending:
    status: int
    errors: str = ""
    points: Counter | None = None
    """How many points of each fault it passed."""


def attempt(folder, arguments, environment, fault=None):
    """`fault` is (KILL, n), just before the nth rename or removal under `folder`, or (FULL, n), at the nth
    file opened there for writing. From then on the kernel lets no file grow, so that write is torn.
    """
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload([__name__, *_WARM])
    ours, theirs = context.Pipe(duplex=False)
    process = context.Process(target=_run, args=(theirs, str(folder), arguments, environment, fault))
    process.start()
    process.join(300)
    process.kill()
    assert process.exitcode is not None, f"{arguments} hung"
    return ours.recv() if ours.poll() else Ending(process.exitcode)


def _run(pipe, folder, arguments, environment, fault):
    from stockpicker_assets.cli.main import main

    points, own = Counter(), os.getpid()

    def watch(event, details):
        if event in ("os.rename", "os.remove"):
            kind = KILL
        elif event == "open" and details[2] & (os.O_WRONLY | os.O_RDWR):
            kind = FULL
        else:
            return
        if isinstance(details[0], int) or os.getpid() != own:
            return
        path = Path(os.fsdecode(details[0])).absolute()
        if not path.is_relative_to(folder) or path.name.endswith("lock"):
            return
        if event == "os.remove" and not path.exists():
            return
        points[kind] += 1
        if fault == (kind, points[kind]):
            if kind == KILL:
                os.kill(own, signal.SIGKILL)
            room = 9 + (path.stat().st_size if path.is_file() else 0)
            resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    os.environ.clear()
    os.environ.update(environment)
    os.chdir(folder)
    sys.argv, sys.dont_write_bytecode = ["stockpicker", *arguments], True
    sys.stdout, sys.stderr = io.TextIOWrapper(io.BytesIO()), io.StringIO()
    sys.addaudithook(watch)
    status = 0
    try:
        main()
    except SystemExit as stopped:
        status = stopped.code or 0
    except BaseException:
        status = 1
        traceback.print_exc()
    sys.stdout.flush()
    report = sys.stdout.buffer.getvalue().decode(errors="replace") if status else ""  # `doctor` has one.
    pipe.send(Ending(status, (report + sys.stderr.getvalue())[-6000:], points))
