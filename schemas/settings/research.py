"""The research desk: further lanes, the risk gate and trade plans."""

from pydantic import Field

from schemas.columns import Lane
from schemas.record import Record


class ResearchSettings(Record):
    lanes: tuple[Lane, ...] = Field(
        (), description="Lanes argued beside the three core ones: peers, macro, risk."
    )
