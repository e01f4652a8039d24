"""Evidence: the records that claims cite."""

from dataclasses import dataclass
from typing import Any

from schemas.columns import Lane

EVIDENCE_LANES = {
    "key_ratios": Lane.FUNDAMENTAL,
    "fundamental_derived": Lane.FUNDAMENTAL,
    "income_statement_yearly": Lane.FUNDAMENTAL,
    "income_statement_quarterly": Lane.FUNDAMENTAL,
    "balance_sheet": Lane.FUNDAMENTAL,
    "technical_derived": Lane.TECHNICAL,
    "price_history": Lane.TECHNICAL,
    "news_derived": Lane.NEWS,
    "news_article": Lane.NEWS,
}


@dataclass(frozen=True)
class Evidence:
    """One row of the evidence index. `values` takes its shape from the kind:

    - `key_ratios`, `fundamental_derived`, `technical_derived`, `news_derived`: `{column: number}`, without
      missing values. `news_derived` also holds the price columns that the news analyst may test.
    - `income_statement_yearly`, `income_statement_quarterly`, `balance_sheet`:
      `{"unit": "inr_crore", "basis": "consolidated", "periods": [...]}`, newest first, where a period is
      `{"period_end": "2026-03-31", item: number}`.
    - `price_history`: `{"dates": [...], "closes": [...], "volumes": [...]}`, oldest first.
    - `news_article`: `{"date": "2026-06-18", "title": ..., "summary": ...}`.
    """

    evidence_id: str
    symbol: str
    kind: str
    values: dict[str, Any]
