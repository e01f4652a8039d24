"""How many requests may be in flight. A refusal spends a ticket, so one 429 slows every call."""

import time

from resources.models.outcome import Outcome

LONGEST_WAIT_SECONDS = 300


class Pace:
    """It halves when the provider is busy and climbs back slowly. The caller does the locking."""

    def __init__(self, limit: int) -> None:
        self.in_flight = 0
        self._limit = limit
        self._room = float(limit)
        self._resume_at = 0.0

    def has_room(self) -> bool:
        return self.in_flight < int(self._room) and self.pause() is None

    def pause(self) -> float | None:
        """The seconds left of a wait that the provider asked for."""
        left = self._resume_at - time.monotonic()
        return left if left > 0 else None

    def learn(self, outcome: Outcome) -> None:
        if not outcome.turned_away:
            self._room = min(self._limit, self._room + 0.5 / self._room)
            return
        self._room = max(1, self._room / 2)
        if outcome.retry_after and outcome.retry_after <= LONGEST_WAIT_SECONDS:
            self._resume_at = max(self._resume_at, time.monotonic() + outcome.retry_after)
