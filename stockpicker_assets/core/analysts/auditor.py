"""The Attack phase: the auditor reads the standing claims, three companies at a time."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from schemas.calls import AUDIT_LANE, BYTES_PER_TOKEN, CallSlot, Message, ModelCall, ModelDoor
from schemas.claims import MAX_CLAIMS, Answer, Hearing
from schemas.columns import COLUMNS, Lane
from schemas.settings import Settings
from schemas.snapshot import Snapshot
from stockpicker_assets.core.analysts.analysts import argued_lanes
from stockpicker_assets.core.analysts.briefs import ARGUED, Brief, Casebook
from stockpicker_assets.core.analysts.conversation import Conversation
from stockpicker_assets.core.analysts.examples import attack_example
from stockpicker_assets.core.analysts.lines import claim_line, company_lines
from stockpicker_assets.core.analysts.prompts import PROMPT_VERSION, glossary, language, render
from stockpicker_assets.core.analysts.quoting import clip, size
from stockpicker_assets.core.analysts.shapes import MAX_ATTACKS, auditor_schema
from stockpicker_assets.core.claims.audit import STRIKING_CONFIDENCE
from stockpicker_assets.core.claims.check import shape_problem
from stockpicker_assets.core.formulas import FormulaError, columns_in, parse

BATCH = 3
_RECORD_BYTES = 2_000
"""For one company's announcements."""
_CLAIM_BYTES = 450
"""For a claim, on average. The longest are cut only when all of a company's claims together need more."""
_USUAL_LANE_BYTES = 1_000


def batches(symbols: Sequence[str]) -> list[tuple[str, ...]]:
    """In alphabetical order, which tells the auditor nothing of the rank, and holds still when ranks swap."""
    ordered = sorted(symbols)
    return [tuple(ordered[start : start + BATCH]) for start in range(0, len(ordered), BATCH)]


def auditor_slots(snapshot: Snapshot, symbols: Sequence[str], settings: Settings) -> list[CallSlot]:
    """Room for each batch: its prompt with no claims, and the most that claims may add."""
    casebook, lanes = Casebook.of(snapshot, symbols, settings), len(argued_lanes(settings))
    most = _claim_room(settings)
    slots = []
    for batch in batches(symbols):
        bare = _call([casebook.audit_brief(symbol, ()) for symbol in batch], casebook, settings)
        usual = len(batch) * lanes * _USUAL_LANE_BYTES // BYTES_PER_TOKEN
        slots.append(
            CallSlot(
                purpose=bare.purpose,
                lane=bare.lane,
                symbols=batch,
                model=bare.model,
                max_input_tokens=bare.input_bound() + len(batch) * most,
                expected_input_tokens=bare.expected_input_tokens() + usual,
                max_output_tokens=bare.max_output_tokens,
            )
        )
    return slots


def run_auditor(
    door: ModelDoor,
    snapshot: Snapshot,
    hearing: Hearing,
    symbols: Sequence[str],
    settings: Settings,
    casebook: Casebook | None = None,
) -> tuple[Answer, ...]:
    """One answer for each batch. A batch with no standing claim needs no call."""
    casebook = casebook or Casebook.of(snapshot, symbols, settings)
    calls = {}
    for batch in batches(symbols):
        briefs = [brief for symbol in batch if (brief := _brief(casebook, hearing, symbol))["claims"]]
        calls[batch] = _call(briefs, casebook, settings) if briefs else None

    def audit(batch: tuple[str, ...]) -> Answer:
        if call := calls[batch]:
            return _hear(door, call, batch)
        return Answer(lane=AUDIT_LANE, symbols=batch, status="nothing_to_read")

    return tuple(door.each(audit, calls))


def _brief(casebook: Casebook, hearing: Hearing, symbol: str) -> Brief:
    standing = [claim for claim in hearing.claims if claim.symbol == symbol and claim.standing]
    return casebook.audit_brief(symbol, standing)


def _call(briefs: list[Brief], casebook: Casebook, settings: Settings) -> ModelCall:
    date = casebook.date.isoformat()
    companies = [
        company_lines(brief, _RECORD_BYTES) | {"claim_lines": _claim_lines(brief, _claim_room(settings))}
        for brief in briefs
    ]
    return ModelCall(
        purpose="auditor",
        lane=AUDIT_LANE,
        symbols=tuple(brief["symbol"] for brief in briefs),
        model=settings.models.choice(AUDIT_LANE),
        system=_system(),
        messages=(Message(role="user", content=render("auditor", date=date, companies=companies)),),
        reply_schema=auditor_schema(),
        max_output_tokens=settings.models.output_cap(AUDIT_LANE),
        brief={"role": "auditor", "version": PROMPT_VERSION, "date": date, "companies": briefs},
    )


def _claim_room(settings: Settings) -> int:
    return len(argued_lanes(settings)) * MAX_CLAIMS * (_CLAIM_BYTES + 1)


def _claim_lines(brief: Brief, room: int) -> list[str]:
    """Every claim is shown, since one that the auditor never saw would pass as audited."""
    lines = [claim_line(claim) for claim in brief["claims"]]
    fits = sum(size(line) + 1 for line in lines) <= room
    return lines if fits else [clip(line, room // len(lines) - 1) for line in lines]


@cache
def _system() -> str:
    return render(
        "auditor_system",
        max_attacks=MAX_ATTACKS,
        striking=STRIKING_CONFIDENCE,
        example=attack_example(),
        glossary=glossary(ARGUED),
        **language(),
    )


def _hear(door: ModelDoor, call: ModelCall, batch: tuple[str, ...]) -> Answer:
    owners = {claim["id"]: one["symbol"] for one in call.brief["companies"] for claim in one["claims"]}

    def signed(item: Any) -> Any:
        if not isinstance(item, dict):
            return item
        symbol = owners.get(str(item.get("target")), call.symbols[0])
        return {"symbol": symbol, "lane": _lane_of(str(item.get("fact")))} | item

    def fault(item: Any) -> str | None:
        problem = shape_problem(signed(item), attack=True)
        return problem or (None if item["target"] in owners else "target is not the ID of a claim shown")

    conversation = Conversation(door, "attacks", fault)
    turn = conversation.repaired(conversation.ask(call))
    return Answer(
        lane=AUDIT_LANE,
        symbols=batch,
        status="failed" if turn.failure else "answered",
        failure=turn.failure,
        items=tuple(map(signed, turn.items)),
        calls=tuple(conversation.calls),
    )


def _lane_of(fact: str) -> str:
    """That of its first column. The history and the announcements are the fundamental lane's."""
    try:
        lanes = [COLUMNS[name].lane for name in columns_in(parse(fact))]
    except FormulaError:
        lanes = []
    return next(iter(lanes), Lane.FUNDAMENTAL).value
