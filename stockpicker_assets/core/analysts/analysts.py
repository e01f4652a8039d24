"""The Argue phase: one analyst for each company and lane."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from schemas.calls import Message, ModelCall, ModelDoor
from schemas.claims import MAX_CLAIMS, Answer
from schemas.columns import CORE_LANES, Lane, testable_in
from schemas.evidence import Evidence
from schemas.settings import Settings
from schemas.snapshot import Snapshot
from stockpicker_assets.core.analysts.briefs import Casebook, as_shown
from stockpicker_assets.core.analysts.conversation import PROBE_BYTES, Conversation, Turn
from stockpicker_assets.core.analysts.examples import examples
from stockpicker_assets.core.analysts.lines import company_lines, record_line
from stockpicker_assets.core.analysts.probes import PROBES
from stockpicker_assets.core.analysts.prompts import PROMPT_VERSION, glossary, language, render
from stockpicker_assets.core.analysts.quoting import leading
from stockpicker_assets.core.analysts.shapes import analyst_schema
from stockpicker_assets.core.claims.check import shape_problem

_RECORD_BYTES = 12_000


def argued_lanes(settings: Settings) -> tuple[Lane, ...]:
    return tuple(dict.fromkeys((*CORE_LANES, *settings.research.lanes)))


def analyst_calls(snapshot: Snapshot, symbols: Sequence[str], settings: Settings) -> list[ModelCall]:
    """Every first call, for the spend plan. A lane with nothing to read has none."""
    calls = _calls(Casebook.of(snapshot, symbols, settings), symbols, settings)
    return [call for call in calls.values() if call]


def run_analysts(
    door: ModelDoor,
    snapshot: Snapshot,
    symbols: Sequence[str],
    settings: Settings,
    casebook: Casebook | None = None,
) -> tuple[Answer, ...]:
    """One answer for each company and lane, whatever became of its calls."""
    casebook = casebook or Casebook.of(snapshot, symbols, settings)
    calls = _calls(casebook, symbols, settings)
    heard = iter(door.each(lambda call: _hear(door, call, casebook), filter(None, calls.values())))
    return tuple(
        next(heard) if call else Answer(lane=lane.value, symbols=(symbol,), status="nothing_to_read")
        for (symbol, lane), call in calls.items()
    )


def _calls(
    casebook: Casebook, symbols: Sequence[str], settings: Settings
) -> dict[tuple[str, Lane], ModelCall | None]:
    lanes = argued_lanes(settings)
    return {(symbol, lane): _call(casebook, symbol, lane, settings) for symbol in symbols for lane in lanes}


def _call(casebook: Casebook, symbol: str, lane: Lane, settings: Settings) -> ModelCall | None:
    facts = casebook.analyst_brief(symbol, lane)
    if facts is None:
        return None
    date, probes = casebook.date.isoformat(), lane.traits.probes
    prompt = render("analyst", date=date, company=company_lines(facts, _RECORD_BYTES))
    return ModelCall(
        purpose="analyst",
        lane=lane.value,
        symbols=(symbol,),
        model=settings.models.choice(lane),
        system=_system(lane),
        messages=(Message(role="user", content=prompt),),
        reply_schema=analyst_schema(lane, probes),
        max_output_tokens=settings.models.output_cap(lane),
        brief=facts | {"role": "analyst", "version": PROMPT_VERSION, "date": date, "probes": list(probes)},
    )


@cache
def _system(lane: Lane) -> str:
    """The same for every company, so that a provider can cache it."""
    return render(
        "analyst_system",
        lane=lane.value,
        max_claims=MAX_CLAIMS,
        probes={name: PROBES[name].offer for name in lane.traits.probes},
        examples=examples(lane),
        glossary=glossary(testable_in(lane)),
        **(language() if lane.traits.history else {"lines": ()}),
    )


def _hear(door: ModelDoor, call: ModelCall, casebook: Casebook) -> Answer:
    def signed(item: Any) -> Any:
        return {"symbol": call.symbols[0], "lane": call.lane} | item if isinstance(item, dict) else item

    conversation = Conversation(door, "claims", lambda item: shape_problem(signed(item)))
    turn, evidence = _probed(conversation, conversation.ask(call), casebook)
    turn = conversation.repaired(turn)
    return Answer(
        lane=call.lane,
        symbols=call.symbols,
        status="failed" if turn.failure else "answered",
        failure=turn.failure,
        items=tuple(map(signed, turn.items)),
        evidence=evidence,
        calls=tuple(conversation.calls),
    )


def _probed(conversation: Conversation, first: Turn, casebook: Casebook) -> tuple[Turn, tuple[Evidence, ...]]:
    """Run the probes that were asked for and ask again. If that comes to nothing, the first claims stand."""
    if not first.probes:
        return first, ()
    symbol, lane = first.call.symbols[0], Lane(first.call.lane)
    found = [record for name in first.probes for record in PROBES[name].run(casebook, symbol, lane)]
    found.sort(key=lambda record: "ranks" not in record.values)  # Short, so they are never crowded out.
    lines = leading((record_line(as_shown(record)) for record in found), PROBE_BYTES)
    second = conversation.with_probes(first, lines)
    if second.failure and first.sound:
        return first, ()
    return second, tuple(found[: len(lines)])
