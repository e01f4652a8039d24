"""Whether the reasons once given for owning a company still hold."""

import datetime as dt
from dataclasses import dataclass

from schemas.claims import Direction
from schemas.columns import COLUMNS, Lane
from schemas.dossier import Company
from schemas.holdings import BrokenThesis
from stockpicker_assets.core.claims.facts import Facts
from stockpicker_assets.core.claims.falsifier import FalsifierError, parse


@dataclass(frozen=True)
class Retest:
    made_on: dt.date
    broken: tuple[BrokenThesis, ...]


def retest(then: Company, made_on: dt.date, facts: Facts) -> Retest:
    now = facts.company(then.symbol)
    values = now.values if now else {}
    broken = []
    for claim in then.claims:
        if claim.direction is not Direction.POSITIVE or claim.lane is Lane.NEWS:
            continue
        try:
            if not parse(claim.falsifier).is_true(values):
                continue
        except FalsifierError:
            continue
        change = "; ".join(
            f"{COLUMNS[n].label} {COLUMNS[n].show(v)} → {COLUMNS[n].show(values.get(n))}"
            for n, v in claim.values.items()
        )
        broken.append(
            BrokenThesis(
                claim=claim.id,
                made_on=made_on,
                statement=claim.statement,
                falsifier=claim.falsifier,
                change=change,
            )
        )
    return Retest(made_on, tuple(broken))
