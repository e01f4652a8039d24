"""Requests to the model process: one ticket each, retried while tickets last, and booked whatever happens."""

import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from resources import progress
from resources.governance.budget import Budget, NoTicketError
from resources.governance.leases import Lease
from resources.models.address import check_access
from resources.models.outcome import Outcome
from resources.models.pace import LONGEST_WAIT_SECONDS, Pace
from resources.models.process import ModelProcess, model_process
from resources.models.records import reusable_replies
from schemas.calls import AUDIT_LANE, ModelCall, Usage
from schemas.costs import Attempt, StoredReply
from schemas.errors import RefusedError, ServiceError, StockpickerError, error_for_status
from schemas.plan import SpendPlan, Ticket
from schemas.settings.models import ModelSettings

if TYPE_CHECKING:
    from resources.home import Home

_RECHECK_SECONDS = 1
_LESS_EFFORT: dict[str | None, str] = {"max": "medium", "xhigh": "medium", "high": "medium", "medium": "low"}


@dataclass(frozen=True)
class Sent:
    reply: str
    """The last reply's ID in the raw store."""
    attempts: tuple[Attempt, ...]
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
        self.reusable = reusable_replies(home, models)
        self._stack = stack
        self._process: ModelProcess | None = None
        self._pace = Pace(models)
        self._changed = threading.Condition()
        self._stop: StockpickerError | None = None
        self._stopped = threading.Event()
        self._no_ticket: str | None = None
        self.served = False
        """Some call has had the provider's attention, in this run or an earlier one."""

    def send(self, call: ModelCall, digest: str) -> Sent:
        answers, failures, effort, repeated = self._pace.answers, 0, call.model.effort, False
        try:
            sent, outcome = self._attempt(call, digest, effort, ())
        except NoTicketError as error:
            return self._unasked(call, digest, str(error))
        while not self._stop:
            if outcome.second_try and not repeated:
                repeated = True
                if outcome.second_try == "thinking_less" and not (effort := _LESS_EFFORT.get(effort)):
                    break
            else:
                # A provider that is answering other calls is only making this one wait its turn.
                failures += not outcome.turned_away or answers == self._pace.answers
                answers = self._pace.answers
                if not self._waited_to_retry(outcome, failures):
                    break
            try:
                sent, outcome = self._attempt(call, digest, effort, sent.attempts)
            except NoTicketError:
                break
            except StockpickerError as error:
                return replace(sent, stop=error)
        if outcome.turned_away:
            self._halt(_outage(outcome))
        return replace(sent, stop=self._stop)

    def start_early(self) -> None:
        """While the first briefs are written. A failure is left for the first request to meet again."""

        def start() -> None:
            with self._changed, suppress(StockpickerError, OSError):
                if not self._stop:
                    self._started()

        threading.Thread(target=start).start()

    def pause(self, seconds: float) -> None:
        """Raises if the run stops meanwhile."""
        if self._stopped.wait(seconds) and self._stop:
            raise self._stop

    def close(self) -> None:
        self._halt(RefusedError("The door to the model is closed."))
        with self._changed:
            self._stack.close()

    def raise_if_never_served(self) -> None:
        """With no ticket for any analyst there is nothing to publish. A failed audit leaves claims."""
        if self._no_ticket and not self.served:
            raise ServiceError(f"No model call was answered. {self._no_ticket}")

    def _attempt(
        self, call: ModelCall, digest: str, effort: str | None, earlier: tuple[Attempt, ...]
    ) -> tuple[Sent, Outcome]:
        with self._turn(call) as (process, ticket):
            started, clock = time.time(), time.perf_counter()
            outcome = self._request(process, call, effort, ticket)
            seconds = time.perf_counter() - clock
            self._learn(digest, outcome)
            usage = None if outcome.usage is None else Usage(**outcome.usage)
            attempt = Attempt(
                ticket=ticket.id,
                started=started,
                seconds=seconds,
                cost_usd=self._cost(call, ticket, outcome, usage),
                usage=usage,
                failure=outcome.failure,
            )
            stored = StoredReply(call=digest, text=outcome.text, failure=outcome.failure, usage=usage)
            reply = self._home.raw.put(stored.to_bytes())
            if self.reusable and outcome.failure is None:  # First, so that no crash has it paid for twice.
                self.reusable.point(digest, reply)
            facts = attempt.model_dump(exclude={"started", "seconds"})
            facts |= {"purpose": call.purpose, "lane": call.lane, "model": call.model.name, "effort": effort}
            self._log(
                "model_call", digest, reply, account=ticket.account, returned=outcome.turned_away, **facts
            )
            # Last, so that the ledger shows money and places as free before another ticket can take them.
            if outcome.turned_away:
                self._budget.take_back(ticket)
            else:
                self._budget.settle(ticket, attempt.cost_usd)
        return Sent(reply, (*earlier, attempt)), outcome

    @contextmanager
    def _turn(self, call: ModelCall) -> Iterator[tuple[ModelProcess, Ticket]]:
        """A place among the requests in flight, with its ticket."""
        with self._changed:
            while not (taken := self._take_ticket(call)):
                self._changed.wait(self._pace.pause() or _RECHECK_SECONDS)
            self._pace.in_flight += 1
        try:
            yield taken
        finally:
            with self._changed:
                self._pace.in_flight -= 1
                self._changed.notify_all()

    def _take_ticket(self, call: ModelCall) -> tuple[ModelProcess, Ticket] | None:
        """None means not yet."""
        if self._stop:
            raise self._stop
        if not self._pace.has_room():
            return None
        process = self._started()  # First, so that a missing key or a failed seal costs no ticket.
        self._check_price(call)
        try:
            return process, self._budget.issue(self._plan, self._run_id, self._lease.id, call)
        except NoTicketError as error:
            if error.for_now and self._pace.in_flight:
                return None
            raise

    def _check_price(self, call: ModelCall) -> None:
        """An approval outlives the prices that it was given at."""
        planned = self._plan.prices.get(call.model.name)
        if planned and self._plan.total_usd:
            price = self._models.price(call.model, day := self._budget.today())
            if price.input > planned.input or price.output > planned.output:
                raise RefusedError(
                    f"On {day}, {call.model.name} costs more than this plan allowed for, so nothing more is "
                    "sent. Check the machine's clock, plan again and approve the new hash."
                )

    def _learn(self, digest: str, outcome: Outcome) -> None:
        with self._changed:
            self._pace.learn(digest, outcome)
            self.served |= not outcome.turned_away
            # A server that has never answered is down, not faltering, and retries would only waste time.
            if outcome.stop_status and not (outcome.retry and self.served):
                self._halt(error_for_status(outcome.stop_status, outcome.failure or ""))
            elif self._pace.is_down():
                self._halt(_outage(outcome))

    def _started(self) -> ModelProcess:
        if self._process is None:
            access = check_access(self._models)
            starting = model_process(access, self._models, self._plan.seal_level, self._lease)
            self._process = self._stack.enter_context(starting)
        return self._process

    def _request(self, process: ModelProcess, call: ModelCall, effort: str | None, ticket: Ticket) -> Outcome:
        price = self._plan.prices[call.model.name]
        asked = call.model_dump(mode="json", exclude=None if call.model.provider == "offline" else {"brief"})
        asked["model"]["effort"] = effort
        try:
            return process.request(
                "ask",
                call=asked,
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

    def _waited_to_retry(self, outcome: Outcome, failures: int) -> bool:
        wait = self._pace.wait_after(failures) if outcome.retry_after is None else outcome.retry_after
        if not outcome.retry or failures >= self._models.attempts or wait > LONGEST_WAIT_SECONDS:
            return False
        progress.say(f"{outcome.failure} Trying again in {wait:g} s.")
        return not self._stopped.wait(wait)

    def _unasked(self, call: ModelCall, digest: str, why: str) -> Sent:
        reply = self._home.raw.put(StoredReply(call=digest, failure=why).to_bytes())
        self._log("model_unasked", digest, reply)
        if call.lane != AUDIT_LANE:
            self._no_ticket = self._no_ticket or why
        return Sent(reply, ())

    def _halt(self, error: StockpickerError) -> None:
        with self._changed:
            self._stop = self._stop or error
            self._stopped.set()
            self._changed.notify_all()

    def _log(self, kind: str, digest: str, reply: str, **facts: object) -> None:
        entry = {"lease": self._lease.id, "plan": self._plan.hash, "call": digest, "reply": reply}
        self._home.ledger.append(kind, self._run_id, **entry, **facts)


def _outage(outcome: Outcome) -> ServiceError:
    return ServiceError(
        f"{outcome.failure} The run has stopped, and its plan still stands. Repeat the command later, with "
        "the same hash: recorded replies are not paid for twice."
    )
