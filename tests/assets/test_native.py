"""What a data engineer does in Dagster, beside running our jobs."""

import datetime as dt
import re
from pathlib import Path

import dagster as dg
import pytest

from resources.stores.dossiers import load_dossier
from resources.stores.themes import finished_runs
from schemas.graph import assets_of
from schemas.orders import Order
from schemas.runs import RunRequest
from stockpicker_assets.assets.base.maker import Made
from stockpicker_assets.definitions import defs
from stockpicker_assets.launch.start import launch
from tests.support.launchpad import configured, failure_of, launch_job, materialize, succeeded
from tests.support.runs import DATE
from tests.support.sample import SMALL_UNIVERSE

PAGE = Path(__file__).parents[2] / "docs" / "dagster.md"


def test_the_page_s_own_assets_and_check_run_with_ours(home, small_folder):
    mine = {}
    exec(re.search(r"```python\n(.*?)```", PAGE.read_text(), re.S)[1], mine)

    result = succeeded(materialize(*_daily(), "cheap_picks", "buys", of=mine["defs"], data=small_folder))

    run = home.runs.find(result.run_id)
    companies = load_dossier(run).companies
    pe = run.table("indicator_rows").set_index("symbol")["pe"]
    cheapest = sorted((each.symbol for each in companies), key=pe.get)[:3]
    assert result.output_for_node("cheap_picks")["symbol"].tolist() == cheapest
    assert set(result.output_for_node("buys")) == {each.symbol for each in companies if each.call == "buy"}
    assert {check.check_name: check.passed for check in result.get_asset_check_evaluations()}["no_empty_days"]
    assert defs.load_asset_value("shortlist", partition_key=DATE).equals(run.table("shortlist"))

    routes = result.asset_materializations_for_node("dossier")[0].metadata["claims"].records
    assert {row.data["claim"] for row in routes} == {claim.id for each in companies for claim in each.claims}
    for row in routes:
        assert re.search(r"File (statements|candles)\.parquet", row.data["request"])
        assert all(Path(path).is_file() for name in ("raw", "model") for path in row.data[name].split("\n"))


def _daily():
    return [key.to_user_string() for key in defs.resolve_job_def("daily").asset_layer.executable_asset_keys]


@pytest.mark.full
def test_materializing_all_files_each_family_where_its_readers_look(home, command):
    result = succeeded(materialize(universe=SMALL_UNIVERSE, set=["backtest.start=2026-05-29"]))

    assert sorted(run.record.kind for run in home.runs.all()) == ["backtest", "full", "themes"]
    assert "ask_plan" not in {event.step_key for event in result.get_asset_materialization_events()}
    assert len(finished_runs(home.runs)) == 1
    assert "These come from the fictional sample corpus" in command("digest").out
    assert {run.state() for run in home.runs.all()} == {"done"}  # Or `prune` would take them for wrecks.


@pytest.mark.full
def test_themes_are_left_out_of_a_real_past_date_unless_they_are_asked_for_alone(home, small_folder):
    result = succeeded(materialize(*_daily(), *assets_of("themes"), data=small_folder))

    assert [run.record.kind for run in home.runs.all()] == ["full"]
    assert "theme_alerts" in {event.step_key for event in result.get_step_skipped_events()}
    assert "as it is today" in failure_of(materialize("theme_plan", data=small_folder))


@pytest.mark.full
def test_one_run_of_a_backfill_fills_each_date_of_its_range(home, small_folder):
    ends = {"dagster/asset_partition_range_start": "2026-06-17", "dagster/asset_partition_range_end": DATE}

    result = succeeded(materialize(*_daily(), tags=ends, data=small_folder))

    shown = {
        each.partition: each.metadata["run"].value
        for each in result.asset_materializations_for_node("dossier")
    }
    assert sorted(shown) == ["2026-06-17", "2026-06-18", DATE]
    assert all(str(load_dossier(home.runs.find(run)).price_date) == date for date, run in shown.items())
    alone = home.runs.find(succeeded(launch_job("daily", data=small_folder)).run_id)
    assert load_dossier(alone).body == load_dossier(home.runs.find(shown[DATE])).body


@pytest.mark.full
def test_the_backfill_job_starts_a_run_of_its_own_for_each_date(home, instance, small_folder):
    config = configured(data=small_folder) | {
        "ops": {"materialize_range": {"config": {"first": "2026-06-12", "last": DATE}}}
    }

    parent = succeeded(defs.resolve_job_def("backfill").execute_in_process(config, instance))

    started = instance.get_runs(dg.RunsFilter(tags={"stockpicker/backfill": parent.run_id}))
    assert [(run.job_name, run.is_success) for run in started] == [("daily", True)] * 2
    assert {home.runs.find(run.run_id).date for run in started} == {
        dt.date(2026, 6, 12),
        dt.date(2026, 6, 19),
    }


def test_a_run_that_is_cancelled_just_before_it_would_spend_opens_no_door(
    home, instance, small_folder, monkeypatch
):
    def cancel_once_planned(made):
        commit(made)
        if made.asset == "spend_plan":
            instance.report_run_canceling(instance.get_run_by_id(made.run.id))

    commit = Made.commit
    monkeypatch.setattr(Made, "commit", cancel_once_planned)

    with pytest.raises(KeyboardInterrupt):
        launch(home, Order(request=RunRequest(source="files", data=small_folder), date=dt.date(2026, 6, 19)))

    assert [run.status.name for run in instance.get_runs()] == ["CANCELED"]
    assert home.runs.all()[0].state() == "stopped at claims"
    assert "approval" not in {entry["kind"] for entry in home.ledger.entries()}


@pytest.mark.full
def test_research_leaves_the_date_s_partitions_as_they_were(home, instance, command, small_folder):
    command("run", "--data", small_folder, "--date", DATE)
    before = instance.get_latest_materialization_event(dg.AssetKey("dossier")).run_id

    command("research", "TCS")

    assert instance.get_latest_materialization_event(dg.AssetKey("dossier")).run_id == before
    assert instance.get_materialized_partitions(dg.AssetKey("research")) == {DATE}
    assert defs.load_asset_value("research", partition_key=DATE)["symbol"].tolist() == ["TCS"]
    assert len(defs.load_asset_value("dossier", partition_key=DATE)) > 1
