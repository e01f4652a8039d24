import html

import pytest

from schemas.orders import Order
from schemas.settings.overrides import with_overrides
from stockpicker_assets.core.backtest.pages import verdict
from stockpicker_assets.launch.backtest import on_stored_rows
from stockpicker_assets.queries.backtests import load_backtest
from tests.support.market_data import real_data

COMPANIES = "TCS,INFY,M&M,VEDL,SBIN,LUPIN,POLYCAB,ITC,TITAN,BAJFINANCE,MARUTI,NTPC,CIPLA,COALINDIA,BSE"


@pytest.mark.full
def test_a_further_screen_reads_the_stored_rows_until_the_data_or_their_settings_change(
    command, home, tmp_path
):
    universe = tmp_path / "universe.csv"
    universe.write_text("symbol\n" + COMPANIES.replace(",", "\n"))
    market = (
        "--data",
        real_data("nse"),
        "--universe",
        universe,
        "--from",
        "2026-01-01",
        "--to",
        "2026-06-19",
    )

    def backtest(screen, *more):
        result = command("backtest", *market, "--every", "month", "--screen", screen, "--json", *more).json
        return result, home.runs.find(result["run_id"])

    def reused(changes):
        request = run.record.request.model_copy(update={"settings": with_overrides(run.settings, changes)})
        return on_stored_rows(home, Order(request=request, date=run.date, kind="backtest"), None) is not None

    report = tmp_path / "report.html"
    first, run = backtest("momentum", "--out", report)
    further, further_run = backtest("Return on equity > 15")
    again, _ = backtest("momentum")

    assert (first["strategy"], further_run.record.resumed_from) == ("portfolio", run.id)
    assert [each["screen"]["tries"] for each in (first, further, again)] == [1, 2, 2]
    assert again["strategies"] == first["strategies"] != further["strategies"]
    assert again["screen"]["widened_pp"]["high"] > first["screen"]["widened_pp"]["high"]
    assert further["screen"]["query"] == "Return on equity > 15"
    assert further["screen"]["approximate"] == ["Return on equity"]
    assert "widened for the 2 screens" in verdict(load_backtest(further_run))
    assert first["screen"]["formula"] in html.unescape(report.read_text())
    command("verify")
    assert reused({"portfolio.keep_rank": 30})
    assert not reused({"rank.value": 0.9})
    universe.touch()
    assert not reused({})


@pytest.mark.full
def test_the_stored_rows_are_the_same_for_any_number_of_workers(command, home):
    """The weeks are too many for one span, so the parent and a child each take a part."""
    market = (
        "--data",
        real_data("nse"),
        "--universe",
        COMPANIES,
        "--from",
        "2025-09-01",
        "--to",
        "2026-06-19",
    )

    def stored(workers):
        options = ("--screen", "momentum", "--fresh", "--json", "--set", f"backtest.workers={workers}")
        run = home.runs.find(command("backtest", *market, *options).json["run_id"])
        assert run.record.resumed_from is None
        return [run.pin(name).table for name in ("backtest_rows", "backtest_lines")]

    assert stored(2) == stored(1)
