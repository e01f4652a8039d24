"""Requests to the model process: one ticket each, retried while tickets last, and booked whatever happens."""

import threading
import time
from contextlib import ExitStack
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from resources import progress
from resources.governance.budget import Budget, NoTicketError
from resources.governance.leases import Lease
from resources.models.address import check_access
from resources.models.outcome import Outcome
from resources.models.process import ModelProcess, model_process
from schemas.calls import AUDIT_LANE, ModelCall, Usage
from schemas.costs import Attempt, StoredReply
from schemas.errors import RefusedError, ServiceError, StockpickerError, error_for_status
from schemas.plan import SpendPlan, Ticket
from schemas.settings.models import ModelSettings

if TYPE_CHECKING:
    from resources.home import Home

_LONGEST_WAIT_SECONDS = 300


@dataclass(frozen=True)
class Sent:
    reply: str
    """The last reply's ID in the raw store."""
    attempts: tuple[Attempt, ...]
    usable: bool = False
    stop: StockpickerError | None = None


class Sender:
    def __init__(
        self,
        home: "Home",
        run_id: str,
        plan: SpendPlan,
        models: ModelSettings,
        lease: Lease,
        stack: ExitStack,
    ) -> None:
        self._home, self._run_id, self._plan, self._models, self._lease = home, run_id, plan, models, lease
        self._budget = Budget(home)
        self._stack = stack
        self._process: ModelProcess | None = None
        self._slots = threading.Semaphore(models.concurrency_limit)
        self._changed = threading.Condition()
        self._in_flight = 0
        self._stop: StockpickerError | None = None
        self._stopped = threading.Event()
        self._outage: str | None = None
        self.served = False
        """Some call has had the provider's attention, in this run or an earlier one."""

    def send(self, call: ModelCall, digest: str) -> Sent:
        with self._slots:
            try:
                sent, outcome = self._attempt(call, digest, ())
            except NoTicketError as error:
                return self._unasked(call, digest, str(error))
            while outcome.retry and len(sent.attempts) < self._models.attempts and self._pause(outcome, sent):
                try:
                    sent, outcome = self._attempt(call, digest, sent.attempts)
                except NoTicketError:
                    break
                except StockpickerError as error:
                    return replace(sent, stop=error)
            if outcome.stop_status:
                self._halt(error_for_status(outcome.stop_status, outcome.failure or ""))
            elif outcome.turned_away:
                self._note_outage(call, outcome.failure)
            return replace(sent, stop=self._stop)

    def close(self) -> None:
        self._halt(RefusedError("The door to the model is closed."))
        with self._changed:
            self._stack.close()

    def raise_if_never_served(self) -> None:
        """With every analyst turned away there is nothing to publish. A failed audit still leaves claims."""
        if self._outage and not self.served:
            raise ServiceError(f"No model call was answered. {self._outage}")

    def _attempt(self, call: ModelCall, digest: str, earlier: tuple[Attempt, ...]) -> tuple[Sent, Outcome]:
        process, ticket = self._take_ticket(call)
        try:
            started, clock = time.time(), time.perf_counter()
            outcome = self._request(process, call, ticket)
            seconds = time.perf_counter() - clock
            usage = None if outcome.usage is None else Usage(**outcome.usage)
            cost = self._cost(call, ticket, outcome, usage)
            stored = StoredReply(call=digest, text=outcome.text, failure=outcome.failure, usage=usage)
            reply = self._home.raw.put(stored.to_bytes())
            attempt = Attempt(
                ticket=ticket.id,
                started=started,
                seconds=seconds,
                cost_usd=cost,
                usage=usage,
                failure=outcome.failure,
            )
            self._budget.settle(ticket, cost)
            facts = attempt.model_dump(exclude={"started", "seconds"}) | call.model_dump(
                include={"purpose", "lane"}
            )
            self._log("model_call", digest, reply, account=ticket.account, model=call.model.name, **facts)
        finally:
            with self._changed:
                self._in_flight -= 1
                self._changed.notify_all()
        self.served |= not outcome.turned_away
        return Sent(reply, (*earlier, attempt), usable=outcome.failure is None), outcome

    def _take_ticket(self, call: ModelCall) -> tuple[ModelProcess, Ticket]:
        with self._changed:
            while self._stop is None:
                process = self._started()  # First, so that a missing key or a failed seal costs no ticket.
                try:
                    ticket = self._budget.issue(self._plan, self._run_id, self._lease.id, call)
                except NoTicketError as error:
                    if not (error.for_now and self._in_flight):
                        raise
                    self._changed.wait()
                else:
                    self._in_flight += 1
                    return process, ticket
            raise self._stop

    def _started(self) -> ModelProcess:
        if self._process is None:
            access = check_access(self._models)
            starting = model_process(access, self._models, self._plan.seal_level, self._lease)
            self._process = self._stack.enter_context(starting)
        return self._process

    def _request(self, process: ModelProcess, call: ModelCall, ticket: Ticket) -> Outcome:
        price = self._plan.prices[call.model.name]
        try:
            return process.request(
                "ask",
                call=call.model_dump(
                    mode="json", exclude=None if call.model.provider == "offline" else {"brief"}
                ),
                cached=ticket.cached,
                thinking=price.thinking,
                region=self._models.region if price.regional else None,
            )
        except ServiceError as error:
            return Outcome(failure=str(error), stop_status=error.exit_status)

    def _cost(self, call: ModelCall, ticket: Ticket, outcome: Outcome, usage: Usage | None) -> float:
        if usage is None:
            return 0.0 if outcome.turned_away else ticket.reserved_usd
        cost = self._plan.prices[call.model.name].cost(usage)
        if cost > ticket.reserved_usd:
            self._halt(
                RefusedError(
                    f"{call.model.name} reported {usage.prompt_tokens:,} tokens in and "
                    f"{usage.output_tokens:,} out, which cost ${cost:.4f} on a ticket for "
                    f"${ticket.reserved_usd:.4f}. The provider is not keeping to the request's bounds, so "
                    "nothing more is sent. Check its bill before you run again."
                )
            )
        return cost

    def _pause(self, outcome: Outcome, sent: Sent) -> bool:
        """Wait before a retry. False if there should be none."""
        wait = outcome.retry_after
        if wait is None:
            wait = min(self._models.retry_seconds * 2 ** (len(sent.attempts) - 1), _LONGEST_WAIT_SECONDS)
        if wait > _LONGEST_WAIT_SECONDS:
            return False
        progress.say(f"{outcome.failure} Trying again in {wait:g} s.")
        return not self._stopped.wait(wait)

    def _unasked(self, call: ModelCall, digest: str, why: str) -> Sent:
        reply = self._home.raw.put(StoredReply(call=digest, failure=why).to_bytes())
        self._log("model_unasked", digest, reply)
        self._note_outage(call, why)
        return Sent(reply, ())

    def _note_outage(self, call: ModelCall, failure: str | None) -> None:
        if call.lane != AUDIT_LANE:
            self._outage = self._outage or failure

    def _halt(self, error: StockpickerError) -> None:
        with self._changed:
            self._stop = self._stop or error
            self._stopped.set()
            self._changed.notify_all()

    def _log(self, kind: str, digest: str, reply: str, **facts: object) -> None:
        entry = {"lease": self._lease.id, "plan": self._plan.hash, "call": digest, "reply": reply}
        self._home.ledger.append(kind, self._run_id, **entry, **facts)
