"""Is each figure in the cited evidence, to the precision and in the unit quoted, for its measure?"""

import datetime as dt
from collections.abc import Iterable, Sequence

from schemas.claims import Verdict
from schemas.columns import COLUMNS
from stockpicker_assets.core.claims.matching import agrees, in_units_of
from stockpicker_assets.core.claims.prose import measures
from stockpicker_assets.core.claims.prose.links import SECTOR, over_its_window
from stockpicker_assets.core.claims.prose.owners import open_to
from stockpicker_assets.core.claims.prose.phrase import Role
from stockpicker_assets.core.claims.prose.quotes import Quote, Sense
from stockpicker_assets.core.claims.prose.sentence import Sentence
from stockpicker_assets.core.claims.prose.timing import covers, timing_of
from stockpicker_assets.core.claims.prose.tokens import Kind, Measure, Period, Unit
from stockpicker_assets.core.claims.reach import is_price_level, measure_of
from stockpicker_assets.core.claims.readings import Readings
from stockpicker_assets.core.claims.rejection import Rejection
from stockpicker_assets.core.claims.series import Reading

_DEFINITE = (Role.YARDSTICK, Role.PAST, Role.CHANGE)
_RSI_LANDMARKS = (20, 30, 40, 50, 60, 70, 80)


def vouched_columns(quote: Quote, sentence: Sentence, readings: Readings, tested: Sequence[str]) -> list[str]:
    """The columns that bear the figure out. A rejection is raised if nothing cited does."""
    figure = quote.token.figure
    if figure.column:
        _check_placeholder(quote)
        return [measure_of(figure.column)]
    timing = timing_of(quote.token, sentence)

    def offered(senses: Iterable[Sense]) -> list[tuple[Sense, Reading]]:
        pairs = ((sense, reading) for sense in senses for reading in readings.of(sense, timing))
        return [pair for pair in pairs if _is_meant(pair[1].column, pair[0], tested, sentence)]

    first = offered(quote.senses)
    comparable = [reading for _, reading in first if in_units_of(figure, reading) is not None]
    matched = [reading for sense, reading in first if agrees(quote, sense, reading)]
    if not matched:
        second = offered(_other_senses(quote, sentence, tested, has_values=bool(comparable)))
        matched = [reading for sense, reading in second if agrees(quote, sense, reading)]
    if not matched and not _is_landmark(quote, sentence):
        raise _rejection(quote, comparable)
    return [measure_of(reading.column) for reading in matched if reading.column]


def check_dates(sentence: Sentence, known: list[dt.date], also_named: Iterable[Period]) -> None:
    """A day that the statement names must be one that its evidence knows."""
    named = {(period.month, period.day) for period in also_named}
    for token in sentence.of_kind(Kind.PERIOD):
        period = token.period
        is_known = (period.month, period.day) in named or any(covers(period, day, False) for day in known)
        if period.day and not is_known:
            raise Rejection(Verdict.INVENTED_FIGURE, f"The date {token.text} is not in the cited evidence.")


def _rejection(quote: Quote, comparable: list[Reading]) -> Rejection:
    known = [reading for reading in comparable if reading.column and not reading.derived]
    held = f" It has {', '.join(dict.fromkeys(map(_shown, known[:4])))}." if known else ""
    if quote.bound and comparable:
        return Rejection(
            Verdict.MISMATCHED, f"The cited evidence denies the limit of {quote.token.text}.{held}"
        )
    whose = f' for "{quote.owner.text}"' if quote.senses else ""
    return Rejection(
        Verdict.INVENTED_FIGURE, f"{quote.token.text} is not in the cited evidence{whose}.{held}"
    )


def _is_meant(column: str, sense: Sense, tested: Sequence[str], sentence: Sentence) -> bool:
    """Where a name covers several columns, the falsifier shows which of them the writer had in mind."""
    measure = sense.measure
    own = {*measure.levels, *measure.changes} - {"close"}
    tested_here = own.intersection(tested)
    if column in measure.loose:
        return column in tested_here and tested_here <= set(measure.loose)
    is_lone_return = own == set(measures.RETURNS) and len(sentence.of_kind(Kind.FIGURE)) == 1
    if column in own and (is_lone_return or (measure.vague and sense.role is Role.GAP)):
        return column in tested_here or not tested_here
    return True


def _other_senses(quote: Quote, sentence: Sentence, tested: Sequence[str], has_values: bool) -> list[Sense]:
    """What else a figure may be, where the reading of its words is in doubt."""
    named = [token.measure for token in open_to(quote.token, sentence)]
    if quote.bound and quote.senses and has_values:
        return []
    if quote.tight:
        # A measure that cannot be given in this unit was only the nearest noun.
        is_noun = quote.owner.measure.lines and set(tested).isdisjoint(quote.owner.measure.changes)
        if has_values or not (quote.owner.measure.columns or quote.owner.measure.lines):
            return []
        unnamed = tested if is_noun and not quote.owner.measure.levels else ()
    elif has_values and any(
        sense.cue or sense.role in _DEFINITE or sense.against.place >= 0 for sense in quote.senses
    ):
        return []
    else:
        unnamed = tested
    named += [
        Measure((name,), series="closes" if name in measures.RETURNS else "")
        for name in unnamed
        if name == "close" or not is_price_level(name)
    ]
    return _in_any_role(quote, sentence, named)


def _in_any_role(quote: Quote, sentence: Sentence, named: list[Measure]) -> list[Sense]:
    if any(sense.cue and sense.role is Role.CHANGE for sense in quote.senses[:1]):
        cue = quote.senses[0].cue
        return [Sense(over_its_window(measure, quote.token, sentence), Role.CHANGE, cue) for measure in named]
    marks = [token for token in sentence.tokens if token.measure.mark or token.kind is Kind.YARDSTICK]
    is_first = sentence.of_kind(Kind.FIGURE)[0] is quote.token
    roles = [Role.LEVEL, *([] if is_first else [Role.PAST])]
    roles += [Role.YARDSTICK] if not is_first or sentence.of_kind(Kind.YARDSTICK) else []
    marks += [SECTOR] if quote.token.figure.unit is Unit.POINTS else []
    cue = next((sense.cue for sense in quote.senses if sense.role is Role.GAP), None)
    senses = []
    for measure in (over_its_window(measure, quote.token, sentence) for measure in named):
        senses += [] if cue else [Sense(measure, role) for role in roles]
        senses += [Sense(measure, Role.GAP, cue, mark) for mark in marks]
    return senses


def _is_landmark(quote: Quote, sentence: Sentence) -> bool:
    """The 70 in "approaching the overbought level of 70" is a convention, not a reading."""
    figure = quote.token.figure
    if quote.bound or figure.unit is not Unit.BARE or figure.size not in _RSI_LANDMARKS:
        return False
    near = [*list(sentence.walk(quote.token, -1))[:3], sentence.after(quote.token, ())]
    is_named = any(t.cue.about == measures.RSI for t in near) and sentence.before(quote.token).text != "at"
    is_mark = near[-1].text in ("mark", "level", "line", "threshold", "midline", "midpoint", "neutral")
    is_mark = is_mark or (figure.size in (30, 50, 70) and sentence.of_kind(Kind.FIGURE)[0] is not quote.token)
    is_rsi = any(measures.RSI in (token.measure, token.cue.about) for token in sentence.tokens)
    return (
        is_rsi and (is_named or is_mark) and not (quote.tight and sentence.before(quote.token).text != "of")
    )


def _check_placeholder(quote: Quote) -> None:
    """Code fills in a true value, but the sentence may still give it to another measure."""
    column = quote.token.figure.column
    if not quote.tight or quote.bound:
        return
    named = {
        name for sense in quote.senses for name in (*sense.measure.columns, *sense.against.measure.columns)
    }
    named -= {"close"} if quote.owner.measure.mark else set()
    roles = {sense.role for sense in quote.senses}
    is_yardstick = measure_of(column) != column
    swapped = roles == {Role.LEVEL if is_yardstick else Role.YARDSTICK}
    exact = {name for sense in quote.senses for name in (*sense.measure.levels, *sense.measure.changes)}
    if exact and (measure_of(column) not in named or swapped):
        whose = "the sector's " if roles == {Role.YARDSTICK} else ""
        reason = f"{quote.token.text} is {COLUMNS[column].label}, but is given to {whose}{quote.owner.text}."
        raise Rejection(Verdict.INVENTED_FIGURE, reason)


def _shown(reading: Reading) -> str:
    column = COLUMNS[reading.column]
    return f"{column.label} at {column.show(reading.value, reading.currency or 'INR')}"
