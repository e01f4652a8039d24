"""A result is what its settings say, whichever assets were selected."""

import shutil

import pytest
from hypothesis import Phase, example, given, settings
from hypothesis import strategies as st

from resources.home import Home
from resources.stores.dossiers import load_dossier
from schemas.graph import assets_of
from stockpicker_assets.audit.replay import replay
from stockpicker_assets.audit.verify import verify
from tests.support.launchpad import failure_of, launch_job, materialize, succeeded

CHANGES = [
    "gate.roe_min=35",
    "rank.candidates=2",
    "scoring.buy_score=3",
    "research.lanes=risk",
    "research.index=NIFTY 500",
    "data.ratio_life_days=1",
    "budget.ceiling_usd=1",
]


@pytest.fixture(scope="module")
def full_run(tmp_path_factory, small_folder):
    """A home with one full run under these settings, made once."""
    homes = {}

    def made(*changes):
        if changes not in homes:
            homes[changes] = Home(tmp_path_factory.mktemp("full"))
            with pytest.MonkeyPatch.context() as patch:
                patch.setenv("STOCKPICKER_HOME", str(homes[changes].path))
                succeeded(launch_job("daily", data=small_folder, set=list(changes)))
        return homes[changes]

    return made


@pytest.fixture
def after_a_full_run(home, full_run):
    shutil.copytree(full_run().path, home.path)
    return home


@pytest.mark.full
@settings(max_examples=12, phases=[Phase.explicit, Phase.generate])  # Shrinking would take minutes.
@given(st.sets(st.sampled_from(assets_of("full")), min_size=1, max_size=5), st.sampled_from(CHANGES))
@example({"instrument_master"}, "gate.roe_min=35")
@example({"candles", "dossier"}, "gate.roe_min=35")
def test_any_partial_run_is_refused_or_equals_a_full_run(home, full_run, assets, change):
    shutil.rmtree(home.path, ignore_errors=True)
    shutil.copytree(full_run().path, home.path)

    result = materialize(*assets, set=[change])

    run, whole = home.runs.find(result.run_id), full_run(change).runs.all()[0]
    if result.success:
        assert assets <= set(run.assets())
    else:
        assert change.startswith("data.")
        assert "may collect again" in failure_of(result)
        assert not run.has("dossier")
    assert {name: run.pin(name) for name in run.assets()} == {name: whole.pin(name) for name in run.assets()}


def test_a_dossier_alone_under_a_new_rule_makes_the_stale_steps_again(after_a_full_run, full_run):
    home = after_a_full_run
    first = home.runs.all()[0]

    result = succeeded(materialize("dossier", set=["gate.roe_min=35"]))

    run = home.runs.find(result.run_id)
    roe = run.table("indicator_rows").set_index("symbol")["roe_pct"]
    assert 0 < len(load_dossier(run).companies) < len(load_dossier(first).companies)
    assert all(roe[company.symbol] >= 35 for company in load_dossier(run).companies)
    assert run.assets() == first.assets()
    told = {event.asset_key.to_user_string() for event in result.get_asset_materialization_events()}
    assert {"shortlist", "claims", "dossier"} <= told
    assert "candles" not in told
    assert replay(home, run).identical
    assert verify(home).problems == ()

    run.put_pin("shortlist", first.pin("shortlist"))

    assert any("gate.roe_min 12, not 35" in problem.text for problem in verify(home).problems)


def test_another_source_is_refused_by_name_and_lends_nothing_to_the_next_run(after_a_full_run):
    assert "source files, not sample" in failure_of(materialize("shortlist", source="sample"))

    result = succeeded(materialize("shortlist"))

    assert after_a_full_run.runs.find(result.run_id).record.request.source == "files"


def test_what_the_collect_job_froze_can_be_built_on(home, small_folder):
    collected = home.runs.find(succeeded(launch_job("collect", data=small_folder)).run_id)

    run = home.runs.find(succeeded(materialize("shortlist")).run_id)

    assert (run.record.kind, run.pin("snapshot")) == ("full", collected.pin("snapshot"))
    assert (collected.state(), run.state()) == ("collected", "partial")
