"""Settings, from a file and from `--set`."""

import pytest

from resources.requests import RunOptions, build_request
from schemas.errors import InputError
from schemas.settings import Settings
from schemas.settings.overrides import described, with_overrides


def test_options_win_over_the_file_and_the_file_over_defaults(home, tmp_path):
    file = tmp_path / "mine.toml"
    file.write_text('[gate]\nroe_min = 15\npe_max = 40\natr_max = "off"\n')

    gate = build_request(home, RunOptions(config=str(file), assignments=["gate.pe_max=30"])).settings.gate

    assert (gate.roe_min, gate.pe_max, gate.atr_max, gate.roce_min) == (15, 30, None, 12)


def test_the_home_s_file_names_a_source_with_paths_from_its_own_folder(home):
    home.path.mkdir()
    (home.path / "settings.toml").write_text(
        'source = "files"\ndata_folder = "nse"\n[data]\nratio_life_days = 9\n'
    )

    request = build_request(home, RunOptions())
    other = build_request(home, RunOptions(source="sample"))

    assert (request.source, request.data) == ("files", str(home.path.resolve() / "nse"))
    assert request.settings.data.ratio_life_days == 9
    assert (other.source, other.data) == ("sample", None)


def test_a_data_folder_alone_means_the_files_source(home, tmp_path):
    assert build_request(home, RunOptions(data=str(tmp_path))).source == "files"


def test_every_setting_is_described_and_takes_back_the_value_that_is_listed_for_it():
    listed = list(described(Settings()))

    assert [name for name, _, meaning in listed if not meaning] == []
    assert with_overrides(Settings(), {name: value for name, value, _ in listed}) == Settings()


def test_lists_and_tables_can_be_set_on_the_command_line():
    changed = with_overrides(Settings(), {"research.lanes": "peers, risk", "research.held.M&M.NS": "10"})

    assert changed.research.lanes == ("peers", "risk")
    assert changed.research.held == {"M&M.NS": 10}


@pytest.mark.parametrize(
    ("overrides", "says"),
    [
        ({"roe_min": 1}, "Did you mean gate.roe_min"),
        ({"gate": 1}, "no setting 'gate'"),
        ({"gate": {"roe_min": True}}, "needs a value"),
        ({"rank.candidates": "0"}, "rank.candidates"),
        ({"research.lanes": "[peers"}, "not valid JSON"),
    ],
)
def test_a_wrong_setting_is_named(overrides, says):
    with pytest.raises(InputError, match=says):
        with_overrides(Settings(), overrides)
