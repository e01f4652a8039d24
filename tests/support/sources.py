"""Collecting from a source without Dagster."""

import datetime as dt
import uuid

from resources import clock
from resources.sources.registry import check_request, open_source
from schemas.runs import Cutoff, RunRecord, RunRequest
from schemas.settings import Settings
from schemas.settings.overrides import with_overrides


def new_run(home, source="sample", date=None, settings=None, **request):
    """A checked run that never waits between retries. `settings` maps dotted keys to values."""
    chosen = with_overrides(Settings(), {"collect.retry_wait_seconds": 0} | (settings or {}))
    request = RunRequest(source=source, settings=chosen, **request)
    now = clock.now()
    cutoff = Cutoff.for_run(dt.date.fromisoformat(date) if date else now.date(), now)
    check_request(request, cutoff, home)
    return home.runs.create(
        RunRecord(run_id=uuid.uuid4().hex[:12], started_at=now, cutoff=cutoff, request=request)
    )


def collect(home, run, *tables):
    """The universe and the named source tables, each as a Noted."""
    with open_source(home, run) as source:
        found = {"universe": source.universe()}
        for name in tables or ("candles", "fundamentals", "news"):
            about = () if name in ("indices", "macro") else (found["universe"].table,)
            found[name] = getattr(source, name)(*about)
    return found
