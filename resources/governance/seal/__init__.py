"""How a child process gives up the network, files and programs before it reads its first message.

At both levels the process polices itself through Python's audit hook. At the `kernel` level Landlock and
seccomp hold the same limits against native code too. Connections come from a relay that knows one address.
"""

from collections.abc import Iterable
from pathlib import Path
from typing import Literal

from resources.governance.seal import audit, kernel


def seal_level() -> Literal["kernel", "process"]:
    """The strongest seal that this machine offers."""
    return "kernel" if kernel.is_available() else "process"


def seal(level: str, own_code: Iterable[Path], banned_imports: tuple[str, ...]) -> None:
    """Confine this process for good. It may still read Python's libraries and the `own_code` folders."""
    readable = [*audit.library_folders(), *own_code]
    if level == "kernel":
        kernel.confine(readable)
    audit.confine(readable, banned_imports)
