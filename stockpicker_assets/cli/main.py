"""The `stockpicker` command: finds the commands, and turns errors into one message and an exit status."""

import gc
import importlib
import io
import os
import pkgutil
import sys
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from resources.tuning import tune_memory
from schemas.errors import StockpickerError, storage_error
from stockpicker_assets.cli import commands

GROUPS = {
    "Start here": "run dashboard import doctor",
    "Read a result": "show why report diff watch runs",
    "Look further": "screen ask research themes",
    "Your portfolio": "review paper",
    "Test an idea": "backtest backfill track-record",
    "Run it every week": "weekly digest plan cost settings",
    "Audit": "trace verify replay check sql export",
    "Operate": "dagster worker bundle unbundle prune",
}


class _Grouped(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        column = max(map(len, self.commands))
        for title, names in GROUPS.items():
            with formatter.section(title):
                formatter.write_dl(
                    (name.ljust(column), self.commands[name].get_short_help_str(200))
                    for name in names.split()
                )


def build_app() -> typer.Typer:
    app = typer.Typer(
        name="stockpicker",
        cls=_Grouped,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,  # They would print local variables, which may hold a secret.
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    )
    app.callback()(_root)
    for module in pkgutil.iter_modules(commands.__path__):
        importlib.import_module(f"{commands.__name__}.{module.name}").register(app)
    return app


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"stockpicker {version('stockpicker')}")
        raise typer.Exit


def _root(
    context: typer.Context,
    _: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Turn a stock exchange into a short buy / watch / avoid dossier that can be audited.

    Start with `stockpicker run`, which needs no keys. Results are kept in STOCKPICKER_HOME (~/.stockpicker).
    """
    from stockpicker_assets.cli.progress import showing_progress

    context.with_resource(showing_progress())


def main() -> None:
    tune_memory()
    for unused in ("hypothesis", "geopandas"):  # pandera would spend a quarter of a second looking for them.
        sys.modules.setdefault(unused, None)  # type: ignore[arg-type]
    try:
        run_command()
    finally:
        gc.freeze()


def run_command() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # A terminal that has no ₹ still gets its report.
    try:
        build_app()()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (StockpickerError, OSError, MemoryError) as raised:
        from stockpicker_assets.cli.output import printable

        error = raised if isinstance(raised, StockpickerError) else storage_error(raised)
        print(f"Error: {printable(str(error))}", file=sys.stderr)
        sys.exit(error.exit_status)
