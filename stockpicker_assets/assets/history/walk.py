"""Deciding a backtest's dates on several cores.

A worker is a child with no secret in its environment. It gets the history from its parent, opens no file, and
hands its questions for the analysts back to the parent, which holds the only door to a model.
"""

import copy
import gc
import os
import pickle
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from queue import SimpleQueue
from typing import IO, Any, TypeVar

from resources.governance.children import child
from resources.tuning import tune_memory
from schemas.calls import ModelCall, ModelDoor, ModelReply
from schemas.errors import StockpickerError
from schemas.settings import Settings
from stockpicker_assets.core.backtest import dated_rows  # noqa: F401  A worker imports it while it waits.
from stockpicker_assets.core.backtest.batches import Ask, BatchingDoor
from stockpicker_assets.core.backtest.history import History

Part = TypeVar("Part")
T = TypeVar("T")
Work = Callable[[History, Part, Settings, ModelDoor | None], T]
"""What is made of a date, or of a span of dates."""

MOST_WORKERS = 4
"""Each holds its own copy of the history."""
DATES_FOR_A_WORKER = 20
"""Fewer do not repay its start-up."""
_ENVIRONMENT = {"OPENBLAS_NUM_THREADS": "1"}


@contextmanager
def workers(dates: int, settings: Settings, *, argued: bool) -> Iterator["Workers"]:
    """They start at once, and so import their code while the parent prepares the history.

    The parent is one of them, unless it has the door to keep for several.
    """
    count = settings.backtest.workers or max(min(_cores(), MOST_WORKERS, dates // DATES_FOR_A_WORKER), 1)
    joins = count == 1 or not argued
    try:
        # The children end first, which frees any thread that still waits for one.
        with ThreadPoolExecutor(count) as threads, ExitStack() as children:
            started = [
                children.enter_context(child(__name__, _ENVIRONMENT, None)) for _ in range(count - joins)
            ]
            children.callback(threads.shutdown, wait=False, cancel_futures=True)
            yield Workers(threads, [_Line(each.stdout, each.stdin) for each in started], joins, settings)
    except (EOFError, BrokenPipeError):
        raise StockpickerError(
            "A worker of the backtest ended early, perhaps for lack of memory. Try --set backtest.workers=1."
        ) from None


@dataclass(frozen=True)
class Workers:
    threads: ThreadPoolExecutor
    lines: list["_Line"]
    parent_joins: bool
    settings: Settings

    def walk(
        self, work: Work[Part, T], history: History, parts: Sequence[Part], door: ModelDoor | None
    ) -> Iterator[T]:
        """What `work` makes of each part, in order. It is the same for any number of workers."""
        ask, settings = door.ask if door else None, self.settings
        if not self.lines:
            return (_decide(work, history, part, settings, ask) for part in parts)
        # A copy, since the parent's own work adds to the history while it is being sent.
        briefs = dict.fromkeys(self.lines, (work, copy.copy(history), settings, door is not None))
        idle: SimpleQueue[_Line | None] = SimpleQueue()
        for line in [*self.lines, *[None] * self.parent_joins]:
            idle.put(line)

        def delegate(part: Part) -> T:
            line = idle.get()
            try:
                if line is None:
                    return _decide(work, history, part, settings, ask)
                if line in briefs:
                    line.send(briefs.pop(line))
                return line.have_done(part, ask)
            finally:
                idle.put(line)

        return self.threads.map(delegate, parts)


def _decide(work: Work[Part, T], history: History, part: Part, settings: Settings, ask: Ask | None) -> T:
    return work(history, part, settings, BatchingDoor(ask, settings) if ask else None)


def _unless_an_error(message: Any) -> Any:
    if isinstance(message, StockpickerError):
        raise message
    return message


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class _Line:
    """Python objects between a parent and its own child."""

    def __init__(self, incoming: IO[bytes] | None, outgoing: IO[bytes] | None) -> None:
        assert incoming and outgoing
        self._incoming, self._outgoing = incoming, outgoing

    def send(self, message: object) -> None:
        pickle.dump(message, self._outgoing, pickle.HIGHEST_PROTOCOL)
        self._outgoing.flush()

    def receive(self) -> Any:
        return pickle.load(self._incoming)

    def have_done(self, part: object, ask: Ask | None) -> Any:
        self.send(part)
        while isinstance(message := self.receive(), ModelCall) and ask:
            try:
                reply: ModelReply | StockpickerError = ask(message)
            except StockpickerError as error:
                reply = error  # The worker hands it back, and is then free for another date.
            self.send(reply)
        return _unless_an_error(message)

    def ask(self, call: ModelCall) -> ModelReply:
        self.send(call)
        return _unless_an_error(self.receive())


def _work(parent: _Line) -> None:
    work, history, settings, argued = parent.receive()
    gc.freeze()  # What is loaded by now lives to the end, so collections need not walk it.
    while True:
        part = parent.receive()
        try:
            parent.send(_decide(work, history, part, settings, parent.ask if argued else None))
        except StockpickerError as error:
            parent.send(error)


if __name__ == "__main__":
    tune_memory()
    with suppress(EOFError, BrokenPipeError):  # The parent has finished, or was killed.
        _work(_Line(sys.stdin.buffer, sys.stdout.buffer))
