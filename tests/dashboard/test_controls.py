"""The main page without a browser, on the shared sample run."""

import socket

import pytest
from streamlit.testing.v1 import AppTest

from resources.home import Home
from schemas.settings.screen import GateSettings
from stockpicker_assets.dashboard.dossier.controls import SLIDERS
from stockpicker_assets.dashboard.server import SCRIPT
from tests.support.runs import copy_of, stockpicker
from tests.support.sample import LOSS_MAKER


def opened(**query):
    app = AppTest.from_file(str(SCRIPT), default_timeout=300)
    app.query_params.update(query)
    return app.run()


def text_of(app):
    assert not app.exception
    return " ".join(element.proto.body for element in app.get("html"))


def named(widgets, label):
    return next(widget for widget in widgets if widget.label == label)


@pytest.fixture
def shared(sample_home, monkeypatch):
    monkeypatch.setenv("STOCKPICKER_HOME", str(sample_home))


def test_every_limit_of_the_gate_has_a_slider():
    assert set(SLIDERS) == {name for name in GateSettings.model_fields if name.endswith(("_min", "_max"))}


def test_a_new_home_says_how_to_start_and_offers_nothing_to_approve():
    app = opened()

    assert "The sample market needs no key" in text_of(app)
    assert named(app.button, "Approve and run").disabled
    assert not named(app.button, "Compile spend plan").disabled


def test_the_controls_start_at_the_runs_settings_and_a_switch_moves_the_funnel(shared):
    app = opened()
    assert "follow the sliders" not in text_of(app)

    named(app.toggle, "ROE ≥").set_value(False).run()

    assert "follow the sliders" in text_of(app)
    assert "ROE at least" not in text_of(app)
    assert named(app.slider, "ROE ≥").disabled


def test_an_rsi_band_upside_down_is_named_and_cannot_be_compiled(shared):
    app = opened()

    named(app.slider, "RSI ≥").set_value(90.0).run()

    assert "upside down" in text_of(app)
    assert named(app.button, "Compile spend plan").disabled


def test_a_company_that_failed_the_gate_can_be_looked_up(shared):
    assert "It failed the gate" in text_of(opened(company=LOSS_MAKER))


def test_an_address_that_names_no_run_says_so_and_still_lists_the_others(shared):
    app = opened(run="../nothing")

    assert "is not a run of this home" in text_of(app)
    assert len(named(app.selectbox, "Past runs").options) == 1


def test_an_edited_dossier_is_refused_and_the_controls_still_work(sample_home, tmp_path):
    run = Home(copy_of(sample_home, tmp_path)).runs.select("dossier")
    run.put_document("dossier.json", run.document("dossier.json").replace(b'"call":"buy"', b'"call":"avoid"'))

    app = opened()

    assert "was edited" in text_of(app)
    assert not named(app.button, "Compile spend plan").disabled


def test_a_port_in_use_is_one_clear_error():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = stockpicker("dashboard", "--port", taken.getsockname()[1], status=2)

    assert "--port" in done.stderr
