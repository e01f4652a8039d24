"""For any date, nothing that was published later may change what is decided at it."""

import datetime as dt
from functools import cache

import numpy as np
import pandas as pd
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from resources.models.offline import answer
from schemas.calls import ModelReply
from schemas.runs import Cutoff
from stockpicker_assets.core.backtest.batches import BatchingDoor
from stockpicker_assets.core.backtest.decisions import decide_at
from stockpicker_assets.core.backtest.history import History, ever_members, members_over
from stockpicker_assets.core.indicators.rows import indicator_rows
from stockpicker_assets.core.market.prices import PriceHistory
from stockpicker_assets.core.market.universe import Membership
from tests.support.frozen import DEFAULTS, real_tables

EVENTFUL = ["VEDL", "RELIANCE", "POWERGRID", "ZFCVINDIA", "SIEMENS", "TMPV", "ADANIENT", "BAJFINANCE", "MCX"]
CHANGED = {
    "candles": ["open", "high", "low", "close", "volume"],
    "corporate_actions": ["price_factor"],
    "fundamentals": ["value"],
    "indices": ["close"],
    "macro": ["value"],
}


@cache
def small_market():
    real = real_tables()
    symbols = {*EVENTFUL, *real["universe"]["symbol"][::20]}
    return {
        name: table[table["symbol"].isin(symbols)] if "symbol" in table else table
        for name, table in real.items()
    }


def published_later(source, cutoff):
    """Each table's rows from after the cutoff, by the documented rules and not by the product's code."""
    date, figures, news = pd.Timestamp(cutoff.date), source["fundamentals"], source["news"]
    lag = pd.to_timedelta(figures["freq"].astype("str").map({"Y": 90, "Q": 60, "D": 0}), unit="D")
    undated = figures["published_at"].isna() & (figures["period_end"] + lag > date)
    dated = {"candles": "date", "corporate_actions": "ex_date", "universe_history": "known_on"}
    dated |= {"indices": "date", "macro": "date"}
    return {name: source[name][column] > date for name, column in dated.items()} | {
        "fundamentals": undated | (figures["published_at"] > cutoff.at),
        "news": (news["published_at"] > cutoff.at) | (news["first_seen_at"] > cutoff.at),
    }


def with_another_future(source, cutoff, seed):
    """Deletes about half of what came later and rewrites the rest. The factors of later splits are kept."""
    random, changed = np.random.default_rng(seed), dict(source)
    for name, later in published_later(source, cutoff).items():
        table = source[name].copy()
        factor = np.where(later, random.uniform(0.2, 5, len(table)), 1)
        for column in CHANGED.get(name, ()):
            table[column] *= factor
        if name == "news":
            table["title"] = table["title"].mask(
                later, table["symbol"].astype("str") + " wins a record order"
            )
        deleted = later & (random.random(len(table)) < 0.5)
        changed[name] = (
            table if name == "candles" and not seed % 2 else table[~_but_not_factors(deleted, table)]
        )
    return changed


def _but_not_factors(deleted, table):
    """The first candle on each share basis stays, since it dates a split."""
    if "adj_factor" not in table:
        return deleted
    return deleted & (table["adj_factor"] == table["adj_factor"].shift())


def history_of(source, date):
    members = members_over(
        Membership(source["universe"], source["symbol_changes"], source["universe_history"]), [date]
    )
    prices = PriceHistory(source["candles"], source["corporate_actions"], ever_members(members.table))
    others = (source[name] for name in ("fundamentals", "news", "indices", "macro"))
    return History(members.table, prices, *others, DEFAULTS.data)


def the_product(history, cutoff):
    door = BatchingDoor(lambda call: ModelReply(call="", text=answer({"brief": call.brief})), DEFAULTS)
    decisions = decide_at(history, cutoff, DEFAULTS, door)
    assert decisions["call"].notna().any()
    return decisions.merge(indicator_rows(history.market_at(cutoff), cutoff, DEFAULTS).table)


def buys_tomorrows_winners(history, cutoff):
    tomorrow = history.market_at(Cutoff.at_close(cutoff.date + dt.timedelta(days=3)))
    return tomorrow.candles.groupby("symbol")["close"].last().to_frame()


def reads_results_before_they_are_published(history, cutoff):
    ended = history.fundamentals[history.fundamentals["period_end"] <= pd.Timestamp(cutoff.date)]
    return ended.query("item == 'net_profit'").groupby("symbol")["value"].sum().to_frame()


def check_blind(strategy):
    @settings(max_examples=10, phases=[Phase.generate], report_multiple_bugs=False)
    @given(
        st.dates(dt.date(2021, 9, 1), dt.date(2026, 8, 14))
        | st.dates(dt.date(2026, 4, 20), dt.date(2026, 7, 1)),
        st.integers(0, 1000),
    )
    def blind(date, seed):
        cutoff, source = Cutoff.at_close(date), small_market()
        both = (history_of(one, date) for one in (source, with_another_future(source, cutoff, seed)))
        pd.testing.assert_frame_equal(*(strategy(history, cutoff) for history in both), check_exact=True)

    small_market()
    blind()


@pytest.mark.full
def test_changing_or_deleting_anything_published_later_changes_no_row_pick_or_call():
    check_blind(the_product)


@pytest.mark.parametrize("strategy", [buys_tomorrows_winners, reads_results_before_they_are_published])
def test_a_strategy_that_peeks_is_caught_by_the_same_check(strategy):
    with pytest.raises(AssertionError, match="DataFrame"):
        check_blind(strategy)
