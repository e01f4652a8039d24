"""The seal that a process puts on itself. It stops Python code, and works on every system."""

import os
import sys
import sysconfig
from collections.abc import Iterable
from importlib.machinery import ModuleSpec
from pathlib import Path
from typing import Any

_DENIED_EVENTS = frozenset(
    f"{module}.{name}"
    for module, names in {
        "socket": "bind connect getaddrinfo gethostbyaddr gethostbyname getnameinfo sendmsg sendto",
        "subprocess": "Popen",
        "ctypes": "dlopen dlsym",
        "sqlite3": "connect",
        "os": "exec fork forkpty posix_spawn spawn system kill killpg chdir "
        "chmod chown link mkdir remove rename rmdir symlink truncate utime",
    }.items()
    for name in names.split()
)
_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC


def library_folders() -> list[Path]:
    """Libraries import parts of themselves on first use, so they must stay readable."""
    standard = Path(sysconfig.get_path("stdlib"))
    packages = [Path(entry) for entry in sys.path if entry.endswith(("site-packages", "dist-packages"))]
    return [standard, *packages]


def confine(readable: Iterable[Path]) -> None:
    roots = tuple({f"{form}{os.sep}" for folder in readable for form in (folder, folder.resolve())})

    def police(event: str, arguments: tuple[Any, ...]) -> None:
        if event in _DENIED_EVENTS:
            raise PermissionError(f"This process is sealed, and may not use {event}.")
        if event in ("open", "os.listdir", "os.scandir") and not isinstance(arguments[0], int):
            path = os.path.normpath(os.fsdecode(arguments[0] or "."))
            if not f"{path}{os.sep}".startswith(roots) or (event == "open" and arguments[2] & _WRITING):
                raise PermissionError(f"This process is sealed, and may not open {path}.")

    sys.addaudithook(police)


def ban_imports(packages: tuple[str, ...]) -> None:
    """Raises ImportError if one of them is already loaded."""
    ban = _ImportBan(packages)
    for name in list(sys.modules):
        ban.find_spec(name)
    sys.meta_path.insert(0, ban)


class _ImportBan:
    def __init__(self, packages: tuple[str, ...]) -> None:
        self._prefixes = tuple(f"{package}." for package in packages)

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if f"{name}.".startswith(self._prefixes):
            raise ImportError(f"This process is sealed, and may not import {name}.")
        return None
