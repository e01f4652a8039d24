"""Columns under construction. No value can be left out without a reason."""

from collections.abc import Sequence

import numpy as np

from schemas.hashing import canonical_json

Text = str | np.ndarray
"""One sentence for all companies, or one for each."""
Refusal = tuple[np.ndarray, Text]
"""The companies for which a column has no value, and why."""

NO_TEXT = np.array(None, object)
DECIMALS = 8
"""Rounding hides the last bits, which differ between processors, from hashes and from exact limits."""


class Sheet:
    def __init__(self, companies: int) -> None:
        self.size = companies
        self.values: dict[str, np.ndarray] = {}
        self.missing: dict[str, np.ndarray] = {}
        self.basis: dict[str, np.ndarray] = {}

    def put(
        self,
        name: str,
        values: np.ndarray,
        refusals: Sequence[Refusal] = (),
        otherwise: str = "the data that it needs is absent",
        basis: Text | None = None,
    ) -> None:
        """The first refusal that applies gives the reason. `otherwise` explains any other gap."""
        absent = ~np.isfinite(values)
        reasons = np.where(absent, np.array(otherwise, object), NO_TEXT)
        for refused, reason in reversed(refusals):
            reasons[refused] = reason if isinstance(reason, str) else reason[refused]
            absent = absent | refused
        self.values[name] = np.where(absent, np.nan, values).round(DECIMALS) + 0.0  # The sum turns -0 into 0.
        self.missing[name] = reasons
        if basis is not None:
            self.basis[name] = np.where(absent, NO_TEXT, np.array(basis, object))

    def as_json(self, texts: dict[str, np.ndarray]) -> list[str]:
        """`missing` or `basis` as one object for each company. Most companies share theirs with others."""
        rows = list(zip(*(column.tolist() for column in texts.values()), strict=True)) or [()] * self.size
        written = {
            row: canonical_json({name: text for name, text in zip(texts, row, strict=True) if text}).decode()
            for row in set(rows)
        }
        return [written[row] for row in rows]
