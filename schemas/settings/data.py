"""When data counts as known, and when as stale."""

from typing import Literal

from pydantic import Field

from schemas.record import Record


class DataSettings(Record):
    max_price_age_days: int = Field(7, ge=0, description="Prices older than this are stale.")
    max_accounts_age_days: int = Field(460, ge=0, description="Accounts older than this are stale.")
    ratio_life_days: int = Field(30, ge=0, description="How long a provider's ratio counts.")
    year_lag_days: int = Field(90, ge=0, description="When undated yearly accounts count as known.")
    quarter_lag_days: int = Field(60, ge=0, description="When undated quarterly accounts count as known.")
    news_window_days: int = Field(30, ge=7, le=366, description="How far back headlines are kept.")
    membership: Literal["dated", "given"] = Field(
        "dated",
        description="For a past date: `dated` takes the list of that time from `universe_history`, "
        "where there is one; `given` always takes `universe`.",
    )
    min_coverage_pct: float = Field(
        50,
        ge=0,
        le=100,
        description="A run stops if fewer companies than this have the data that the gate needs.",
    )
