import json

import pandas as pd
import pytest

from schemas.columns import COLUMNS
from schemas.runs import IST
from schemas.settings.overrides import with_overrides
from schemas.tables.market import FROZEN
from stockpicker_assets.core.indicators.health import Health
from tests.support.frozen import DEFAULTS, freeze, real_snapshot, real_tables
from tests.support.tables import candles, frozen, ratios

DATED_BY = {
    "candles": ["date"],
    "corporate_actions": ["ex_date"],
    "fundamentals": ["period_end", "published_at"],
    "news": ["published_at", "first_seen_at"],
    "symbol_changes": ["date"],
    "universe_history": ["known_on"],
    "indices": ["date"],
    "macro": ["date"],
}


def assert_same_figures(one, other):
    pd.testing.assert_frame_equal(
        one.table("indicator_rows"), other.table("indicator_rows"), check_exact=True
    )
    cited = [snapshot.table("evidence_index").drop(columns="sources") for snapshot in (one, other)]
    pd.testing.assert_frame_equal(*cited)


def test_deleting_all_later_data_changes_no_row_and_no_evidence():
    cut = dict(real_tables())
    for name, columns in DATED_BY.items():
        for column in columns:
            zone = IST if column.endswith("_at") else None
            cut[name] = cut[name][~(cut[name][column] > pd.Timestamp("2026-06-19 15:30", tz=zone))]
        assert len(cut[name]) < len(real_tables()[name]), name

    assert_same_figures(freeze(cut, "2026-06-19"), real_snapshot())


@pytest.mark.full
def test_shuffling_every_table_changes_no_row_and_no_evidence():
    shuffled = {name: table.sample(frac=1, random_state=7) for name, table in real_tables().items()}
    for table in shuffled.values():
        if "raw_row" in table:
            table["raw_row"] = range(len(table))

    assert_same_figures(freeze(shuffled, "2026-06-19"), real_snapshot())


@pytest.mark.parametrize(
    "make", [real_snapshot, frozen, lambda: frozen(candles=[])], ids=["real", "bare", "empty"]
)
def test_every_table_fits_its_schema_and_every_null_has_a_reason(make):
    snapshot = make()

    for table in FROZEN:
        table.schema.validate(snapshot.table(table.name))
    rows = snapshot.table("indicator_rows")
    for absent, missing in zip(rows[list(COLUMNS)].isna().to_dict("records"), rows["missing"], strict=True):
        assert {name for name, null in absent.items() if null} == set(json.loads(missing))


def shortfall(settings=DEFAULTS, **rows):
    universe = [{"symbol": symbol} for symbol in ("ACME", "B", "C")]
    table = frozen(universe=universe, **rows).table("indicator_rows")
    return Health.of(table, settings).shortfall(settings)


def test_fundamentals_empty_for_most_is_a_coverage_failure_that_says_how_to_screen_on_prices():
    error = shortfall(fundamentals=ratios(pe=10))

    assert "1 of 3 companies" in str(error)
    assert "gate.fundamental_rules=false" in str(error)
    assert shortfall(with_overrides(DEFAULTS, {"gate.fundamental_rules": False})) is None
    assert shortfall(fundamentals=[*ratios(pe=10), *ratios(symbol="B", roe_pct=10)]) is None


def test_a_date_past_the_end_of_the_data_is_a_coverage_failure_that_names_the_last_candle():
    stale = [row for symbol in ("ACME", "B", "C") for row in candles([100], symbol, end="2026-05-29")]

    assert "The latest candle is of 2026-05-29" in str(shortfall(candles=stale))
