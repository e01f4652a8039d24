"""A rule: a sentence, when it is worth saying, and the test that would prove it wrong."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from schemas.columns import COLUMNS

Brief = dict[str, Any]
POSITIVE, NEGATIVE = "positive", "negative"


class _Figures:
    """A company's columns as attributes. A missing one is NaN, with which every comparison is false."""

    def __init__(self, figures: dict[str, float]) -> None:
        self._figures = figures

    def __getattr__(self, name: str) -> float:
        return self._figures.get(COLUMNS[name].name, float("nan"))


@dataclass(frozen=True)
class Rule:
    direction: str
    when: Callable[[Any], bool]
    """Gets the company's figures as attributes. It asks for more than the falsifier, so none is close-run."""
    statement: str
    falsifier: str
    justification: str
    confidence: float

    @cached_property
    def columns(self) -> list[str]:
        """The columns that it tests, then those that it only shows."""
        names = re.findall(r"\w+", self.falsifier) + re.findall(r"\{(\w+)\}", self.statement)
        return [name for name in dict.fromkeys(names) if name in COLUMNS]

    @property
    def group(self) -> str:
        return COLUMNS[self.columns[0]].group

    def holds(self, brief: Brief) -> bool:
        return all(name in brief["cite"] for name in self.columns) and self.when(_Figures(brief["figures"]))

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
