"""What a backtest's assets agree on: its dates, and where its decisions come from."""

import datetime as dt

from resources.home import Home
from resources.stores.runs import Run
from schemas.errors import InputError
from schemas.runs import RunRequest
from schemas.settings import Settings
from stockpicker_assets.core.backtest.calendar import check_order, dates_between
from stockpicker_assets.queries.past_runs import published, published_for


def first_day(settings: Settings, last: dt.date) -> dt.date:
    first = settings.backtest.start or last - dt.timedelta(days=365)
    check_order(first, last)
    return first


def decision_dates(settings: Settings, last: dt.date) -> list[dt.date]:
    """None are needed where nothing is picked, as in buying and holding."""
    picks, every = settings.backtest.picks, settings.backtest.every
    return dates_between(first_day(settings, last), last, every) if picks else []


def member_dates(settings: Settings, last: dt.date) -> list[dt.date]:
    return decision_dates(settings, last) or [first_day(settings, last)]


def reads_dossiers(settings: Settings) -> bool:
    """A model's calls cost money or hours, so they are read from the partitions that a backfill made."""
    argued_by_a_model = settings.models.provider != "offline" and settings.backtest.argues
    return settings.backtest.track_record or argued_by_a_model


def dates_to_argue(settings: Settings, last: dt.date) -> list[dt.date]:
    """Those whose dossiers a model must have made."""
    wanted = reads_dossiers(settings) and not settings.backtest.track_record
    return decision_dates(settings, last) if wanted else []


def makes_decisions(settings: Settings) -> bool:
    """Whether this run screens each date itself."""
    return settings.backtest.picks and not reads_dossiers(settings)


def argues_itself(settings: Settings) -> bool:
    return makes_decisions(settings) and settings.backtest.argues


def reads_context(request: RunRequest) -> bool:
    """Analysts need the headlines and the economy. Stored rows have them where they cost no request."""
    free = request.settings.backtest.stores_rows and not request.traits.live
    return free or argues_itself(request.settings)


def stored_dossiers(home: Home, run: Run) -> dict[dt.date, Run]:
    if not reads_dossiers(run.settings):
        return {}
    request, last = run.record.request, run.date
    if run.settings.backtest.track_record:
        first = run.settings.backtest.start or dt.date.min
        # Real prices judge the dossiers of any real source, but never those of the fictional one.
        runs = published(home, lambda other: other.traits.fictional == request.traits.fictional)
        runs = {date: each for date, each in runs.items() if first <= date < last}
        if not runs:
            raise InputError(
                f"No dossier of this market is dated before {last} and in the range, so there is no track "
                "record yet. `stockpicker run` and `stockpicker backfill` make them."
            )
        return runs
    runs, dates = published_for(home, request), dates_to_argue(run.settings, last)
    if lacking := [date for date in dates if date not in runs]:
        raise InputError(
            f"A backtest of {run.settings.models.model}'s calls reads them from dossiers, and "
            f"{len(lacking)} of {len(dates)} dates have none with these options, first {lacking[0]}. "
            "Run `stockpicker backfill` with the same options, then repeat this command."
        )
    return {date: runs[date] for date in dates}
