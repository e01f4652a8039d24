"""What the collector child gives up before it makes a request."""

import os
import sys
from collections.abc import Collection
from typing import Any

from resources.governance.seal.audit import ban_imports

_MODEL_CODE = ("resources.models", "stockpicker_assets", "anthropic")
_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_APPEND | os.O_TRUNC
_CHANGES_FILES = {
    f"os.{call}" for call in ("mkdir", "remove", "rename", "rmdir", "link", "symlink", "truncate", "chmod")
}
_STARTS_PROGRAMS = {"subprocess.Popen", "os.system", "os.exec", "os.fork", "os.posix_spawn", "os.spawn"}


def confine(hosts: Collection[str]) -> None:
    """From here on it imports no model code, writes no file, starts no program and knows only `hosts`."""

    def watch(event: str, arguments: tuple[Any, ...]) -> None:
        if event in _CHANGES_FILES or (event == "open" and arguments[2] & _WRITING):
            raise PermissionError("The collector writes no files.")
        if event in _STARTS_PROGRAMS:
            raise PermissionError("The collector starts no programs.")
        if event == "socket.getaddrinfo" and arguments[0] not in hosts:
            raise PermissionError("The collector reaches only the hosts of its allowlist.")

    ban_imports(_MODEL_CODE)
    sys.addaudithook(watch)
