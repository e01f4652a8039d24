"""`stockpicker dashboard`."""

from typing import Annotated

import typer


def register(app: typer.Typer) -> None:
    app.command()(dashboard)


def dashboard(
    port: Annotated[int, typer.Option(min=1, max=65535, help="The port on 127.0.0.1.")] = 8501,
) -> None:
    """Open the dashboard, to screen, run and read in a browser, until Ctrl-C."""
    from resources.home import Home
    from stockpicker_assets.dashboard.server import serve

    serve(Home.from_environment(), port)
