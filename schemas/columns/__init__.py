"""The column registry. Schemas, prompts, the claim checker, labels and the data dictionary derive from it."""

from schemas.columns.column import CORE_LANES, Better, Column, Lane, Unit, money
from schemas.columns.fundamental import FUNDAMENTAL, RATIOS
from schemas.columns.news import NEWS
from schemas.columns.technical import PRICE_COLUMNS, TECHNICAL

__all__ = ["COLUMNS", "CORE_LANES", "RATIOS", "Better", "Column", "Lane", "Unit", "money", "testable_in"]

COLUMNS: dict[str, Column] = {column.name: column for column in (*FUNDAMENTAL, *TECHNICAL, *NEWS)}


def testable_in(lane: Lane) -> tuple[str, ...]:
    """The columns that a lane's analyst sees and may test. News may also test the price's move."""
    own = tuple(name for name, column in COLUMNS.items() if column.lane is lane)
    return own + PRICE_COLUMNS if lane is Lane.NEWS else own
