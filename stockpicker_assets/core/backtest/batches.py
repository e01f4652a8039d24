"""Asking the offline rules many questions on one ticket.

A walk-forward puts some 12,000 questions to the rules. A ticket, a ledger entry and a stored record for
each would cost more than answering it, so each round of one date goes through the door as one call.
"""

from collections.abc import Callable, Iterable
from typing import Any

import orjson

from schemas.calls import CallSlot, Item, ModelCall, ModelReply, Result
from schemas.errors import ServiceError
from schemas.settings import Settings

Ask = Callable[[ModelCall], ModelReply]

PURPOSE = "backtest"
ROUNDS = 5
"""For one date: the analysts, their probes and their repairs, then the auditor and its repairs."""
_BOUND = 1_000_000


def batch_slots(dates: int, settings: Settings) -> list[CallSlot]:
    slot = CallSlot(
        purpose=PURPOSE,
        lane=PURPOSE,
        symbols=(),
        model=settings.models.choice(PURPOSE),
        max_input_tokens=_BOUND,
        expected_input_tokens=0,
        max_output_tokens=_BOUND,
    )
    return [slot] * (ROUNDS * dates)


class _UnansweredError(Exception):
    """Ends a piece of work at its first new question. It starts again once that is answered."""


class BatchingDoor:
    """A `ModelDoor` over the `ask` of a real one."""

    def __init__(self, ask: Ask, settings: Settings) -> None:
        self._ask = ask
        self._model = settings.models.choice(PURPOSE)
        self._waiting: dict[tuple[Any, ...], ModelCall] = {}
        self._replies: dict[tuple[Any, ...], ModelReply] = {}

    def ask(self, call: ModelCall) -> ModelReply:
        key = (call.purpose, call.lane, call.symbols)
        if key not in self._replies:
            self._waiting[key] = call
            raise _UnansweredError
        return self._replies[key]

    def each(self, work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
        numbered = dict(enumerate(items))
        results: dict[int, Result] = {}
        self._replies = {}
        while len(results) < len(numbered):
            for number in sorted(numbered.keys() - results.keys()):
                try:
                    results[number] = work(numbered[number])
                except _UnansweredError:
                    continue
            self._send()
        return [results[number] for number in numbered]

    def discard(self, call: ModelCall) -> None:
        """The rules' replies are never reused, so there is nothing to take back."""

    def _send(self) -> None:
        waiting, self._waiting = self._waiting, {}
        if not waiting:
            return
        batch = ModelCall(
            purpose=PURPOSE,
            lane=PURPOSE,
            symbols=(),
            model=self._model,
            system="",
            messages=(),
            reply_schema={},
            max_output_tokens=_BOUND,
            brief={"role": "batch", "briefs": [call.brief for call in waiting.values()]},
        )
        reply = self._ask(batch)
        if reply.failure:
            raise ServiceError(f"The offline analyst failed during the backtest: {reply.failure}")
        for key, answer in zip(waiting, orjson.loads(reply.text)["replies"], strict=True):
            self._replies[key] = ModelReply(call=reply.call, text=orjson.dumps(answer).decode())
