"""Sending each part of a digest at most once, across reruns, crashes and processes."""

import datetime as dt
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

from resources.delivery.markup import messages
from resources.delivery.recipient import Recipient
from resources.delivery.telegram import MaybeDeliveredError, Telegram, open_telegram
from resources.governance.journals import OpenJournals
from schemas.digest import Digest
from schemas.errors import ServiceError
from schemas.hashing import digest as hash_of
from schemas.settings.delivery import DeliverySettings

if TYPE_CHECKING:
    from resources.home import Home

FORMAT = 1
_JOURNAL = "deliveries"


@dataclass(frozen=True)
class Attachment:
    name: str
    render: Callable[[], bytes]
    """Called only if the file is still to be sent."""


def deliver(
    home: "Home",
    digest: Digest,
    attachment: Attachment | None,
    recipient: Recipient,
    settings: DeliverySettings,
    again: bool = False,
) -> int:
    """Send what this chat has not had yet, or with `again` everything. Returns how many parts were sent."""
    parts: list[str | Attachment] = [*messages(digest), *filter(None, [attachment])]
    sent = 0
    with ExitStack() as stack:

        @cache
        def telegram() -> Telegram:
            return stack.enter_context(open_telegram(home, digest.run_id, recipient, settings))

        for number, part in enumerate(parts):
            claim = _Claim(home, digest, hash_of([recipient.chat, digest.key, number]))
            if not again and claim.is_taken():
                continue
            # All that can fail without a request goes before the claim, which a crash would leave standing.
            data, channel = b"" if isinstance(part, str) else part.render(), telegram()
            if not (claim.take() or again):
                continue
            try:
                channel.send_message(part) if isinstance(part, str) else channel.send_document(
                    part.name, data
                )
            except ServiceError as error:
                if not (again or isinstance(error, MaybeDeliveredError)):
                    claim.give_up()
                raise
            sent += 1
    return sent


def runs_delivered_before(home: "Home", date: dt.date) -> set[str]:
    with home.journals.locked() as journals:
        latest = {row["part"]: row for row in journals.read(_JOURNAL)}
    return {row["run_id"] for row in latest.values() if row["taken"] and row["date"] < str(date)}


class _Claim:
    """The right to send one part. It is written down before the request leaves."""

    def __init__(self, home: "Home", digest: Digest, part: str) -> None:
        self._journals = home.journals
        self._row = {"format": FORMAT, "part": part, "date": str(digest.date), "run_id": digest.run_id}

    def is_taken(self) -> bool:
        with self._journals.locked() as journals:
            return self._taken(journals)

    def take(self) -> bool:
        with self._journals.locked() as journals:
            if self._taken(journals):
                return False
            journals.append(_JOURNAL, self._row | {"taken": True}, durable=True)
        return True

    def give_up(self) -> None:
        with self._journals.locked() as journals:
            journals.append(_JOURNAL, self._row | {"taken": False}, durable=True)

    def _taken(self, journals: OpenJournals) -> bool:
        states = [row["taken"] for row in journals.read(_JOURNAL) if row["part"] == self._row["part"]]
        return bool(states and states[-1])
