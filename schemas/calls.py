"""One model call: what is sent, and what comes back."""

from collections.abc import Callable, Iterable
from typing import Any, Literal, Protocol, TypeVar

from schemas.hashing import canonical_json
from schemas.record import Record

Provider = Literal["offline", "anthropic", "local", "groq", "gemini"]
AUDIT_LANE = "audit"

BYTES_PER_TOKEN = 3
"""For estimates only. Prose takes about four bytes a token, and columns of figures about two."""
REQUEST_OVERHEAD_TOKENS = 600
"""What a provider adds unseen: its chat template, and its instructions for a reply schema."""
MESSAGE_OVERHEAD_TOKENS = 16

Item = TypeVar("Item")
Result = TypeVar("Result")


class ModelChoice(Record):
    provider: Provider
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

    def input_bound(self) -> int:
        """The most input tokens that a provider can count, since no token is shorter than a byte."""
        return self._prompt_bytes() + REQUEST_OVERHEAD_TOKENS + MESSAGE_OVERHEAD_TOKENS * len(self.messages)

    def expected_input_tokens(self) -> int:
        return self._prompt_bytes() // BYTES_PER_TOKEN

    def _prompt_bytes(self) -> int:
        texts = (self.system, *(message.content for message in self.messages))
        return sum(len(text.encode()) for text in texts) + len(canonical_json(self.reply_schema))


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

    @property
    def prompt_tokens(self) -> int:
        return self.input_tokens + self.cache_read_tokens + self.cache_write_tokens

    @classmethod
    def total(cls, usages: Iterable["Usage | None"]) -> "Usage":
        known = [usage for usage in usages if usage]
        return cls(**{name: sum(getattr(usage, name) for usage in known) for name in cls.model_fields})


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

    def discard(self, call: ModelCall) -> None:
        """Say that the reply proved unusable, so that a later run asks again. This run's record stays."""
