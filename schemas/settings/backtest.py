"""How a backtest trades and what it charges."""

import datetime as dt
from typing import Literal

from pydantic import Field

from schemas.record import Record

Strategy = Literal["index", "universe", "gate", "rank", "portfolio", "calls", "buy-and-hold"]


class BacktestSettings(Record):
    start: dt.date | None = Field(
        None, description="The first day, as --from. Default: a year before the last."
    )
    every: Literal["day", "week", "month"] = Field("week", description="How often to decide, as --every.")
    strategies: tuple[Strategy, ...] = Field(
        ("index", "universe", "gate", "rank", "portfolio", "calls"),
        min_length=1,
        description="What is compared, as --strategy. The last is the headline.",
    )
    analysts: bool = Field(
        True,
        description="Whether `portfolio` adds only clear buys, as beside `calls`. Off for `--screen`.",
    )
    track_record: bool = Field(False, description="Trade the home's own dossiers, on their dates.")
    capital: float = Field(
        10_000_000,
        ge=1_000,
        le=1e13,
        description="Money at the start. Flat charges weigh more on less, and on many small holdings.",
    )
    rebalance_band_pct: float = Field(
        25, ge=0, le=100, description="A holding that stays is resized only when this far from its target."
    )
    costs: bool = Field(True, description="Charge taxes, fees and slippage.")
    slippage_pct: float = Field(0.10, ge=0, le=10, description="Lost to the spread on each side of a trade.")
    brokerage: float = Field(20, ge=0, le=1_000, description="Rupees an order, and at most 2.5% of it.")
    depository_charge: float = Field(20, ge=0, le=1_000, description="Rupees for each company sold on a day.")
    delisting_loss_pct: float = Field(
        0, ge=0, le=100, description="Taken off the last close of a holding that never trades again."
    )
    workers: int | None = Field(
        None, ge=1, le=64, description="Processes that share the dates. Default: a core each, up to four."
    )
    training_cutoff: dt.date | None = Field(
        None, description="The model's training cutoff, where the price list does not know it."
    )

    @property
    def picks(self) -> bool:
        """Whether any strategy decides on each date."""
        return bool(set(self.strategies) - {"index", "buy-and-hold"})

    @property
    def argues(self) -> bool:
        return "calls" in self.strategies or (self.analysts and "portfolio" in self.strategies)

    @property
    def stores_rows(self) -> bool:
        """With nobody to argue, each date's rows are stored, and a further screen only reads them."""
        return self.picks and not (self.analysts or self.argues or self.track_record)
