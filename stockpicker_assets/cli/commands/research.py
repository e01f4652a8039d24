"""`stockpicker research`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from stockpicker_assets.cli import desk, options

Symbol = Annotated[
    str, typer.Argument(metavar="SYMBOL", help="Such as TCS or 'M&M'; with Yahoo, AAPL or TCS.NS.")
]
Peers = Annotated[
    str, typer.Option("--peers", metavar="SYM,SYM", help="The comparables, in place of those chosen.")
]
Holdings = Annotated[
    Path | None,
    typer.Option("--holdings", metavar="FILE", help="Count these holdings against the plan's caps."),
]
Stored = Annotated[
    str | None, typer.Option("--run", metavar="ID", help="Show what this run found. Runs nothing.")
]


def register(app: typer.Typer) -> None:
    app.command()(research)


def research(
    symbol: Symbol,
    peers: Peers = "",
    holdings: Holdings = None,
    source: options.Source = None,
    data: options.Data = None,
    universe: options.Universe = None,
    date: desk.MarketDate = None,
    fresh: desk.Fresh = False,
    config: options.Config = None,
    assignments: options.Set = None,
    model: options.Model = None,
    ceiling: options.Ceiling = None,
    approve: options.Approve = None,
    run_id: Stored = None,
    kind: desk.Format = None,
    out: desk.Out = None,
    json: options.Json = False,
) -> None:
    """Buy, hold or sell for one company, with a target price and a trade plan.

    With no source it uses the latest snapshot that holds the company, and asks the market nothing.
    """
    outputs = desk.Outputs.of(json, kind, out)

    from resources.home import Home
    from resources.requests import RunOptions
    from stockpicker_assets.cli import output
    from stockpicker_assets.cli.approval import confirm_plan, print_spending
    from stockpicker_assets.core.desk.pages.research import research_report, research_summary
    from stockpicker_assets.services.desk import research as service
    from stockpicker_assets.services.desk.stored import study_of
    from stockpicker_assets.services.desk.study import Asking

    home = Home.from_environment()
    if run_id:
        study = study_of(home.runs.select("desk", run_id, date), symbol.strip().upper())
    else:
        given = RunOptions(source, data, universe, config, assignments, model, ceiling)
        asking = Asking(given, date, fresh, approve, confirm_plan, output.warn)
        run = service.research(home, asking, symbol, peers.replace(",", " ").split(), holdings)
        study = study_of(run, run.record.request.focus[0])
        print_spending(home, run)
    outputs.write(study.as_json(), lambda: research_summary(study), lambda: research_report(study))
    if not (json or kind or out):
        name, found_by = shlex.quote(study.opinion.symbol), study.dossier.run_id[:8]
        output.warn(f"\nThe full report: stockpicker research {name} --run {found_by} --out report.html")
        if study.opinion.plan:
            output.warn(f"To follow the plan on paper: stockpicker paper add {name}")
