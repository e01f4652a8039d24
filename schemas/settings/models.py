"""Which models argue, and what they may cost."""

from pydantic import Field

from schemas.record import Record


class ModelSettings(Record):
    model: str = Field("offline", description="offline, anthropic, local:NAME, groq:NAME or gemini:NAME.")


class BudgetSettings(Record):
    ceiling_usd: float = Field(5.0, ge=0, description="A plan whose worst case is above this is refused.")
