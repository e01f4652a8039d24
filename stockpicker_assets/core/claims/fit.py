"""Does the falsifier test the statement?"""

from schemas.claims import Claim, Direction, Verdict
from schemas.columns import COLUMNS, Better
from schemas.evidence import Evidence
from stockpicker_assets.core.claims.facts import Company, Facts
from stockpicker_assets.core.claims.falsifier import Falsifier
from stockpicker_assets.core.claims.reach import Reach
from stockpicker_assets.core.claims.rejection import Rejection


def check_prose(
    claim: Claim, falsifier: Falsifier, reach: Reach, company: Company, cited: list[Evidence], facts: Facts
) -> tuple[str, ...]:
    """Return the columns that are tested. So far only the falsifier's direction is checked."""
    side = 1 if claim.direction is Direction.POSITIVE else -1
    better = {Better.HIGHER: 1, Better.LOWER: -1, Better.NEITHER: 0}
    if not reach.can_fire({name: -side * better[COLUMNS[name].better] for name in falsifier.columns}):
        raise Rejection(Verdict.MISMATCHED, "The falsifier is backwards.")
    return falsifier.columns
