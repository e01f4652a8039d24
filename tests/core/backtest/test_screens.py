"""A screen on stored rows decides as it would on each date, and its verdict knows what else was tried."""

import datetime as dt
from functools import cache
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from schemas.backtest import Trial
from schemas.errors import InputError
from schemas.runs import Cutoff
from schemas.settings.overrides import with_overrides
from schemas.tables.backtest import DECISIONS
from stockpicker_assets.core.backtest.dated_rows import dated_tables, rows_over
from stockpicker_assets.core.backtest.dated_screen import DatedUniverse, columns_needed, screen_dates
from stockpicker_assets.core.backtest.decisions import decide_at
from stockpicker_assets.core.backtest.history import History, ever_members, members_over
from stockpicker_assets.core.backtest.performance import Curves
from stockpicker_assets.core.backtest.portfolio import with_portfolio
from stockpicker_assets.core.backtest.trials import require_a_known_date, trial_of, unknown_notes
from stockpicker_assets.core.backtest.versions import spans
from stockpicker_assets.core.market.prices import PriceHistory
from stockpicker_assets.core.market.universe import Membership
from tests.support.frozen import DEFAULTS, real_tables

DATES = [dt.date(2022, 6, 17), dt.date(2025, 5, 30), dt.date(2026, 5, 8), dt.date(2026, 6, 19)]


def using(screen, **more):
    return with_overrides(DEFAULTS, {"screens.use": screen, "backtest.strategies": ["portfolio"], **more})


@cache
def stored():
    real = real_tables()
    symbols = {"VEDL", "BAJFINANCE", "WAAREEENER", *real["universe"]["symbol"][::8]}
    source = {name: t[t["symbol"].isin(symbols)] if "symbol" in t else t for name, t in real.items()}
    lists = Membership(source["universe"], source["symbol_changes"], source["universe_history"])
    members = members_over(lists, DATES).table
    prices = PriceHistory(source["candles"], source["corporate_actions"], ever_members(members))
    tables = (source[name] for name in ("fundamentals", "news", "indices", "macro"))
    history = History(members, prices, *tables, DEFAULTS.data, announcements=source["announcements"])
    dated = (rows_over(history, span, DEFAULTS) for span in spans(history, [*map(Cutoff.at_close, DATES)]))
    return history, *dated_tables(dated, prices.symbols)


def on_stored_rows(settings):
    history, rows, lines = stored()
    universe = DatedUniverse(rows[columns_needed(settings)], lambda: lines, lambda: history.told)
    return DECISIONS.conform(screen_dates(universe, settings))


@pytest.mark.full
@pytest.mark.parametrize(
    "screen",
    [
        None,
        "magic_formula",
        "momentum",
        "coffee_can",
        "Sales growth > 5 AND OPM > sector(y(opm_pct, 0)) AND Promoter holding > 30",
        "events(auditor_left, 365) == 0 and rising(q(eps, 0, 1)) or cagr(revenue, 3) > 25",
    ],
)
def test_stored_rows_give_the_decisions_of_each_date_worked_out_afresh(screen):
    settings = using(screen)
    afresh = pd.concat(decide_at(stored()[0], Cutoff.at_close(date), settings, None) for date in DATES)

    found = on_stored_rows(settings)

    both = (table.drop(columns="clear_buy") for table in (found, DECISIONS.conform(afresh)))
    pd.testing.assert_frame_equal(*both, check_categorical=False)
    assert found["priced"].any() and not found["passed_gate"].all()


@pytest.mark.full
def test_a_date_that_lacks_the_inputs_is_unknown_and_one_on_which_all_fail_is_not():
    """The data's quarters begin in 2023. Most companies fail the first part whatever the second says."""
    lacking = on_stored_rows(using("roce_pct > 25 and q(net_profit, 0) > q(net_profit, 4)"))
    (note,) = unknown_notes(lacking)

    assert set(lacking.dropna(subset="unknown")["date"].dt.date) == {DATES[0]}
    assert "2022-06-17" in note.text and "q(net_profit, 4)" in note.text
    assert on_stored_rows(using("roce_pct > 9000"))["unknown"].isna().all()
    with pytest.raises(InputError, match="on every date"):
        require_a_known_date(on_stored_rows(using("pledged_pct < 5")))


def test_the_portfolio_keeps_what_fails_the_screen_and_trades_nothing_on_an_unknown_date():
    weeks = [  # The ranks of A, B and C, those that pass, and those with a serious flag.
        ((1, 2, 3), "ABC", ""),
        ((60, 61, 1), "C", ""),
        ((99, 99, 99), None, ""),
        ((1, 2, 3), "AB", "A"),
    ]
    decisions = DECISIONS.frame(
        {"date": pd.Timestamp("2026-01-02") + pd.Timedelta(weeks=week), "symbol": symbol, "rank": rank}
        | {"priced": True, "shortlisted": False, "passed_gate": symbol in (passed or "")}
        | {"flags": "burning_cash" if symbol in flagged else "low_tax", "unknown": None if passed else "pe"}
        for week, (ranks, passed, flagged) in enumerate(weeks)
        for symbol, rank in zip("ABC", ranks, strict=True)
    )

    found = with_portfolio(decisions, using("pe > 0", **{"portfolio.places": 2, "backtest.analysts": False}))

    held = found[found["portfolio_weight"] == 0.5].groupby("date")["symbol"].apply("".join)
    assert held.tolist() == ["AB", "AC", "AC", "BC"]


def curves(chance):
    days = pd.bdate_range("2021-01-01", periods=500)
    return Curves(
        pd.concat(
            pd.DataFrame(
                {"strategy": name, "date": days, "value": np.exp(chance.normal(0, 0.01, 500).cumsum())}
            )
            for name in ("universe", "portfolio")
        )
    )


def tried(formula, first=dt.date(2021, 6, 1)):
    trial = Trial(name=None, formula=formula, sort=None, tries=1, widened_pp=None, unknown_dates=())
    return SimpleNamespace(screen=trial, first=first, last=first + dt.timedelta(days=365))


def test_tries_are_the_different_screens_on_overlapping_ranges():
    earlier = [tried("pe < 10"), tried("pe < 20"), tried("pe < 20"), tried("pe < 30", dt.date(2024, 1, 1))]

    trial = trial_of(
        using("PE<10"), "portfolio", curves(np.random.default_rng(0)), DECISIONS.frame(), earlier
    )

    assert trial.tries == 2


def test_the_best_of_twenty_tries_of_pure_chance_is_rarely_a_finding():
    chance = np.random.default_rng(1)
    draws = [curves(chance) for _ in range(200)]

    def findings(tries):
        gaps = (each.over("portfolio", "universe", tries) for each in draws)
        return sum(gap.low > 0 or gap.high < 0 for gap in gaps)

    assert findings(1) >= 5
    assert findings(20) <= 2
