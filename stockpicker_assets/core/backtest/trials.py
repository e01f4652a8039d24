"""What a reader must know of a tested screen: how many were tried, and when it could not be tried."""

from collections.abc import Iterable, Iterator

import pandas as pd

from schemas.backtest import Backtest, Trial
from schemas.errors import InputError
from schemas.runs import Note
from schemas.settings import Settings
from stockpicker_assets.core.backtest.performance import Curves
from stockpicker_assets.core.formulas import unparse
from stockpicker_assets.core.screen.screens import screen_in_use


def trial_of(
    settings: Settings, headline: str, curves: Curves, decisions: pd.DataFrame, earlier: Iterable[Backtest]
) -> Trial | None:
    """Screens are told apart by their formula and sort, whatever their names and wording."""
    screen = None if settings.backtest.track_record else screen_in_use(settings.screens)
    if screen is None:
        return None
    formula, sort = unparse(screen.formula), unparse(screen.sort) if screen.sort else None
    first, last = (curves.values.index[at].date() for at in (0, -1))
    tried = {(formula, sort)} | {
        (each.screen.formula, each.screen.sort)
        for each in earlier
        if each.screen and each.first < last and first < each.last
    }
    return Trial(
        name=screen.name,
        formula=formula,
        sort=sort,
        query=", sorted by ".join(screen.text(each) for each in (screen.formula, screen.sort) if each),
        approximate=tuple(each.name for each in screen.meanings if each.differs),
        tries=len(tried),
        widened_pp=curves.over(headline, "universe", len(tried))
        or curves.over(headline, "index", len(tried)),
        unknown_dates=tuple(decisions["date"][decisions["unknown"].notna()].drop_duplicates().dt.date),
    )


def require_a_known_date(decisions: pd.DataFrame) -> None:
    if len(decisions) and decisions["unknown"].notna().all():
        raise InputError(
            f"The screen cannot be tested: on every date most companies lack the data for it, lastly for "
            f"“{decisions['unknown'].iloc[-1]}”. Leave that part out, or choose a range that the data covers."
        )


def unknown_notes(decisions: pd.DataFrame) -> Iterator[Note]:
    """One for each unbroken run of such dates."""
    by_date = decisions.drop_duplicates("date").set_index("date")["unknown"].sort_index()
    for known_before, stretch in by_date.dropna().groupby(by_date.isna().cumsum()):
        first, last = stretch.index[0].date(), stretch.index[-1].date()
        when = f"{len(stretch)} of {len(by_date)} dates, {first} to {last}" if last > first else str(first)
        then = "nothing was traded" if known_before else "every strategy starts afterwards"
        yield Note(
            code="mostly_unknown",
            text=f"On {when}, most companies lacked the data for “{stretch.iloc[-1]}”. That is unknown, "
            f"not a date on which nothing passed, so {then}.",
        )
