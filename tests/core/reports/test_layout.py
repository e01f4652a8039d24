import io

import pandas as pd
import pytest
from rich.console import Console

from stockpicker_assets.core.reports import Grid, Report
from stockpicker_assets.core.reports.charts import bar_chart, line_chart
from stockpicker_assets.core.reports.formats import render
from stockpicker_assets.core.reports.terminal import to_terminal
from stockpicker_assets.core.reports.text import crore, price, signed


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        (price(1309.224), "₹1,309.22"),
        (price(123456.5), "₹1,23,456.50"),
        (price(195.5, "USD"), "$195.50"),
        (price(float("nan")), "missing"),
        (crore(12345678), "₹1,23,45,678 crore"),
        (crore(-4.26), "-₹4.3 crore"),
        (signed(-0.001), "0.00"),
    ],
)
def test_amounts_are_written_as_in_india(written, expected):
    assert written == expected


@pytest.mark.parametrize(("width", "kept"), [(80, True), (30, False)])
def test_a_narrow_terminal_drops_a_minor_column_before_it_folds_a_row(width, kept):
    grid = Grid(("Symbol", "Company", "Score"), [("M&M", "Mahindra & Mahindra Limited", "+1.44")], minor=(1,))
    out = io.StringIO()

    Console(file=out, width=width).print(to_terminal(Report("Picks", blocks=[grid])))

    row = out.getvalue().splitlines()[-1]
    assert row.startswith("M&M") and "+1.44" in row
    assert ("Mahindra" in row) == kept


def test_the_same_report_gives_the_same_html():
    frame = pd.DataFrame(
        {"$calls$": [1, 2.5], "index": [1, 1.2]}, pd.to_datetime(["2025-01-01", "2026-01-01"])
    )
    charts = [
        line_chart("Growth", frame, log=True),
        bar_chart("Themes", pd.Series({"value": -1, "risk": None})),
    ]

    first, second = (render(Report("Backtest", blocks=charts), "html") for _ in range(2))

    assert first == second
    assert first.count(b"<img") == 3  # A wide chart is drawn again for a phone.
