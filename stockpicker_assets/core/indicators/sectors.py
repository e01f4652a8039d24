"""What is usual among a company's peers. Providers' sector values can be nonsense, so they come last."""

import numpy as np
import pandas as pd

from schemas.columns import reasons
from stockpicker_assets.core.indicators.provided import Provided
from stockpicker_assets.core.indicators.ratios import applies_to
from stockpicker_assets.core.indicators.sheet import NO_TEXT, Sheet

LEAST_PEERS = 5
PLAUSIBLE = {
    "pe": (5, 100),
    "pb": (0.3, 25),
    "roe_pct": (1, 50),
    "roa_pct": (0.1, 35),
    "roce_pct": (1, 50),
    "ev_ebitda": (2, 60),
    "nim_pct": (1, 15),
    "net_npa_pct": (0, 10),
    "casa_pct": (10, 70),
}
"""Where a whole sector's ratio can lie."""
_KINDS = {"general": "non-financial companies", "bank": "banks", "lender": "lenders", "insurer": "insurers"}


def add_sector_values(
    sheet: Sheet,
    provided: Provided,
    industries: pd.Series,
    kinds: np.ndarray,
    fresh: np.ndarray,
    today: np.ndarray,
) -> None:
    """Only companies of the same day are compared."""
    kind, kind_names = pd.factorize(kinds)
    industry, _ = pd.factorize(industries)
    alike = np.unique(today, return_inverse=True)[1] * len(kind_names) + kind
    peers = np.where(industry < 0, -1, alike * len(industries) + industry)
    of_kind = np.array([f"median of all {_KINDS[name]}" for name in kind_names], object)[kind]
    of_kind += np.where(industry < 0, ", as its industry is unknown", ", as its industry has too few")
    for name, applies in applies_to(kinds).items():
        values = np.where(fresh, sheet.values[name], np.nan)
        given, (low, high) = provided.values[f"sector_{name}"], PLAUSIBLE[name]
        choices = [
            _medians(values, peers),
            _medians(values, alike),
            np.where((given >= low) & (given <= high), given, np.nan),
        ]
        found = [np.isfinite(choice) for choice in choices]
        sheet.put(
            f"sector_{name}",
            np.select(found, choices, np.nan),
            [(~applies, reasons.NOT_APPLICABLE)],
            f"fewer than {LEAST_PEERS} companies of its kind have it, and no provider gave a plausible one",
            np.select(
                found, ["median of its industry and kind", of_kind, provided.basis(f"sector_{name}")], NO_TEXT
            ),
        )


def _medians(values: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """For each company, its group's median, if the group has enough values. Group -1 is no group."""
    counted = np.isfinite(values) & (groups >= 0)
    order = np.lexsort([values[counted], groups[counted]])
    ranked, ranked_groups = np.append(values[counted][order], np.nan), groups[counted][order]
    first, end = np.searchsorted(ranked_groups, groups), np.searchsorted(ranked_groups, groups, side="right")
    middle = (ranked[(first + end - 1) // 2] + ranked[(first + end) // 2]) / 2
    return np.where(end - first >= LEAST_PEERS, middle, np.nan)
