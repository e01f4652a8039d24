"""What the weekly run does and sends. The recipient is in the environment, beside the bot's token."""

from typing import Literal

from pydantic import Field

from schemas.record import Record


class DeliverySettings(Record):
    themes: bool = Field(True, description="Screen for themes after the weekly run.")
    report: Literal["pdf", "html", "md", "none"] = Field(
        "pdf", description="The report that the digest attaches."
    )
    attempts: int = Field(5, ge=1, le=20, description="Requests for one message when Telegram turns it away.")
    pause_seconds: float = Field(
        1.0, ge=0, le=60, description="The gap between messages, and the first wait before a retry."
    )
    timeout_seconds: float = Field(60.0, gt=0, le=3600, description="The longest that one request may take.")
