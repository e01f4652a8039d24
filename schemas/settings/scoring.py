"""How standing claims become a score and a call."""

from pydantic import Field

from schemas.record import Record


class ScoringSettings(Record):
    fundamental_weight: float = Field(1.0, ge=0, description="Weight of fundamental claims.")
    technical_weight: float = Field(0.8, ge=0, description="Weight of technical claims.")
    news_weight: float = Field(0.5, ge=0, description="Weight of news claims.")
    buy_score: float = Field(1.0, description="The least score for a buy.")
    avoid_score: float = Field(-0.5, description="A score at or below this is an avoid.")
    veto_confidence: float = Field(
        0.6, ge=0, le=1, description="A negative fundamental claim this confident rules out a buy."
    )
