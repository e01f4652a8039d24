"""The graph as Dagster's UI sees it and launches it."""

from pathlib import Path

import dagster as dg
import pandas as pd
import pytest
import yaml

from resources.dagster_instance import INSTANCE_SETTINGS
from resources.stores.dossiers import load_dossier
from schemas.graph import GRAPH, Node
from schemas.settings import Settings
from schemas.settings.parts import only
from schemas.tables.table import Field, Table
from stockpicker_assets.assets.base.maker import RECIPES
from stockpicker_assets.assets.base.table_asset import Step, table_asset
from stockpicker_assets.definitions import defs
from tests.support.launchpad import failure_of, launch_job, materialize
from tests.support.model_server import ModelServer
from tests.support.runs import DATE
from tests.support.sample import SMALL_UNIVERSE

ROOT = Path(__file__).parents[2]
PHASES = {
    "collect": ["instrument_master", "candles", "fundamentals", "news", "announcements"],
    "freeze": ["indicator_rows", "evidence_index", "snapshot"],
    "screen": ["red_flags", "shortlist", "spend_plan"],
    "argue": ["claims"],
    "check": ["validated_claims"],
    "attack": ["audited_claims"],
    "publish": ["dossier", "thesis_watch"],
}
SPECS = {spec.key.to_user_string(): spec for spec in defs.resolve_all_asset_specs()}


@pytest.mark.parametrize(("phase", "names"), PHASES.items())
def test_each_asset_is_grouped_under_its_phase(phase, names):
    assert {SPECS[name].group_name for name in names} == {phase}


def test_every_asset_has_india_s_dates_a_description_and_a_column_schema():
    for name, spec in SPECS.items():
        assert spec.partitions_def.timezone == "Asia/Kolkata", name
        assert spec.description, name
        assert all(column.description for column in spec.metadata["dagster/column_schema"].columns), name


def test_column_lineage_names_only_columns_that_exist():
    def columns(name):
        return {column.name for column in SPECS[name].metadata["dagster/column_schema"].columns}

    traced = {name: spec.metadata.get("dagster/column_lineage") for name, spec in SPECS.items()}
    assert all(traced[name] for name in ("indicator_rows", "shortlist", "validated_claims", "dossier"))
    for name, found in traced.items():
        for column, sources in found.deps_by_column.items() if found else ():
            assert column in columns(name)
            assert all(each.column_name in columns(each.asset_key.to_user_string()) for each in sources), (
                name,
                column,
            )


@pytest.mark.parametrize(("phase", "names"), PHASES.items())
def test_only_collect_reaches_the_market_and_only_argue_and_attack_a_model(phase, names):
    live = {"collect": {"collector"}, "argue": {"analyst"}, "attack": {"analyst"}}.get(phase, set())

    for name in names:
        assert defs.resolve_assets_def(name).required_resource_keys & {"collector", "analyst"} == live


def test_every_asset_of_the_graph_is_defined_with_its_code_version_and_takes_only_declared_tables():
    for name, node in GRAPH.items():
        assert SPECS[name].code_version == str(node.version)
        assert set(RECIPES[name].tables) <= set(node.reads), name
        assert all(list(GRAPH).index(read) < list(GRAPH).index(name) for read in node.reads), name


def test_a_step_cannot_read_a_setting_that_it_did_not_declare():
    seen = only(Settings(), ("gate", "research.index"))

    assert (seen.gate, seen.research.index) == (Settings().gate, Settings().research.index)
    with pytest.raises(AttributeError):
        _ = seen.research.lanes
    with pytest.raises(AttributeError):
        _ = seen.rank.candidates


def test_today_in_india_is_a_partition():
    today = pd.Timestamp.now("Asia/Kolkata").strftime("%Y-%m-%d")

    assert SPECS["dossier"].partitions_def.get_last_partition_key() == today


def test_the_checkout_and_the_home_configure_dagster_alike_with_telemetry_off():
    settings = yaml.safe_load((ROOT / "dagster.yaml").read_text())

    assert settings == yaml.safe_load(INSTANCE_SETTINGS)
    assert settings["telemetry"] == {"enabled": False}


def test_a_table_that_breaks_its_schema_is_never_stored(home, monkeypatch):
    monkeypatch.setitem(GRAPH, "prices", Node("prices", "collect"))
    monkeypatch.setitem(RECIPES, "prices", None)
    table = Table("prices", "Prices.", (Field("close", "float", "The close.", low=0),))

    @table_asset(table)
    def prices(step: Step):
        return table.frame([{"close": -1.0}])

    result = dg.materialize([prices], partition_key=DATE, resources=defs.resources, raise_on_error=False)

    assert "does not fit its schema" in failure_of(result)
    assert home.runs.all()[0].assets() == []
    assert home.blobs.names("tables") == []


def test_approving_before_anything_is_planned_says_what_to_materialize_first():
    assert "Materialize those first" in failure_of(launch_job("approve_and_run"))


def test_a_plan_is_made_in_one_job_and_approved_by_its_hash_in_another(home, monkeypatch):
    with ModelServer(home=home) as server:
        for name, value in server.environment.items():
            monkeypatch.setenv(name, value)
        planning = launch_job(
            "collect_and_plan", universe=SMALL_UNIVERSE, model="anthropic", set=["rank.candidates=2"]
        )
        plan_hash = planning.asset_materializations_for_node("spend_plan")[0].metadata["hash"].value

        assert "needs approval" in failure_of(launch_job("approve_and_run"))
        assert "No spend plan" in failure_of(launch_job("approve_and_run", approve="0" * 64))
        changed = launch_job("approve_and_run", approve=plan_hash, set=["scoring.buy_score=2"])
        assert "Nothing was sent" in failure_of(changed)
        assert "may cost up to" in failure_of(materialize("dossier", standing=True))
        assert server.requests == []

        approved = launch_job("approve_and_run", approve=plan_hash, ceiling=3)

    planned, finished = home.runs.find(planning.run_id), home.runs.find(approved.run_id)
    assert (planned.state(), finished.state()) == ("planned", "done")
    assert load_dossier(finished).hashes.spend_plan == plan_hash
    assert all(finished.pin(asset) == planned.pin(asset) for asset in planned.assets())
    shown = approved.asset_materializations_for_node("dossier")[0].metadata
    assert shown["dagster/row_count"].value == 2
    assert shown["cost_usd"].value > 0
    assert "not investment advice" in shown["dossier"].value
    assert all(check.passed for check in planning.get_asset_check_evaluations())
