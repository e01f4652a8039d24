"""A door that only repeats what one run was told. It needs no lease, process, network or key."""

from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING

from resources.models.records import CallRecords, load_reply
from schemas.calls import Item, ModelCall, ModelDoor, ModelReply, Result
from schemas.errors import IntegrityError

if TYPE_CHECKING:
    from resources.home import Home


def replay_door(home: "Home", run_id: str) -> ModelDoor:
    return _ReplayDoor(home, run_id)


class _ReplayDoor:
    def __init__(self, home: "Home", run_id: str) -> None:
        self._home = home
        self._run_id = run_id
        self._records = [CallRecords(home, each) for each in _lineage(home, run_id)]

    def ask(self, call: ModelCall) -> ModelReply:
        digest = call.digest()
        for records in self._records:
            if record := records.find(digest):
                return load_reply(self._home, record)
        raise IntegrityError(
            f"Run {self._run_id} recorded no reply to the {call.lane} {call.purpose}'s call for "
            f"{', '.join(call.symbols) or 'this step'}. Its records were removed, or another release made "
            "its prompts. Restore the run's folder, or replay it with that release."
        )

    def each(self, work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
        return [work(item) for item in items]

    def discard(self, call: ModelCall) -> None:
        """A replay changes nothing."""


def _lineage(home: "Home", run_id: str | None) -> Iterator[str]:
    """The run, then each run whose tables it inherited."""
    while run_id:
        yield run_id
        run = home.runs.find(run_id)
        run_id = run.record.resumed_from if run else None
