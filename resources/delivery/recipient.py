"""The bot, the chat and the address, from the environment, so that broken settings can still be reported."""

import os
import re
from dataclasses import dataclass, field

from resources.delivery import TOKEN_VARIABLE
from resources.governance.addresses import is_loopback
from resources.governance.secrets import find_secret, read_secret
from schemas.errors import InputError

CHAT_VARIABLE = "TELEGRAM_CHAT_ID"
URL_VARIABLE = "STOCKPICKER_TELEGRAM_URL"
NOT_SET_UP = f"Telegram is not set up: set {TOKEN_VARIABLE} and {CHAT_VARIABLE} to have the digest sent."


@dataclass(frozen=True)
class Recipient:
    url: str
    chat: str
    token: str = field(repr=False)

    @property
    def secret(self) -> str:
        """The token after its colon. The bot's number is public, and an echo may have escaped the colon."""
        return self.token.partition(":")[2]


def find_recipient() -> Recipient | None:
    """None when the user has set neither the token nor the chat."""
    chat = os.environ.get(CHAT_VARIABLE, "").strip()
    if not chat and find_secret(TOKEN_VARIABLE) is None:
        return None
    token = read_secret(TOKEN_VARIABLE, "Ask @BotFather in Telegram for a bot's token.").removeprefix("bot")
    if not re.fullmatch(r"\d+:[\w-]{8,}", token):
        raise InputError(
            f"{TOKEN_VARIABLE} is not a bot's token, which looks like 123456:AbC-dEf. Copy it again."
        )
    if not re.fullmatch(r"-?\d{1,20}|@\w{4,32}", chat, re.ASCII):
        raise InputError(
            f"Set {CHAT_VARIABLE} to the chat's number, such as 123456789, or to a channel's @name."
        )
    return Recipient(_url(), chat, token)


def _url() -> str:
    given = os.environ.get(URL_VARIABLE, "").strip().rstrip("/")
    if not given:
        return "https://api.telegram.org"
    parts = re.fullmatch(r"https?://(?:\[([\da-fA-F:]+)\]|([\w.]+)):(\d{1,5})", given, re.ASCII)
    if not (parts and is_loopback(parts[1] or parts[2]) and int(parts[3]) < 2**16):
        raise InputError(
            f"{URL_VARIABLE} must be a loopback address such as http://127.0.0.1:8081, or unset."
        )
    return given
