"""Drawing progress on standard error: one line that rewrites itself at a terminal, plain lines elsewhere."""

import logging
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from resources.progress import LOGGER
from stockpicker_assets.cli.output import printable

_ERASE = "\r\x1b[K"
_SECONDS_BETWEEN_LINES = 5


class _Display(logging.Handler):
    def __init__(self) -> None:
        super().__init__()
        self._terminal = sys.stderr.isatty()
        self._last_line = time.monotonic()

    def emit(self, record: logging.LogRecord) -> None:
        if not hasattr(record, "progress"):
            self._write(printable(record.getMessage()) + "\n")
            return
        task, done, total = record.progress
        line = printable(f"{task}: {done:,} of {total:,}" if total else f"{task} ...")
        if self._terminal:
            self._write(line[:78] if task else "")
        elif task and time.monotonic() - self._last_line >= _SECONDS_BETWEEN_LINES:
            self._last_line = time.monotonic()
            self._write(line + "\n")

    def _write(self, text: str) -> None:
        sys.stderr.write(_ERASE + text if self._terminal else text)
        sys.stderr.flush()


@contextmanager
def showing_progress() -> Iterator[None]:
    display = _Display()
    LOGGER.setLevel(logging.DEBUG)
    LOGGER.propagate = False
    LOGGER.addHandler(display)
    try:
        yield
    finally:
        if sys.stderr.isatty():
            sys.stderr.write(_ERASE)
        LOGGER.removeHandler(display)
