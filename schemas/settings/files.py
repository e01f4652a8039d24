"""How users' files are read."""

from typing import Literal

from pydantic import Field

from schemas.record import Record


class FileSettings(Record):
    date_order: Literal["dmy", "mdy"] | None = Field(
        None, description="Whether the day or the month comes first, where a file leaves it open."
    )
