"""How a live source is read."""

from pydantic import Field

from schemas.record import Record


class CollectSettings(Record):
    per_second: int = Field(50, ge=1, description="Requests allowed in a second.")
