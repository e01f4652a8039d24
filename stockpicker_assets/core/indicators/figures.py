"""The rows of `fundamentals` as arrays: for each company one basis, and every amount in plain units."""

import numpy as np
import pandas as pd

from schemas.lines import LINES
from stockpicker_assets.core.market.arrays import NEVER, days, positions
from stockpicker_assets.core.market.filings import KEY_RATIOS

BASES = ("consolidated", "standalone")
ITEMS = (*LINES, "operating_income", "total_equity", "shares_outstanding", "adjusted_shares")
"""The lines, and what some sources give in place of one."""
_COUNTS = [ITEMS.index("shares_outstanding"), ITEMS.index("adjusted_shares")]
CRORE = 1e7
_MULTIPLES = {
    "thousand": 1e3,
    "lakh": 1e5,
    "million": 1e6,
    "mn": 1e6,
    "crore": 1e7,
    "cr": 1e7,
    "billion": 1e9,
}
_NOT_CURRENCIES = {"pct", "per", "day", *_MULTIPLES}


def chosen_basis(
    fundamentals: pd.DataFrame, owner: np.ndarray, companies: int
) -> tuple[np.ndarray, np.ndarray]:
    """Each company's basis as an index (`BASES`, then unstated), and which rows are on it.

    Consolidated accounts win unless another basis has a later year. No figure ever mixes two.
    """
    basis = positions(fundamentals["basis"], BASES)
    basis = np.where(basis < 0, len(BASES), basis)
    yearly = ((fundamentals["statement"] == "income") & (fundamentals["freq"] == "Y")).to_numpy()
    latest = np.full((companies + 1, len(BASES) + 1), NEVER)
    latest[owner, basis] = NEVER + 1  # Any figure at all beats a basis with none.
    np.maximum.at(latest, (owner[yearly], basis[yearly]), days(fundamentals["period_end"])[yearly])
    chosen = latest.argmax(axis=1)
    return chosen[:-1], basis == chosen[owner]


def _read_unit(unit: str) -> tuple[float, str]:
    """The multiple and the currency in a unit like `inr_crore`. The currency is empty if it names none."""
    parts = unit.lower().replace(" ", "_").split("_")
    multiple = next((_MULTIPLES[part.rstrip("s")] for part in parts if part.rstrip("s") in _MULTIPLES), 1.0)
    return multiple, next(
        (part.upper() for part in parts if len(part) == 3 and part not in _NOT_CURRENCIES), ""
    )


def first_of(*candidates: np.ndarray) -> np.ndarray:
    """The first value that is there."""
    chosen = candidates[0]
    for fallback in candidates[1:]:
        chosen = np.where(np.isnan(chosen), fallback, chosen)
    return chosen


class Figures:
    """`owner`, `item`, `end`, `value` and `used` have an entry for each row of the table.

    Counts of shares and EPS are on the run date's share basis, and are not scaled for demergers.
    """

    def __init__(self, fundamentals: pd.DataFrame, companies: pd.DataFrame) -> None:
        self.table, self.companies = fundamentals, len(companies)
        self.owner = positions(fundamentals["symbol"], companies["symbol"])
        self.item = positions(fundamentals["item"], ITEMS)
        self.end = days(fundamentals["period_end"])
        self.basis, self.on_basis = chosen_basis(fundamentals, self.owner, self.companies)
        # Who holds the shares is the same on either basis.
        self.used = (self.on_basis | self.of("shareholding")) & (self.item >= 0) & (self.owner >= 0)
        units = [*(_read_unit(unit) for unit in fundamentals["unit"].cat.categories), (1.0, "")]
        unit = fundamentals["unit"].array.codes
        self.value = fundamentals["value"].to_numpy() * np.array([multiple for multiple, _ in units])[unit]
        counts = np.flatnonzero(np.isin(self.item, _COUNTS))
        self.value[counts] *= fundamentals["shares_since"].to_numpy()[counts]
        self.value /= self.column("kept")

        currencies = sorted({currency for _, currency in units} - {""})
        in_currency = np.array([[currency == name for name in currencies] for _, currency in units], bool)

        def stated_in(rows: np.ndarray) -> np.ndarray:
            """For each company and currency, whether one of these rows is in it."""
            has_unit = np.zeros((self.companies + 1, len(units)), bool)
            has_unit[np.where(rows, self.owner, -1), unit] = True
            return has_unit[:-1] @ in_currency

        accounts = self.used & ~self.of(KEY_RATIOS)
        other = companies["currency"].to_numpy()[:, None] != np.array(currencies, object)
        self.foreign = (stated_in(accounts) & other).any(axis=1)
        """The accounts are not all in the currency of the price."""
        self.mixed = stated_in(accounts & (self.item != ITEMS.index("eps"))).sum(axis=1) > 1
        """The amounts themselves are in more than one currency."""

    def column(self, name: str) -> np.ndarray:
        """A column of factors. The first release's snapshots lack some of them."""
        return self.table[name].to_numpy() if name in self.table else np.ones(len(self.table))

    def of(self, statement: str) -> np.ndarray:
        return self.table["statement"].array == statement

    def every(self, freq: str) -> np.ndarray:
        return self.table["freq"].array == freq
