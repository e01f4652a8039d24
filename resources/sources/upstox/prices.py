"""Collecting candles from Upstox, whose history leaves out the current day."""

import datetime as dt
from collections.abc import Mapping

import numpy as np

from resources.sources.allowlist import Read
from resources.sources.collection import Answer, Collection, gaps
from resources.sources.parsed import Bars, NamedBars
from resources.sources.upstox.replies import parse_candles
from schemas.runs import HISTORY_DAYS, IST, Cutoff, Note

PROBES = 3
PRE_OPEN = dt.time(9)


def history_read(key: str, date: dt.date) -> Read:
    """Always the whole window: a split rewrites earlier rows, so stored ones cannot be added to."""
    first = date - dt.timedelta(days=HISTORY_DAYS)
    return Read("daily_candles", {"key": key, "to": str(date), "from": str(first)})


def last_day_read(key: str) -> Read:
    return Read("intraday_daily_candle", {"key": key})


def may_lack_last_day(cutoff: Cutoff) -> bool:
    """A day's candle reaches the history only the next morning."""
    return cutoff.last_candle == cutoff.date or cutoff.at.astimezone(IST).time() < PRE_OPEN


def collect_bars(
    collection: Collection, keys: Mapping[str, str], task: str
) -> tuple[list[NamedBars], tuple[Note, ...]]:
    """The finished candles of each name in `keys`, and a note for each read that brought nothing."""
    cutoff = collection.cutoff
    reads = [history_read(key, cutoff.date) for key in keys.values()]
    answers = dict(zip(keys, collection.answers(reads, parse_candles, task), strict=True))
    history = {name: _finished(answer, cutoff) for name, answer in answers.items() if answer.value}
    parts = [NamedBars(name, answers[name].raw_id, bars) for name, bars in history.items()]
    notes = gaps("prices", answers.items())
    if not may_lack_last_day(cutoff):
        return parts, notes

    def added(name: str, answer: Answer) -> NamedBars:
        bars = _finished(answer, cutoff)
        return NamedBars(name, answer.raw_id, bars.where(bars.days > np.datetime64(history[name].newest)))

    def ask(names: list[str]) -> dict[str, Answer]:
        reads = [last_day_read(keys[name]) for name in names]
        return dict(zip(names, collection.answers(reads, parse_candles, "The day's candles"), strict=True))

    behind = [name for name, bars in history.items() if bars.newest < cutoff.last_candle]
    behind.sort(key=lambda name: (history[name].newest, _last_turnover(history[name]), name), reverse=True)
    # No calendar is needed: if the most traded shares have no candle, the exchange was shut.
    latest = ask(behind[:PROBES])
    shut = not any(answer.value and len(added(name, answer).bars.days) for name, answer in latest.items())
    if collection.is_past or not shut:
        latest |= ask(behind[PROBES:])
    parts += [added(name, answer) for name, answer in latest.items() if answer.value]
    return parts, notes + (() if collection.is_past else gaps("candle of the day", latest.items()))


def _finished(answer: Answer, cutoff: Cutoff) -> Bars:
    """Nothing marks a candle as unfinished, so it is judged by when it was fetched."""
    fetched = answer.fetched_at.astimezone(IST)
    return answer.value.through(min(cutoff.last_candle, Cutoff.for_run(fetched.date(), fetched).last_candle))


def _last_turnover(bars: Bars) -> float:
    *_, close, volume = bars.values[:, bars.days == np.datetime64(bars.newest)]
    return float(np.nansum(close * volume))
