"""Runs: what each was asked, the tables that it pinned, and the documents that it wrote."""

import datetime as dt
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property

import pandas as pd

from resources import clock, progress
from resources.stores.blobs import Blobs, stems
from resources.stores.snapshots import SnapshotStore
from resources.stores.tables import TableStore, parquet_file
from schemas.errors import InputError, StockpickerError
from schemas.graph import GRAPH, assets_of, family_of, plan_asset
from schemas.runs import Cutoff, Failure, Note, Pin, RunRecord, RunRequest
from schemas.settings import Settings
from schemas.snapshot import Snapshot

RECORD = "run.json"
FAILURE = "failure.json"
ENDING = "ending.txt"


class Run:
    def __init__(self, store: "RunStore", record: RunRecord) -> None:
        self._store = store
        self.record = record
        self.id = record.run_id
        self.date = record.cutoff.date
        self.settings: Settings = record.request.settings

    def seeing(self, settings: Settings) -> "Run":
        """The same run, for code that may read these settings only."""
        request = self.record.request.model_copy(update={"settings": settings})
        return Run(self._store, self.record.model_copy(update={"request": request}))

    def key(self, name: str = "") -> str:
        return f"runs/{self.id}/{name}"

    def document(self, name: str) -> bytes | None:
        return self._store.blobs.get(self.key(name))

    def put_document(self, name: str, data: bytes) -> None:
        self._store.blobs.put(self.key(name), data)

    def location(self, name: str = "") -> str:
        return self._store.blobs.location(self.key(name))

    def has(self, asset: str) -> bool:
        return self._store.blobs.exists(self.key(f"pins/{asset}.json"))

    def assets(self) -> list[str]:
        return stems(self._store.blobs, self.key("pins"), r"\w+")

    def pin(self, asset: str) -> Pin:
        stored = self.document(f"pins/{asset}.json")
        if stored is None:
            raise InputError(
                f"Run {self.id} has no {asset}. It has: {', '.join(self.assets()) or 'nothing'}."
            )
        return Pin.from_stored(stored, f"The {asset} pin of run {self.id}")

    def put_pin(self, asset: str, pin: Pin) -> None:
        self.put_document(f"pins/{asset}.json", pin.to_bytes())

    def table(self, asset: str, columns: list[str] | None = None) -> pd.DataFrame:
        if columns is None:
            return self._store.tables.get(asset, self.pin(asset).table)
        return parquet_file(self._store.tables.read(asset, self.pin(asset).table)).read(columns).to_pandas()

    def store_table(
        self,
        asset: str,
        frame: pd.DataFrame,
        notes: Iterable[Note] = (),
        check: Callable[[], None] = lambda: None,
    ) -> Pin:
        """The table is the run's only once its pin is put."""
        table = self._store.tables.put(asset, frame, self.series, check)
        return Pin(table=table, rows=len(frame), notes=tuple(notes))

    @property
    def series(self) -> str:
        """The same for runs whose tables are much alike."""
        request = self.record.request
        return repr((request.source, request.data, request.universe))

    def lineage(self) -> list["Run"]:
        """This run, then each run whose tables it inherited, as far as the home still has them."""
        earlier = self.record.resumed_from and self._store.find(self.record.resumed_from)
        return [self, *(earlier.lineage() if earlier else ())]

    def failure(self) -> Failure | None:
        stored = self.document(FAILURE)
        return None if stored is None else Failure.from_stored(stored, f"The failure of run {self.id}")

    def put_failure(self, failure: Failure) -> None:
        self.put_document(FAILURE, failure.to_bytes())

    def end_at(self, asset: str) -> None:
        """Record that it has all it was asked for, though that stops short of a report."""
        word = "planned" if GRAPH[asset].plans else "collected" if asset == "snapshot" else "partial"
        self.put_document(ENDING, word.encode())

    def state(self) -> str:
        """`done`, `planned`, `collected`, `partial`, `stopped at` an asset, or `unfinished`."""
        if failure := self.failure():
            return f"stopped at {failure.asset}"
        if ending := self.document(ENDING):
            return ending.decode()
        # A whole one that Dagster started has no ending, so its last table tells.
        if self.record.kind == "collect" and self.has("snapshot"):
            return "collected"
        return "done" if self.has(assets_of(family_of(self.record.kind))[-1]) else "unfinished"

    def label(self) -> str:
        """Which run this is, for a command that chose it on the user's behalf."""
        return f"{self.id[:8]} for {self.date} ({self.record.request.traits.label}, {self.state()})"

    @cached_property
    def snapshot(self) -> Snapshot:
        return self._store.snapshots.load(self.table("snapshot")["snapshot"].iloc[0])


class RunStore:
    def __init__(self, blobs: Blobs, tables: TableStore, snapshots: SnapshotStore) -> None:
        self.blobs = blobs
        self.tables = tables
        self.snapshots = snapshots

    def create(self, record: RunRecord, pins: Mapping[str, Pin] | None = None) -> Run:
        """`pins` are inherited from an earlier run. The record comes last, so no run shows without them."""
        run = Run(self, record)
        for asset, pin in (pins or {}).items():
            run.put_pin(asset, pin)
        run.put_document(RECORD, record.to_bytes())
        return run

    def start(
        self,
        run_id: str,
        request: RunRequest,
        date: dt.date,
        kind: str,
        base: Run | None,
        inherited: Iterable[str] = (),
    ) -> Run:
        """With a `base`, it takes that run's cutoff and its pins of the `inherited` assets."""
        record = RunRecord(
            run_id=run_id,
            kind=kind,
            started_at=dt.datetime.now(dt.UTC),
            cutoff=base.record.cutoff if base else Cutoff.for_run(date, clock.now()),
            request=request,
            resumed_from=base.id if base else None,
        )
        return self.create(record, {asset: base.pin(asset) for asset in inherited} if base else None)

    def find(self, run_id: str) -> Run | None:
        stored = self.blobs.get(f"runs/{run_id}/{RECORD}")
        record = None if stored is None else RunRecord.from_stored(stored, f"Run {run_id}")
        return Run(self, record) if record and record.run_id == run_id else None  # Else a user's own copy.

    def all(self, strict: bool = False) -> list[Run]:
        """Newest first. Unless `strict`, a run that cannot be read is left out with a warning."""
        runs = []
        for run_id in self.blobs.names("runs"):
            try:
                runs.append(self.find(run_id))
            except StockpickerError as error:
                if strict:
                    raise
                progress.say(f"Left out: {error}")
        return sorted(filter(None, runs), key=lambda run: run.record.started_at, reverse=True)

    def having(self, asset: str, date: dt.date | None = None, kind: str | None = "full") -> Iterator[Run]:
        """The runs that got as far as `asset`, newest first. A `kind` of None means any."""
        for run in self.all():
            if kind in (None, run.record.kind) and date in (None, run.date) and run.has(asset):
                yield run

    def of_plan(self, plan_hash: str) -> Run | None:
        """The latest run that compiled the spend plan with this hash, not one that only inherited it."""
        wanted = Note(code="plan_hash", text=plan_hash)

        def has_it(run: Run) -> bool:
            asset = plan_asset(family_of(run.record.kind))
            return asset is not None and run.has(asset) and wanted in run.pin(asset).notes

        latest = next(filter(has_it, self.all()), None)
        return latest and list(filter(has_it, latest.lineage()))[-1]

    def select(
        self, asset: str, run_id: str | None = None, date: dt.date | None = None, kind: str | None = "full"
    ) -> Run:
        """The run that a user means: by its ID or the start of it, else the latest that has `asset`.

        A run that was stopped by an error is the default only where there is no other.
        """
        if run_id is None:
            stopped = None
            for run in self.having(asset, date, kind):
                if run.has("dossier") or run.document(FAILURE) is None:
                    return run
                stopped = stopped or run
            if stopped:
                return stopped
            on_date, option = (f" for {date}", f" --date {date}") if date else ("", "")
            raise InputError(f"No run{on_date} has a {asset} yet. Make one with `stockpicker run{option}`.")
        named = (self.find(name) for name in self.blobs.names("runs") if name.startswith(run_id))
        matches = list(filter(None, named))
        found = matches[0] if len(matches) == 1 else None
        if found is None:
            problem = "matches several runs" if len(matches) > 1 else "is not a run of this home"
            raise InputError(f"{run_id!r} {problem}. `stockpicker runs` lists them.")
        if date not in (None, found.date):
            raise InputError(
                f"Run {found.id} is for {found.date}, not {date}. Give --run or --date, not both."
            )
        return found
