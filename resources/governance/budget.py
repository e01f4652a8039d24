"""The budget: it approves plans, and it alone issues the tickets that model requests need."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from resources import clock
from resources.governance.journals import OpenJournals, Row
from schemas.calls import ModelCall
from schemas.errors import InputError, RefusedError
from schemas.plan import PlanLine, SpendPlan, Ticket
from schemas.settings.models import BudgetSettings

if TYPE_CHECKING:
    from resources.home import Home

FORMAT = 1
STANDING = "standing"
"""Given in place of a hash, it approves any plan within the standing limits."""

_NEW_PLAN = "Raise budget.spare_tickets or budget.spare_share and run again; recorded replies cost nothing."


class NoTicketError(RefusedError):
    """The plan has no room for this request. Other requests may still have theirs."""

    def __init__(self, message: str, for_now: bool = False) -> None:
        super().__init__(message)
        self.for_now = for_now
        """Only money is short, and a request in flight may leave some of its reservation unused."""


def check_ceiling(plan: SpendPlan, limits: BudgetSettings) -> None:
    if plan.total_usd > limits.ceiling_usd:
        raise RefusedError(
            f"The plan's worst case, {_usd(plan.total_usd)}, is above the ceiling of "
            f"{_usd(limits.ceiling_usd)}. Nothing was sent. Raise --ceiling, shortlist fewer companies or "
            "choose a cheaper model."
        )


class Budget:
    """A paid plan has one account for good, so neither a restart nor a second approval refills it."""

    def __init__(self, home: "Home") -> None:
        self._home = home

    def approve(self, plan: SpendPlan, run_id: str, approval: str | None, limits: BudgetSettings) -> None:
        check_ceiling(plan, limits)
        how = _how_approved(plan, approval)
        account = _account(plan, run_id)
        with self._home.journals.locked() as journals:
            rows = _read(journals, account)
            if _approval(rows, run_id):
                return
            month_limit = None
            if how == STANDING:
                _check_standing(plan, _committed(rows), _committed(_read(journals, _month())), limits)
                month_limit = limits.standing_month_usd
            facts = {"plan": plan.hash, "account": account, "how": how, "total_usd": plan.total_usd}
            self._home.ledger.append("approval", run_id, **facts, tickets=plan.tickets)
            row = {"format": FORMAT, "kind": "approval", "run_id": run_id, "month_limit": month_limit}
            journals.append(account, row, durable=False)

    def require_approval(self, plan: SpendPlan, run_id: str) -> None:
        with self._home.journals.locked() as journals:
            if not _approval(_read(journals, _account(plan, run_id)), run_id):
                raise _unapproved(plan)

    def issue(self, plan: SpendPlan, run_id: str, lease: str, call: ModelCall) -> Ticket:
        """Reserve the request's worst case and spend a ticket on it, in one step that outlives a crash."""
        account, month, digest = _account(plan, run_id), _month(), call.digest()
        with self._home.journals.locked() as journals:
            rows = _read(journals, account)
            approval = _approval(rows, run_id)
            if approval is None:
                raise _unapproved(plan)
            place, cached, reserved = _choose(plan, rows, call, digest)
            ticket = Ticket(
                id=f"{account}/{place}", account=account, month=month, reserved_usd=reserved, cached=cached
            )
            limit = approval["month_limit"]
            if limit is not None and _above(_committed(_read(journals, month)) + reserved, limit):
                raise RefusedError(
                    f"Another run has used up this month's standing limit of {_usd(limit)}. "
                    "Raise budget.standing_month_usd, or approve this plan by its hash."
                )
            _book(journals, ticket, reserved, kind="ticket", place=place, purpose=call.purpose, run_id=run_id)
        facts = {"plan": plan.hash, "account": account, "ticket": ticket.id, "call": digest}
        self._home.ledger.append("ticket", run_id, lease=lease, **facts, reserved_usd=reserved)
        return ticket

    def settle(self, ticket: Ticket, cost_usd: float) -> None:
        """Replace the reservation by the cost. A ticket that is never settled counts in full."""
        if ticket.reserved_usd:
            with self._home.journals.locked() as journals:
                _book(journals, ticket, cost_usd, kind="cost")

    def spent_usd(self, plan: SpendPlan) -> float:
        """By every run of the plan, with requests in flight or lost in a crash at their worst case."""
        with self._home.journals.locked() as journals:
            return _committed(_read(journals, plan.hash))

    def month_usd(self) -> float:
        with self._home.journals.locked() as journals:
            return _committed(_read(journals, _month()))


def _how_approved(plan: SpendPlan, approval: str | None) -> str:
    given = (approval or "").strip().lower()
    if given == plan.hash:
        return "hash"
    if given and given != STANDING:
        raise RefusedError(
            "The approval is not this plan's hash: it is mistyped, or the data, settings or prices have "
            f"changed. Nothing was sent. The plan costs at most {_usd(plan.total_usd)}; approve it with "
            f"--approve {plan.hash}"
        )
    if plan.total_usd == 0:
        return "free"
    if not given:
        raise _unapproved(plan)
    return STANDING


def _unapproved(plan: SpendPlan) -> RefusedError:
    return RefusedError(
        f"The plan needs approval. It should cost about ${plan.expected_usd:.2f}, and at most "
        f"{_usd(plan.total_usd)}. Nothing was sent. Approve it with --approve {plan.hash}"
    )


def _check_standing(plan: SpendPlan, spent: float, this_month: float, limits: BudgetSettings) -> None:
    if plan.total_usd > limits.standing_run_usd:
        problem, setting = f"is above the standing limit of {_usd(limits.standing_run_usd)} a run", "run"
    elif _above(this_month + plan.total_usd - spent, limits.standing_month_usd):
        limit = _usd(limits.standing_month_usd)
        problem, setting = (
            f"with {_usd(this_month)} spent so far, is above the standing limit of {limit} a month",
            "month",
        )
    else:
        return
    raise RefusedError(
        f"The plan's worst case, {_usd(plan.total_usd)}, {problem}. Nothing was spent. "
        f"Raise budget.standing_{setting}_usd, or run it with --approve {plan.hash}"
    )


def _choose(plan: SpendPlan, rows: list[Row], call: ModelCall, digest: str) -> tuple[str, bool, float]:
    """The ticket's place in the plan, whether it may write the cache, and the request's worst case."""
    if not any(line.model == call.model for line in plan.lines):
        raise RefusedError(f"The approved plan has no call to {call.model.name}. Make a new plan.")
    issued = {row["place"]: row for row in rows if row["kind"] == "ticket"}
    unused = {str(n): line for n, line in enumerate(plan.lines, start=1) if str(n) not in issued}
    price, bound = plan.prices[call.model.name], call.input_bound()
    for place, line in unused.items():
        if line.call == digest or _fits_slot(call, bound, line):
            return place, line.cached, price.worst(bound, call.max_output_tokens, line.cached)

    spares = [row for place, row in issued.items() if place.startswith("spare")]
    if len(spares) >= plan.spare_tickets:
        raise NoTicketError(f"All {plan.spare_tickets} spare tickets are spent. {_NEW_PLAN}")
    # Probes are optional, so they may not starve retries and repairs.
    if (
        call.purpose == "probe"
        and sum(row["purpose"] == "probe" for row in spares) >= plan.spare_tickets // 2
    ):
        raise NoTicketError(f"Probes have had their half of the spare tickets. {_NEW_PLAN}")
    cached = any(line.cached and line.lane == call.lane for line in plan.lines)
    worst = price.worst(bound, call.max_output_tokens, cached)
    promised = sum(line.worst_usd for line in unused.values())
    if _above(_committed(rows) + promised + worst, plan.total_usd):
        raise NoTicketError(f"The approved total leaves no money for a spare. {_NEW_PLAN}", for_now=True)
    return f"spare{len(spares) + 1}", cached, worst


def _fits_slot(call: ModelCall, bound: int, line: PlanLine) -> bool:
    return (
        line.call is None
        and (line.purpose, line.lane, line.model) == (call.purpose, call.lane, call.model)
        and set(call.symbols) <= set(line.symbols)
        and bound <= line.max_input_tokens
        and call.max_output_tokens <= line.max_output_tokens
    )


def _book(journals: OpenJournals, ticket: Ticket, usd: float, **facts: str) -> None:
    row = {"format": FORMAT, "ticket": ticket.id, "usd": usd, **facts}
    paid = ticket.reserved_usd > 0
    if paid:  # The month goes first: a crash between the two writes then counts too much, never too little.
        journals.append(ticket.month, row, durable=True)
    journals.append(ticket.account, row, durable=paid)


def _read(journals: OpenJournals, name: str) -> list[Row]:
    rows = journals.read(name)
    if any(row.get("format") != FORMAT for row in rows):
        raise InputError("The budget's journals have a format that this release does not know. Upgrade it.")
    return rows


def _committed(rows: Iterable[Row]) -> float:
    latest = {row["ticket"]: row["usd"] for row in rows if "ticket" in row}
    return round(sum(latest.values()), 6)


def _approval(rows: Iterable[Row], run_id: str) -> Row | None:
    return next((row for row in rows if row["kind"] == "approval" and row["run_id"] == run_id), None)


def _account(plan: SpendPlan, run_id: str) -> str:
    """A free plan has no money to guard, so each of its runs gets tickets of its own."""
    return plan.hash if plan.total_usd else f"{plan.hash[:16]}-{run_id}"


def _month() -> str:
    return f"{clock.now():%Y-%m}"


def _above(usd: float, limit: float) -> bool:
    return round(usd, 6) > limit


def _usd(amount: float) -> str:
    """Cents, unless they would hide the difference between two amounts."""
    return f"${amount:.2f}" if round(amount, 2) == amount else f"${amount:.4f}"
