"""`settings`: every setting, with the value that a run would use."""

import typer

from stockpicker_assets.cli import options


def register(app: typer.Typer) -> None:
    app.command()(settings)


def settings(
    config: options.Config = None, assignments: options.Set = None, json: options.Json = False
) -> None:
    """List every setting with its value and meaning."""
    from resources.home import Home
    from resources.requests import RunOptions, build_request
    from schemas.settings.overrides import described
    from stockpicker_assets.cli import output

    chosen = build_request(
        Home.from_environment(), RunOptions(config=config, assignments=assignments)
    ).settings
    if json:
        output.print_json(chosen)
    else:
        output.show(output.table(("Setting", "Value", "Meaning"), described(chosen)))
