"""`show` and `runs`: read what earlier runs published."""

import typer

from stockpicker_assets.cli import options


def register(app: typer.Typer) -> None:
    app.command()(show)
    app.command()(runs)


def show(date: options.Date = None, run: options.RunId = None, json: options.Json = False) -> None:
    """Print a dossier."""
    from resources.home import Home
    from stockpicker_assets.cli.dossier import print_dossier

    print_dossier(Home.from_environment().runs.select("dossier", run, date), json)


def runs(date: options.Date = None, json: options.Json = False) -> None:
    """List this home's runs, newest first."""
    from resources.home import Home
    from schemas.runs import IST
    from stockpicker_assets.cli import output

    rows = [
        {
            "run_id": run.id,
            "kind": run.record.kind,
            "date": str(run.date),
            "source": run.record.request.source,
            "model": run.settings.models.model,
            "started": f"{run.record.started_at.astimezone(IST):%Y-%m-%d %H:%M} IST",
            "state": run.state(),
        }
        for run in Home.from_environment().runs.all()
        if date in (None, run.date)
    ]
    if json:
        output.print_json(rows)
    elif rows:
        cells = ([str(row["run_id"])[:8], *list(row.values())[1:]] for row in rows)
        output.show(output.table(("Run", "Kind", "Date", "Source", "Model", "Started", "State"), cells))
    else:
        output.show("No runs yet. Make one with `stockpicker run`.")
