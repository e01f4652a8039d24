"""The only way to a model: under the lease, on a ticket, through the sealed process, and on the record."""

import threading
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import ExitStack, contextmanager, nullcontext
from typing import TYPE_CHECKING

from resources import progress
from resources.governance.budget import Budget
from resources.governance.journals import Locks
from resources.governance.leases import Lease
from resources.models.records import CallRecords, load_reply, record_of
from resources.models.sender import Sender
from schemas.calls import Item, ModelCall, ModelDoor, ModelReply, Result
from schemas.costs import CallRecord
from schemas.plan import SpendPlan
from schemas.settings import Settings

if TYPE_CHECKING:
    from resources.home import Home

_LOOK_AGAIN_SECONDS = 0.1


@contextmanager
def open_door(home: "Home", run_id: str, plan: SpendPlan, settings: Settings) -> Iterator[ModelDoor]:
    """Wait for any collector to close, and keep collectors out until the block ends."""
    Budget(home).require_approval(plan, run_id)
    with (
        home.leases.hold("model", run_id, settings.models.lease_wait_seconds) as lease,
        home.journals.locks() as locks,
        ExitStack() as stack,
    ):
        sender = Sender(home, run_id, plan, settings.models, lease, stack)
        try:
            if not sender.reusable:  # Otherwise the record may answer every call, with no process.
                sender.start_early()
            yield _Door(home, run_id, plan, settings, lease, sender, locks)
        finally:
            sender.close()
        Budget(home).close(plan, run_id)
        sender.raise_if_never_served()


class _Door:
    def __init__(
        self,
        home: "Home",
        run_id: str,
        plan: SpendPlan,
        settings: Settings,
        lease: Lease,
        sender: Sender,
        locks: Locks,
    ) -> None:
        self._home, self._run_id, self._sender, self._locks = home, run_id, sender, locks
        self._entry = {"lease": lease.id, "plan": plan.hash}
        self._limit = settings.models.concurrency_limit
        self._records = CallRecords(home, run_id)
        self._reusable = sender.reusable
        self._answered: dict[str, ModelReply] = {}
        self._turns: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)

    def ask(self, call: ModelCall) -> ModelReply:
        digest = self._home.raw.put(call.to_bytes())
        with self._turns[digest]:  # A run has one reply to a request, or it could not be replayed.
            if digest not in self._answered:
                with self._alone(digest) if self._reusable else nullcontext():
                    record = self._reuse(call, digest) or self._send(call, digest)
                self._answered[digest] = load_reply(self._home, record)
            return self._answered[digest]

    def each(self, work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
        with ThreadPoolExecutor(self._limit) as pool:
            futures = [pool.submit(work, item) for item in items]
            try:
                for done, future in enumerate(as_completed(futures), start=1):
                    future.result()
                    progress.advance("Model calls", done, len(futures))
            except BaseException as error:
                for future in futures:
                    future.cancel()
                # Replies in flight are paid for, so only Ctrl-C does not wait for them.
                if not isinstance(error, Exception):
                    self._sender.close()
                raise
        return [future.result() for future in futures]

    def discard(self, call: ModelCall) -> None:
        if self._reusable:
            self._reusable.point(call.digest(), None)

    @contextmanager
    def _alone(self, digest: str) -> Iterator[None]:
        """Wait for any other run that is making this very request, so as to take its reply and not pay."""
        while not self._locks.take(digest):
            self._sender.pause(_LOOK_AGAIN_SECONDS)
        try:
            yield
        finally:
            self._locks.free(digest)

    def _reuse(self, call: ModelCall, digest: str) -> CallRecord | None:
        reply = self._reusable and self._reusable.find(digest)
        if not reply:
            return None
        record = record_of(call, digest, reply, recorded=True, attempts=())
        self._home.ledger.append("model_reuse", self._run_id, **self._entry, call=digest, reply=reply)
        self._records.put(record)
        self._sender.served = True
        return record

    def _send(self, call: ModelCall, digest: str) -> CallRecord:
        sent = self._sender.send(call, digest)
        record = record_of(call, digest, sent.reply, recorded=False, attempts=sent.attempts)
        self._records.put(record)
        if sent.stop:
            raise sent.stop
        return record
