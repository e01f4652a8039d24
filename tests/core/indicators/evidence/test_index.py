import json
import re

import numpy as np
import pandas as pd

from stockpicker_assets.core.indicators.evidence.index import evidence_index
from stockpicker_assets.core.indicators.evidence.records import sources_by
from stockpicker_assets.core.market.known import Market
from tests.support.claims import EVIDENCE_LANES
from tests.support.frozen import real_snapshot
from tests.support.market_data import real_data
from tests.support.tables import candles, frozen, headline, period, ratios


def records(snapshot, symbol="ACME"):
    own = snapshot.table("evidence_index").query("symbol == @symbol")
    return {row.kind: (json.loads(row.values), json.loads(row.sources)) for row in own.itertuples()}


def test_every_real_record_has_a_unique_id_a_known_kind_and_a_source():
    index = real_snapshot().table("evidence_index")

    assert all(re.fullmatch("ev:[0-9a-f]{16}", name) for name in index["evidence_id"])
    assert index["evidence_id"].is_unique
    assert set(index["kind"]) <= set(EVIDENCE_LANES)
    assert index["symbol"].nunique() == 500
    assert not (index["sources"] == "[]").any()


def test_a_price_history_names_the_rows_of_the_file_that_hold_its_closes():
    values, (source,) = records(real_snapshot(), "M&M")["price_history"]

    ((first, last),) = source["rows"]
    raw = pd.read_parquet(real_data("nse/candles/nifty500.parquet"), columns=["symbol", "close"])[
        first - 1 : last
    ]
    assert set(raw["symbol"]) == {"M&M"}
    assert values["closes"] == raw["close"].tolist()
    assert (len(values["volumes"]), values["dates"][-1]) == (30, "2026-06-19")


def test_records_hold_their_figures_and_name_every_table_that_fed_them():
    figures = [
        *period("2025-03-31", revenue=8),
        *period("2026-03-31", revenue=10, eps=5),
        *ratios(roe_pct=15),
    ]
    story = headline("Acme Motors wins", "2026-06-18T00:30+05:30") | {"summary": "x" * 900}

    found = records(frozen(candles=candles([99, 100]), fundamentals=figures, news=[story]))

    values, sources = found["key_ratios"]
    assert values == {"pe": 20, "roe_pct": 15}
    assert {"raw_id": "candles", "raw_path": "", "rows": [[3, 3]]} in sources
    assert {source["raw_id"] for source in sources} == {"fundamentals", "candles", "universe"}
    assert found["income_statement_yearly"][0] == {
        "unit": "inr_crore",
        "basis": "consolidated",
        "periods": [
            {"period_end": "2026-03-31", "revenue": 10, "eps": 5},
            {"period_end": "2025-03-31", "revenue": 8},
        ],
    }
    assert found["news_article"][0] == {
        "publisher": "",
        "date": "2026-06-18",
        "title": "Acme Motors wins",
        "summary": "x" * 600,
    }


def test_an_id_changes_with_the_date_and_with_a_value():
    def history_id(date, close):
        index = frozen(date, candles=candles([close])).table("evidence_index")
        return index.query("kind == 'price_history'")["evidence_id"].item()

    assert (
        len({history_id("2026-06-19", 100), history_id("2026-06-20", 100), history_id("2026-06-19", 101)})
        == 3
    )


def test_the_records_of_a_few_companies_are_the_same_as_in_the_whole_index():
    snapshot, symbols = real_snapshot(), ["HDFCBANK", "TCS"]
    tables = map(snapshot.table, ("instrument_master", "candles", "fundamentals", "news"))
    market = Market(snapshot.manifest.date, *tables, announcements=snapshot.table("announcements"))

    few = evidence_index(market, snapshot.table("indicator_rows"), symbols, traced=False)

    whole = snapshot.table("evidence_index").query("symbol in @symbols")
    assert few["evidence_id"].tolist() == whole["evidence_id"].tolist()


def test_raw_rows_are_written_as_runs():
    table = pd.DataFrame({"raw_id": list("aaabaa"), "raw_path": "", "raw_row": [7, 5, 6, 8, 9, 1]})

    found = sources_by(table, np.array([0, 0, 0, 0, 0, -1]))

    assert {at: [each | {"rows": each["rows"].tolist()} for each in own] for at, own in found.items()} == {
        0: [
            {"raw_id": "a", "raw_path": "", "rows": [[5, 7], [9, 9]]},
            {"raw_id": "b", "raw_path": "", "rows": [[8, 8]]},
        ]
    }
