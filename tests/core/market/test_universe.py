import datetime as dt

import pandas as pd
import pytest

from schemas.errors import InputError
from stockpicker_assets.core.market.renames import current_tickers, under_both_tickers, under_current_tickers
from stockpicker_assets.core.market.universe import Membership
from tests.support.frozen import freeze, real_tables
from tests.support.tables import candles, frozen, notes_of, period, ratios, row_of, tables


def listed(*symbols):
    return [{"symbol": symbol} for symbol in symbols]


def change(date, old, new):
    return {"date": pd.Timestamp(date), "old": old, "new": new}


def master(source, date, past=True):
    members = Membership(source["universe"], source["symbol_changes"], source["universe_history"])
    return members.known_at(dt.date.fromisoformat(date), past=past)


def codes(noted):
    return {note.code for note in noted.notes}


def test_odd_symbols_stay_intact_and_a_placeholder_is_left_out_and_listed():
    snapshot = frozen(universe=listed("M&M", "J&KBANK", "DUMMYVEDL1", "BAJAJ-AUTO", "360ONE"))

    assert snapshot.table("indicator_rows")["symbol"].tolist() == ["360ONE", "BAJAJ-AUTO", "J&KBANK", "M&M"]
    assert "DUMMYVEDL1" in notes_of(snapshot, "placeholder")[0]


def test_a_universe_of_placeholders_alone_is_refused():
    with pytest.raises(InputError, match="no company"):
        frozen(universe=listed("DUMMYA"))


def test_a_list_that_says_zomato_means_eternal_once():
    snapshot = frozen(
        universe=listed("ZOMATO", "ETERNAL"),
        candles=candles([250], "ETERNAL"),
        symbol_changes=[change("2025-04-09", "ZOMATO", "ETERNAL")],
    )

    assert snapshot.table("instrument_master")[["symbol", "former_symbols"]].to_numpy().tolist() == [
        ["ETERNAL", "ZOMATO"]
    ]
    assert notes_of(snapshot, "renamed") == ["ZOMATO is now ETERNAL."]


def test_files_that_still_use_the_old_ticker_are_found_under_it():
    source = tables(universe=listed("ZOMATO"), symbol_changes=[change("2025-04-09", "ZOMATO", "ETERNAL")])
    companies = master(source, "2026-06-19").table

    assert under_both_tickers(companies)["symbol"].tolist() == ["ETERNAL", "ZOMATO"]
    assert set(under_current_tickers(source["candles"], companies)["symbol"]) == {"ETERNAL"}


def test_renames_are_followed_through_a_chain_but_not_for_a_ticker_that_was_given_out_again():
    changes = [
        change("2021", "B", "C"),
        change("2020", "A", "B"),
        change("2022", "X", "Y"),
        change("2023", "Z", "X"),
    ]

    assert current_tickers(tables(symbol_changes=changes)["symbol_changes"]) == {"A": "C", "B": "C", "Z": "X"}


def test_kinds_inferred_from_names_and_accounts_match_the_given_ones_for_97_percent():
    real = real_tables()
    unknown = real["universe"].assign(kind=None)

    inferred = freeze(real | {"universe": unknown}, "2026-06-19", evidence=False).table("indicator_rows")

    given = real["universe"].set_index("symbol")["kind"]
    inferred = inferred.set_index("symbol")["kind"].reindex(given.index)
    assert (inferred == given).mean() >= 0.97
    assert (inferred[given == "bank"] == "bank").all()


def test_accounts_and_ratios_reveal_a_lender_and_a_bank_unless_the_list_says_otherwise():
    universe = [*listed("LENDS", "TAKES"), {"symbol": "SAID", "kind": "general"}]
    figures = [
        *period("2026-03-31", "LENDS", financing_profit=5),
        *period("2026-03-31", "SAID", financing_profit=5),
        *ratios(symbol="TAKES", casa_pct=40),
    ]

    snapshot = frozen(universe=universe, fundamentals=figures)

    assert [row_of(snapshot, name)["kind"] for name in ("LENDS", "TAKES", "SAID")] == [
        "lender",
        "bank",
        "general",
    ]


def test_a_past_date_has_the_members_of_its_time_with_todays_industry_names():
    real = real_tables()

    then = master(real, "2022-06-03")

    members = then.table.set_index("symbol")
    assert set(members.index) == set(
        real["universe_history"].set_index("known_on")["symbol"][pd.Timestamp("2022-05-04")]
    )
    assert members["industry"]["HDFC"] == "Financial Services"
    assert set(members["industry"].dropna()) <= {*real["universe"]["industry"], "Forest Materials"}
    assert "dated_universe" in codes(then)


def test_the_given_list_stands_where_it_differs_from_the_dated_one_by_a_replacement_and_says_so():
    found = master(real_tables(), "2026-06-19")

    assert set(found.table["symbol"]) == set(real_tables()["universe"]["symbol"])
    assert "adds CIEINDIA and lacks GSPL" in found.notes[0].text


def test_a_2022_date_with_only_a_later_list_says_that_it_has_survivorship_bias():
    assert "survivorship bias" in notes_of(frozen("2022-06-03"), "survivorship")[0]
    assert "survivorship" not in codes(master(tables(), "2026-06-19", past=False))


def test_a_users_own_selection_is_not_replaced_by_the_index_of_the_time():
    real = real_tables()

    found = master(real | {"universe": real["universe"][:20]}, "2022-06-03")

    assert len(found.table) == 20
    assert "survivorship" in codes(found)
