"""From a user's options and settings file to the request that a run records."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from resources.cluster.switch import SWITCH
from resources.home import SETTINGS_FILE, Home
from schemas.errors import InputError
from schemas.runs import RunRequest
from schemas.settings import Settings
from schemas.settings.overrides import parse_assignment, with_overrides


@dataclass(frozen=True)
class RunOptions:
    """What the command line, the dashboard and Dagster's launchpad all take. None means not given."""

    source: str | None = None
    data: str | None = None
    universe: str | None = None
    config: str | None = None
    assignments: Sequence[str] | None = None
    model: str | None = None
    ceiling: float | None = None

    @property
    def given(self) -> bool:
        return any(value not in (None, [], ()) for value in vars(self).values())


def build_request(home: Home, options: RunOptions) -> RunRequest:
    """Defaults, then the settings file (`--config`, else the home's), then the other options."""
    file = Path(options.config).expanduser() if options.config else home.path / SETTINGS_FILE
    stored = _read(file) if options.config or file.exists() else {}
    source, data, universe = (_text(stored, key, file) for key in ("source", "data", "universe"))
    if options.source not in (None, source) and source is not None:
        data = universe = None  # The file's folder and list belong to the file's source.
    here = Path.cwd()
    data = resolve_path(options.data, here) or resolve_path(data, file.parent)
    return RunRequest(
        source=(options.source or source or ("files" if data else "sample")).strip().lower(),
        data=data,
        universe=resolve_universe(options.universe, here) or resolve_universe(universe, file.parent),
        settings=apply_options(with_overrides(Settings(), stored), options),
    )


def apply_options(settings: Settings, options: RunOptions) -> Settings:
    """`--set`, `--model` and `--ceiling` on top of `settings`."""
    overrides: dict[str, Any] = dict(map(parse_assignment, options.assignments or ()))
    if options.model is not None:
        overrides["models.model"] = options.model
    if options.ceiling is not None:
        overrides["budget.ceiling_usd"] = options.ceiling
    return with_overrides(settings, overrides)


def settings_from_file(settings: Settings, file: Path) -> Settings:
    """`settings` with what a settings file changes."""
    stored = {key: value for key, value in _read(file).items() if key not in ("source", "data", "universe")}
    return with_overrides(settings, stored)


def _read(file: Path) -> dict[str, Any]:
    from resources.tabular.documents import read_settings

    return {key: value for key, value in read_settings(file).items() if key != SWITCH}


def _text(stored: dict[str, Any], key: str, file: Path) -> str | None:
    """Take one of the file's top-level keys out. `data` also names a section, which stays."""
    if isinstance(stored.get(key), dict | None):
        return stored.pop("data_folder", None) if key == "data" else None
    value = stored.pop(key)
    if not isinstance(value, str):
        raise InputError(f"{key} in {file} must be text in quotes.")
    return value


def resolve_path(text: str | None, base: Path) -> str | None:
    return str((base / Path(text).expanduser()).resolve()) if text else None


def resolve_universe(text: str | None, base: Path) -> str | None:
    if not text:
        return None
    if text.strip().lower() == "all":
        return "all"
    looks_like_a_file = "/" in text or text.lower().endswith((".csv", ".xlsx", ".parquet", ".txt", ".tsv"))
    if looks_like_a_file or (len(text) < 250 and (base / text).is_file()):
        return resolve_path(text, base)
    return text
