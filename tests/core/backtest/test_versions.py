"""A span's rows, which share each version of a company, are those of each date cut and worked out alone."""

import datetime as dt

import numpy as np
import pandas as pd
import pytest

from schemas.runs import Cutoff
from schemas.tables.backtest import DATED_COLUMNS
from stockpicker_assets.core.backtest.dated_rows import SERIES, dated_tables, rows_over
from stockpicker_assets.core.backtest.decisions import flag_names
from stockpicker_assets.core.backtest.history import History, ever_members, members_over
from stockpicker_assets.core.backtest.versions import spans
from stockpicker_assets.core.formulas import Universe
from stockpicker_assets.core.indicators.events import Events
from stockpicker_assets.core.indicators.rows import work_out
from stockpicker_assets.core.market.prices import PriceHistory
from stockpicker_assets.core.market.universe import Membership
from stockpicker_assets.core.screen.flags import flags_for
from tests.support.frozen import DEFAULTS, real_tables

EVENTFUL = ["VEDL", "BAJFINANCE", "ZFCVINDIA", "MCX", "ADANIENT", "WAAREEENER", "GROWW", "FORCEMOT"]
"""A demerger, a bonus with a split, a bonus, a split, a rights issue, exits, a listing and missing prices."""


def history_over(dates):
    """TCS stops filing in 2024, so that its accounts and holdings grow stale. Half the EPS are undated."""
    real = real_tables()
    symbols = {"TCS", *EVENTFUL, *real["universe"]["symbol"][::25]}
    source = {name: t[t["symbol"].isin(symbols)] if "symbol" in t else t for name, t in real.items()}
    figures = source["fundamentals"]
    figures = figures[(figures["symbol"] != "TCS") | (figures["period_end"] < "2025")]
    undated = (figures["item"] == "eps") & (figures["symbol"].astype("str") < "N")
    figures = figures.assign(fetched=figures["fetched"].mask(undated))
    lists = Membership(source["universe"], source["symbol_changes"], source["universe_history"][:0])
    members = members_over(lists, dates).table
    prices = PriceHistory(source["candles"], source["corporate_actions"], ever_members(members))
    others = (source[name] for name in ("news", "indices", "macro"))
    return History(members, prices, figures, *others, DEFAULTS.data, announcements=source["announcements"])


@pytest.mark.full
@pytest.mark.parametrize(
    ("first", "days_apart", "count"), [(dt.date(2023, 9, 1), 27, 40), (dt.date(2026, 4, 25), 2, 42)]
)
def test_every_column_flag_and_line_is_that_of_its_own_date(first, days_apart, count):
    dates = [first + dt.timedelta(days=days_apart * step) for step in range(count)]
    history, cutoffs = history_over(dates), [Cutoff.at_close(date) for date in dates]
    parts = list(spans(history, cutoffs))

    rows, lines = dated_tables((rows_over(history, part, DEFAULTS) for part in parts), history.prices.symbols)

    assert [len(part) for part in parts] == [32, count - 32]
    for cutoff in cutoffs:
        market, date = history.market_at(cutoff, argued=False), pd.Timestamp(cutoff.date)
        alone, own = work_out(market, cutoff, DEFAULTS), rows[rows["date"] == date].reset_index(drop=True)
        pd.testing.assert_frame_equal(own[DATED_COLUMNS], alone.rows[DATED_COLUMNS], check_exact=True)
        events = Events(market.announcements, market.companies, cutoff.date)
        flags = flag_names(flags_for(DEFAULTS), Universe(alone.rows, alone.history, events))
        assert own["flags"].tolist() == flags
        stored = lines[lines["since"] <= date].drop_duplicates(["freq", "line", "symbol"], keep="last")
        wanted = [(*series, symbol) for series in SERIES for symbol in own["symbol"].tolist()]
        found = stored.set_index(["freq", "line", "symbol"]).reindex(wanted).filter(like="back_").to_numpy()
        for series, values in zip(SERIES, np.split(found, len(SERIES)), strict=True):
            expected = alone.history.values(*series)
            np.testing.assert_array_equal(values.T[: len(expected)], expected, f"{series} on {date}")
