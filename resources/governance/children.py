"""The one way that a child process is started."""

import subprocess
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress

from resources.governance.leases import Lease


@contextmanager
def child(
    module: str, environment: Mapping[str, str], lease: Lease | None
) -> Iterator["subprocess.Popen[bytes]"]:
    """Run `module` with exactly this environment, talking over its standard input and output.

    The child must exit when its input closes, which is how it learns that its parent was killed.
    When the block ends the child is gone, so leaving the lease's block afterwards frees the lease.
    """
    # -I keeps a folder named `resources` or `schemas` in the working directory from shadowing ours.
    process = subprocess.Popen(
        [sys.executable, "-I", "-B", "-m", module],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=dict(environment),
        pass_fds=lease.descriptors if lease else (),
        cwd="/",
        start_new_session=True,  # Ctrl-C goes to the parent alone, which then ends the child.
    )
    try:
        yield process
    finally:
        process.kill()
        process.wait()
        for stream in (process.stdin, process.stdout):
            if stream:
                with suppress(OSError):
                    stream.close()
