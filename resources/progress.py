"""Progress of long work, as log records that the command line draws on standard error."""

import logging

LOGGER = logging.getLogger("stockpicker")


def say(message: str) -> None:
    LOGGER.info("%s", message)


def advance(task: str, done: int, total: int) -> None:
    LOGGER.debug("%s: %d of %d", task, done, total, extra={"progress": (task, done, total)})


def finish() -> None:
    """Clear the line of progress before results are printed."""
    advance("", 0, 0)
