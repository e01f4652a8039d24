"""A rule: a sentence, when it is worth saying, and the test that would prove it wrong."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any

from schemas.columns import COLUMNS

Brief = dict[str, Any]
POSITIVE, NEGATIVE = "positive", "negative"


@dataclass(frozen=True)
class Rule:
    direction: str
    when: Callable[[Any], bool]
    """Gets the company's figures as attributes. It asks for more than the falsifier, so none is close-run."""
    statement: str
    falsifier: str
    justification: str
    confidence: float

    @property
    def columns(self) -> list[str]:
        """The columns that it tests, then those that it only shows."""
        names = re.findall(r"\w+", self.falsifier) + re.findall(r"\{(\w+)\}", self.statement)
        return [name for name in dict.fromkeys(names) if name in COLUMNS]

    @property
    def group(self) -> str:
        return COLUMNS[self.columns[0]].group

    def holds(self, brief: Brief) -> bool:
        figures = dict.fromkeys(COLUMNS, float("nan")) | brief["figures"]  # A missing value compares false.
        return all(name in brief["cite"] for name in self.columns) and self.when(SimpleNamespace(**figures))

    def claim(self, brief: Brief) -> dict[str, Any]:
        return {
            "evidence": list(dict.fromkeys(brief["cite"][name] for name in self.columns)),
            "statement": self.statement,
            "falsifier": self.falsifier,
            "justification": self.justification,
            "direction": self.direction,
            "confidence": self.confidence,
        }


def strongest_by_group(rules: Iterable[Rule], brief: Brief) -> list[Rule]:
    """The rules that hold, strongest first. A second one on a group and side would add nothing."""
    strongest: dict[tuple[str, str], Rule] = {}
    for rule in sorted(rules, key=lambda rule: -rule.confidence):
        if rule.holds(brief):
            strongest.setdefault((rule.group, rule.direction), rule)
    return list(strongest.values())
