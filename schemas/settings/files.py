"""How users' files are read."""

from typing import Literal

from pydantic import Field

from schemas.record import Record


class FileSettings(Record):
    date_order: Literal["dmy", "mdy"] | None = Field(
        None, description="Whether the day or the month comes first, where a file leaves it open."
    )
    decimal_mark: Literal["point", "comma"] | None = Field(
        None, description="What marks the decimals, where a file leaves it open, as in 1,234."
    )
    series: tuple[str, ...] = Field(
        ("EQ", "BE", "BZ"),
        min_length=1,
        description="The exchange's series that count as company shares. SM and ST are the SME board.",
    )
