"""The screen: a gate of rules that every company must pass, then a rank of those that did."""

from schemas.tables.screen import THEMES
from stockpicker_assets.core.screen.rules import FUNDAMENTALS_OFF_HINT, Rule, needs_fundamentals, rules_for
from stockpicker_assets.core.screen.shortlist import (
    funnel,
    rule_counts,
    screen,
    screen_config_hash,
    select,
    shortlisted,
)

__all__ = [
    "FUNDAMENTALS_OFF_HINT",
    "THEMES",
    "Rule",
    "funnel",
    "needs_fundamentals",
    "rule_counts",
    "rules_for",
    "screen",
    "screen_config_hash",
    "select",
    "shortlisted",
]
