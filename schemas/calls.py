"""One model call: what is sent, and what comes back."""

from collections.abc import Callable, Iterable
from typing import Any, Literal, Protocol, TypeVar

from schemas.record import Record

Item = TypeVar("Item")
Result = TypeVar("Result")


class ModelChoice(Record):
    provider: Literal["offline", "anthropic", "local", "groq", "gemini"]
    name: str
    effort: str | None = None
    """Thinking effort. None turns thinking off."""


class Message(Record):
    role: Literal["user", "assistant"]
    content: str


class ModelCall(Record):
    """A whole request. Its digest keys the recorded reply."""

    purpose: str
    """Such as `analyst`, `auditor`, `repair` or `probe`."""
    lane: str
    """A lane's name, or `audit`."""
    symbols: tuple[str, ...]
    model: ModelChoice
    system: str
    messages: tuple[Message, ...]
    reply_schema: dict[str, Any]
    max_output_tokens: int
    brief: dict[str, Any]
    """The facts that the prompt was rendered from. The offline analyst reads these; no provider gets them."""


class CallSlot(Record):
    """Room in a spend plan for a call whose prompt depends on earlier replies, such as the auditor's."""

    purpose: str
    lane: str
    symbols: tuple[str, ...]
    model: ModelChoice
    max_input_tokens: int
    expected_input_tokens: int
    max_output_tokens: int


class Usage(Record):
    input_tokens: int = 0
    """Without the two cache counts."""
    output_tokens: int = 0
    cache_read_tokens: int = 0
    cache_write_tokens: int = 0


class ModelReply(Record):
    """`failure` says why there is no usable text: a refusal, a cut stream, no ticket left, and so on."""

    call: str
    """The call's digest."""
    text: str = ""
    failure: str | None = None
    usage: Usage | None = None
    cost_usd: float = 0.0
    seconds: float = 0.0
    recorded: bool = False
    """Taken from the store, so this run did not pay for it."""


class ModelDoor(Protocol):
    """The only way to a model. It is open while the model lease is held."""

    def ask(self, call: ModelCall) -> ModelReply:
        """The recorded reply if there is one, else a new one on a ticket. Safe to call from many threads."""

    def each(self, work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
        """Run `work` on all items at once, within the concurrency limit. Results keep the items' order."""
