"""The resource that ties a Dagster run to the runs that the home records."""

import datetime as dt
import uuid

import dagster as dg
from pydantic import Field

from resources.home import Home
from resources.requests import RunOptions, build_request
from resources.stores.runs import Run
from schemas.ask import QUESTION_DOCUMENT
from schemas.errors import RefusedError
from schemas.graph import GRAPH, Family, assets_of, family_of, plan_asset, with_ancestors
from stockpicker_assets.queries.inputs import settings_read

KIND_TAG = "stockpicker/kind"
"""A job whose runs are not a date's full run says so with this tag."""


class RequestResource(dg.ConfigurableResource):
    """The options of `stockpicker run`, for Dagster's launchpad and schedules."""

    source: str | None = Field(default=None, description="sample, files, upstox or yahoo.")
    data: str | None = Field(default=None, description="A data folder's absolute path.")
    universe: str | None = Field(default=None, description="A file's absolute path, all, or SYM,SYM.")
    config: str | None = Field(
        default=None, description="A settings file. Default: settings.toml in the home."
    )
    set: list[str] | None = Field(default=None, description="Settings as KEY=VALUE.")
    model: str | None = Field(
        default=None, description="offline, anthropic, local:NAME, groq:NAME or gemini:NAME."
    )
    ceiling: float | None = Field(
        default=None, description="Refuse a plan whose worst case is above this, in USD."
    )
    approve: str | None = Field(
        default=None, description="The hash of the spend plan that this run may spend."
    )
    standing: bool = Field(
        default=False, description="Approve any plan within the standing limits of the settings."
    )

    def run_for(self, context: dg.OpExecutionContext, home: Home, date: dt.date, family: Family) -> Run:
        """The command line records a run before it starts. Any other is recorded by its first step.

        A Dagster run that spans dates, or families of assets, has one for each.
        """
        dagster_run = context.run
        if found := _recorded(home, dagster_run.run_id, date, family):
            return found
        is_first = home.runs.find(dagster_run.run_id) is None
        run_id = dagster_run.run_id if is_first else _further_id(dagster_run.run_id, date, family)
        parent = (
            _recorded(home, dagster_run.parent_run_id, date, family) if dagster_run.parent_run_id else None
        )
        selected = [name for name in selected_assets(context) if GRAPH[name].family == family]
        needed = [name for name in with_ancestors(selected) if name not in selected]
        collects_all = all(name in selected for name in assets_of(family) if GRAPH[name].live == "market")
        base = parent or (None if collects_all and not needed else self._base(home, date, family, needed))
        request = build_request(home, self.options, base.record.request if base else None)
        tagged = dagster_run.tags.get(KIND_TAG, family)
        kind = parent.record.kind if parent else tagged if family_of(tagged) == family else family
        afresh = parent and not needed and any(GRAPH[name].live == "market" for name in selected)
        run = home.runs.start(run_id, request, date, kind, None if afresh else base)
        if question := parent and parent.document(QUESTION_DOCUMENT):
            run.put_document(QUESTION_DOCUMENT, question)
        return run

    @property
    def options(self) -> RunOptions:
        return RunOptions(
            self.source, self.data, self.universe, self.config, self.set, self.model, self.ceiling
        )

    def _base(self, home: Home, date: dt.date, family: Family, needed: list[str]) -> Run | None:
        """The approved plan's run, or else the latest that collected what is needed as it is asked for."""
        if self.approve and (asset := plan_asset(family)) in needed:
            planned = home.runs.of_plan(self.approve)
            if planned is None or planned.date != date or not planned.has(str(asset)):
                raise RefusedError(
                    f"No spend plan for {date} has the hash {self.approve}. Nothing was sent. "
                    f"Copy it from the {asset} asset of that partition."
                )
            return planned
        collected = [name for name in needed if GRAPH[name].live == "market"]
        kinds = ("full", "collect") if family == "full" else (family,)
        runs = [
            run
            for run in home.runs.all()
            if run.date == date
            and run.record.kind in kinds
            and _made_something(run)
            and all(any(each.has(name) for each in run.lineage()) for name in collected)
        ]

        def fits(run: Run) -> bool:
            asked = build_request(home, self.options, run.record.request)
            return settings_read(asked, collected) == settings_read(run.record.request, collected)

        return next(filter(fits, runs), runs[0] if runs else None)


def selected_assets(context: dg.OpExecutionContext) -> list[str]:
    """Ours among the steps of a Dagster run, which may have a user's own too."""
    steps = context.run.step_keys_to_execute or context.job_def.graph.node_names()
    return [name for name in GRAPH if name in steps]


def _recorded(home: Home, dagster_id: str, date: dt.date, family: Family) -> Run | None:
    first = home.runs.find(dagster_id)
    if first and first.date == date and family_of(first.record.kind) == family:
        return first
    return first and home.runs.find(_further_id(dagster_id, date, family))


def _further_id(dagster_id: str, date: dt.date, family: Family) -> str:
    return str(uuid.uuid5(uuid.NAMESPACE_OID, f"{dagster_id} {date} {family}"))


def _made_something(run: Run) -> bool:
    """A run that was refused before it made a table must not lend its settings to the next."""
    earlier = run.lineage()[1:]
    return run.failure() is None or any(
        not any(each.has(name) and each.pin(name) == run.pin(name) for each in earlier)
        for name in run.assets()
    )
