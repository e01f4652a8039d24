"""The gate's rules as values, made from the settings."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from schemas.columns import COLUMNS, Lane, Unit
from schemas.columns.column import MILLIONS_IN_A_CRORE
from schemas.settings import Settings
from stockpicker_assets.core.reports.text import capital

Side = Literal["min", "max"]
Scope = Literal["all", "not_financial", "banks"]

FUNDAMENTALS_OFF_HINT = (
    "To screen on prices alone, switch the fundamental rules off with `--set gate.fundamental_rules=false`."
)
LIQUIDITY = "traded_value_min"

LIMITS: dict[str, tuple[str, Scope]] = {
    "roe_min": ("roe_pct", "all"),
    "roce_min": ("roce_pct", "not_financial"),
    "revenue_growth_min": ("revenue_growth_pct", "all"),
    "pe_max": ("pe", "all"),
    "leverage_max": ("leverage", "not_financial"),
    "net_npa_max": ("net_npa_pct", "banks"),
    "rsi_min": ("rsi14", "all"),
    "rsi_max": ("rsi14", "all"),
    "atr_max": ("atr_pct", "all"),
    "candles_min": ("candle_count", "all"),
    LIQUIDITY: ("traded_value_mn", "all"),
}
"""For each limit of the gate's settings, the column that it tests and the companies that it is for."""

_SCOPE_WORDS = {"all": "", "not_financial": " (not for financial companies)", "banks": " (banks only)"}


@dataclass(frozen=True)
class Rule:
    setting: str
    """The key that changes it, such as `gate.roe_min`."""
    column: str
    side: Side
    limit: float
    """In the column's unit."""
    scope: Scope = "all"

    @property
    def name(self) -> str:
        return self.setting.partition(".")[2]

    @property
    def fundamental(self) -> bool:
        return COLUMNS[self.column].lane is Lane.FUNDAMENTAL

    @property
    def about_age(self) -> bool:
        return COLUMNS[self.column].unit is Unit.DAYS

    @property
    def limit_text(self) -> str:
        return self._written(self.limit, "g")

    def value_text(self, value: float) -> str:
        """With more decimals where the usual rounding would hide which side of the limit it is on."""
        if COLUMNS[self.column].unit in (Unit.DAYS, Unit.COUNT):
            return self._written(value, ".0f")
        for style in (f".{decimals}f" for decimals in range(2 if abs(value) < 1 else 1, 12)):
            if value == self.limit or self._written(value, style) != self._written(self.limit, style):
                break
        return self._written(value, style)

    def _written(self, value: float, style: str) -> str:
        if self.name == LIQUIDITY:
            return f"{value / MILLIONS_IN_A_CRORE:{style}} crore"
        return f"{value:{style}}" + {Unit.PERCENT: "%", Unit.DAYS: " days"}.get(COLUMNS[self.column].unit, "")

    @property
    def text(self) -> str:
        bound = "at least" if self.side == "min" else "at most"
        return f"{capital(COLUMNS[self.column].label)} {bound} {self.limit_text}{_SCOPE_WORDS[self.scope]}"

    def applies(self, rows: pd.DataFrame) -> np.ndarray:
        if self.scope == "not_financial":
            return rows["is_financial"].to_numpy() != 1
        if self.scope == "banks":
            return rows["is_bank"].to_numpy() == 1
        if self.column == "fundamentals_age_days":
            # A company with no accounts fails the rules that need them, and has nothing that could be stale.
            return ~np.isnan(rows[self.column].to_numpy())
        return np.ones(len(rows), dtype=bool)

    def met(self, values: np.ndarray) -> np.ndarray:
        """False for a missing value."""
        within = values >= self.limit if self.side == "min" else values <= self.limit
        return within & (values > 0) if self.column == "pe" else within


def rules_for(settings: Settings, companies: int) -> tuple[Rule, ...]:
    """The rules that are active for a universe of this size."""
    gate, data = settings.gate, settings.data
    rules = [
        _rule(name, limit)
        for name in LIMITS
        if (limit := getattr(gate, name)) is not None
        and (name != LIQUIDITY or companies >= gate.liquidity_from)
    ]
    rules = [rule for rule in rules if gate.fundamental_rules or not rule.fundamental]
    if any(rule.fundamental for rule in rules):
        rules.append(
            Rule("data.max_accounts_age_days", "fundamentals_age_days", "max", data.max_accounts_age_days)
        )
    return (*rules, Rule("data.max_price_age_days", "last_candle_age_days", "max", data.max_price_age_days))


def _rule(name: str, limit: float) -> Rule:
    column, scope = LIMITS[name]
    in_column_unit = limit * MILLIONS_IN_A_CRORE if name == LIQUIDITY else limit
    return Rule(f"gate.{name}", column, "min" if name.endswith("_min") else "max", in_column_unit, scope)


def is_fundamental(limit_name: str) -> bool:
    return COLUMNS[LIMITS[limit_name][0]].lane is Lane.FUNDAMENTAL


def needs_fundamentals(settings: Settings) -> bool:
    return any(rule.fundamental for rule in rules_for(settings, companies=0))
