"""Every rule tried on every company at once."""

from dataclasses import dataclass
from enum import IntEnum
from typing import Any

import numpy as np
import orjson
import pandas as pd

from schemas.columns import COLUMNS
from schemas.columns.reasons import MEANINGLESS
from stockpicker_assets.core.reports.text import capital
from stockpicker_assets.core.screen.rules import Rule


class Outcome(IntEnum):
    SKIPPED = 0
    MET = 1
    LIMIT = 2
    NO_MEANING = 3
    MISSING = 4
    STALE = 5


@dataclass(frozen=True)
class Gate:
    rules: tuple[Rule, ...]
    values: np.ndarray
    outcomes: np.ndarray
    """Like `values`, a row for each rule and a column for each company."""
    why_missing: dict[int, dict[str, str]]

    @property
    def passed(self) -> np.ndarray:
        return self.outcomes.max(axis=0) <= Outcome.MET

    @property
    def missing_only(self) -> np.ndarray:
        on_merit = (self.outcomes == Outcome.LIMIT) | (self.outcomes == Outcome.NO_MEANING)
        return ~self.passed & ~on_merit.any(axis=0)

    def rejections(self) -> list[list[dict[str, Any]]]:
        """For each company, its failed rules in the shape of `schemas.dossier.Rejection`."""
        found: list[list[dict[str, Any]]] = [[] for _ in range(self.outcomes.shape[1])]
        for rule, company in np.argwhere(self.outcomes > Outcome.MET).tolist():
            found[company].append(self._rejection(rule, company))
        return found

    def _rejection(self, position: int, company: int) -> dict[str, Any]:
        rule, value = self.rules[position], float(self.values[position, company])
        why = self.why_missing.get(company, {}).get(rule.column, "no value")
        return {
            "rule": rule.name,
            "column": rule.column,
            "value": None if np.isnan(value) else value,
            "limit": float(rule.limit),
            "cause": Outcome(self.outcomes[position, company]).name.lower(),
            "text": _in_words(rule, value, why),
        }


def apply_gate(rows: pd.DataFrame, rules: tuple[Rule, ...]) -> Gate:
    values = np.array([rows[rule.column].to_numpy(dtype=float) for rule in rules])
    outcomes = np.array([_outcomes(rule, rows, own) for rule, own in zip(rules, values, strict=True)])
    reasons = rows["missing"].to_numpy()
    why_missing: dict[int, dict[str, str]] = {}
    for rule, company in np.argwhere(outcomes == Outcome.MISSING).tolist():
        if company not in why_missing:
            why_missing[company] = orjson.loads(reasons[company])
        if why_missing[company].get(rules[rule].column) in MEANINGLESS:
            outcomes[rule, company] = Outcome.NO_MEANING
    _excuse_stale_values(rules, outcomes)
    return Gate(rules, values, outcomes, why_missing)


def _outcomes(rule: Rule, rows: pd.DataFrame, values: np.ndarray) -> np.ndarray:
    no_prices = (values == 0) & (rule.column == "candle_count")  # A gap in the data, not a short history.
    return np.select(
        [~rule.applies(rows), rule.met(values), np.isnan(values) | no_prices],
        [Outcome.SKIPPED, Outcome.MET, Outcome.MISSING],
        default=Outcome.STALE if rule.about_age else Outcome.LIMIT,
    )


def _excuse_stale_values(rules: tuple[Rule, ...], outcomes: np.ndarray) -> None:
    """A limit missed on old figures says nothing of the company today, so it counts as stale data."""
    for age, age_outcomes in zip(rules, outcomes, strict=True):
        if not age.about_age:
            continue
        stale = age_outcomes == Outcome.STALE
        for rule, own in zip(rules, outcomes, strict=True):
            if rule.fundamental == age.fundamental:
                own[stale & ((own == Outcome.LIMIT) | (own == Outcome.NO_MEANING))] = Outcome.STALE


def _in_words(rule: Rule, value: float, why_missing: str) -> str:
    column = COLUMNS[rule.column]
    if np.isnan(value):
        return f"{capital(column.label)} is missing ({why_missing.rstrip('.')})"
    if rule.about_age:
        what = "The accounts are" if rule.fundamental else "The last price is"
        return f"{what} {value:.0f} days old, over the limit of {rule.limit_text}"
    if rule.column == "pe" and value <= 0:
        return f"P/E of {column.show(value)} means a loss"
    side = "below" if rule.side == "min" else "above"
    return f"{capital(column.label)} {rule.value_text(value)} is {side} {rule.limit_text}"
