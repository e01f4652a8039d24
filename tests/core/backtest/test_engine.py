import datetime as dt

import numpy as np
import pandas as pd
import pytest

from schemas.settings.backtest import BacktestSettings
from stockpicker_assets.core.backtest.costs import trade_cost
from stockpicker_assets.core.backtest.engine import simulate, value_of
from stockpicker_assets.core.backtest.panel import index_panel, stock_panel
from stockpicker_assets.core.backtest.performance import position_returns
from stockpicker_assets.core.backtest.strategies import equal_weights, trading_rules
from stockpicker_assets.core.market.prices import PriceHistory
from tests.support.frozen import real_tables
from tests.support.tables import action, candles, tables

FRIDAY = "2026-06-12"
FREE = BacktestSettings(capital=100_000, costs=False)


def panel_of(rows, actions=(), first=FRIDAY):
    symbols = sorted({row["symbol"] for row in rows})
    source = tables(universe=[{"symbol": one} for one in symbols], candles=rows, corporate_actions=actions)
    prices = PriceHistory(source["candles"], source["corporate_actions"], source["universe"])
    return stock_panel(prices, dt.date.fromisoformat(first), dt.date(2026, 6, 19))


def trade(panel, picks, settings=FREE):
    """`picks` gives, for each date of a decision, the symbols to hold."""
    rows = [(pd.Timestamp(date), one, one in held) for date, held in picks.items() for one in panel.symbols]
    decisions = pd.DataFrame(rows, columns=["date", "symbol", "picked"])
    orders = simulate(panel, equal_weights(decisions, decisions["picked"], panel), trading_rules(settings))
    return orders, value_of(orders, panel, settings.capital)


def fills(orders):
    return [(f"{one.date:%a}", one.side, one.symbol, one.price) for one in orders.itertuples()]


def lock(rows, *days):
    for day in days:
        rows[day] |= {"high": rows[day]["close"], "low": rows[day]["close"]}
    return rows


@pytest.mark.parametrize(
    ("value", "changes", "rupees"),
    [(100_000, {}, 293.28), (100_000, {"brokerage": 0, "depository_charge": 0}, 222.48), (10_000, {}, 93.05)],
)
def test_a_round_trip_costs_what_the_published_rates_add_up_to(value, changes, rupees):
    settings = BacktestSettings(**changes)

    assert sum(trade_cost(value, side, settings) for side in ("buy", "sell")) == pytest.approx(
        rupees, abs=0.01
    )


def test_a_signal_at_fridays_close_of_100_is_filled_at_mondays_open_of_110_plus_costs():
    settings = BacktestSettings(capital=100_000)
    panel = panel_of(candles([100, 112, 112, 112, 112, 112], open=[100, 110, 112, 112, 112, 112], low=100))

    orders, values = trade(panel, {FRIDAY: ["ACME"]}, settings)

    (order,) = orders.itertuples()
    assert fills(orders) == [("Mon", "buy", "ACME", 110)]
    assert order.cost == pytest.approx(trade_cost(order.value, "buy", settings) + order.value * 0.001)
    assert order.value + order.cost == pytest.approx(100_000)
    assert values[:2] == pytest.approx([100_000, order.value * 112 / 110])


def test_a_purchase_waits_while_the_share_is_locked_at_its_upper_band():
    panel = panel_of(lock(candles([100, 105, 110.25, 111, 111, 111]), 1, 2))

    assert fills(trade(panel, {FRIDAY: ["ACME"]})[0]) == [("Wed", "buy", "ACME", 111)]


def test_a_sale_waits_while_locked_at_the_lower_band_and_so_does_the_purchase_that_needs_its_money():
    panel = panel_of([*lock(candles([100, 100, 95, 90.25, 88, 88]), 2, 3), *candles([50] * 6, "NEXT")])

    orders, values = trade(panel, {FRIDAY: ["ACME"], "2026-06-15": ["NEXT"]})

    assert fills(orders)[1:] == [("Thu", "sell", "ACME", 88), ("Thu", "buy", "NEXT", 50)]
    assert values[-1] == pytest.approx(88_000)


def test_an_order_waits_through_a_day_without_trades():
    rows = candles([100, 101, 102, 103, 104, 105])
    panel = panel_of([rows[0], *rows[2:], *candles([50] * 6, "OTHER")])

    assert fills(trade(panel, {FRIDAY: ["ACME"]})[0]) == [("Tue", "buy", "ACME", 102)]


def test_a_holder_loses_nothing_in_a_demerger_or_an_unadjusted_split():
    actions = [action("demerger", "2026-06-17"), action("split", "2026-06-19", price_factor=0.5)]

    _, values = trade(panel_of(candles([100, 100, 100, 40, 44, 22]), actions), {FRIDAY: ["ACME"]})

    assert values == pytest.approx([100_000] * 4 + [110_000] * 2)


@pytest.mark.parametrize(("loss", "left"), [(0, 80_000), (50, 40_000), (100, 0)])
def test_a_delisted_holding_is_sold_at_its_last_close_less_the_stated_loss(loss, left):
    rows = [*candles([100, 100, 80], end="2026-03-10"), *candles([50] * 80, "OTHER")]
    settings = FREE.model_copy(update={"delisting_loss_pct": loss})

    orders, values = trade(
        panel_of(rows, first="2026-03-06"), {"2026-03-06": ["ACME"], "2026-03-20": []}, settings
    )

    assert values[-1] == pytest.approx(left)
    assert orders["closes"].tolist() == [False, True]


def test_a_holding_is_resized_only_once_it_has_left_its_band():
    def trades_after(price):
        panel = panel_of([*candles([100, 100, price, price, price, price]), *candles([50] * 6, "OTHER")])
        return len(trade(panel, {FRIDAY: ["ACME", "OTHER"], "2026-06-16": ["ACME", "OTHER"]})[0])

    assert (trades_after(120), trades_after(200)) == (2, 4)


def test_a_position_runs_from_its_first_purchase_to_its_last_sale_or_the_last_close():
    panel = panel_of(candles([100, 100, 120, 120, 100, 90]))

    orders, _ = trade(panel, {FRIDAY: ["ACME"], "2026-06-15": [], "2026-06-17": ["ACME"]})

    assert position_returns(orders, panel).tolist() == pytest.approx([0.2, -0.1])


def test_the_benchmark_is_the_broadest_index_that_covers_the_range():
    real = real_tables()
    prices = PriceHistory(real["candles"], real["corporate_actions"], real["universe"][:3])

    def benchmark(year):
        return index_panel(
            real["indices"], stock_panel(prices, dt.date(year, 1, 7), dt.date(2023, 1, 6))
        ).symbols[0]

    assert (benchmark(2022), benchmark(2020)) == ("NIFTY 500", "NIFTY 50")


@pytest.mark.full
def test_the_engine_agrees_with_bt_to_a_basis_point_on_the_same_weights_and_costs():
    import bt

    real = real_tables()
    names = [
        "TCS",
        "INFY",
        "RELIANCE",
        "ITC",
        "SBIN",
        "M&M",
        "LT",
        "TITAN",
        "VEDL",
        "MARUTI",
        "NTPC",
        "CIPLA",
    ]
    prices = PriceHistory(
        real["candles"], real["corporate_actions"], real["universe"][real["universe"]["symbol"].isin(names)]
    )
    panel = stock_panel(prices, dt.date(2023, 1, 6), dt.date(2026, 6, 19))
    random = np.random.default_rng(3)
    # bt borrows where cash runs out, so 2% is kept for the costs of whole sales.
    targets = {
        row: 0.98 * random.permutation([0.4, 0.3, 0.2, 0.1] + [0] * 8)
        for row in range(1, len(panel.days), 10)
    }
    rules = trading_rules(BacktestSettings(rebalance_band_pct=0))

    orders = simulate(panel, targets, rules)
    ours = value_of(orders, panel, rules.capital)

    # bt knows one price a step, so each day is two steps: its open and its close.
    opens, closes = (panel.dates + pd.Timedelta(hours=hour) for hour in (9, 15))
    steps = pd.concat([pd.DataFrame(panel.open, opens), pd.DataFrame(panel.close, closes)]).sort_index()
    weights = pd.DataFrame(list(targets.values()), opens[list(targets)], panel.symbols)
    strategy = bt.Strategy("same", [bt.algos.WeighTarget(weights), bt.algos.Rebalance()])
    theirs = bt.Backtest(
        strategy,
        steps.set_axis(panel.symbols, axis=1),
        initial_capital=rules.capital,
        commissions=lambda units, price: float(
            rules.charge(abs(units * price), "buy" if units > 0 else "sell")
        ),
        integer_positions=False,
    )
    theirs.run()
    assert orders["cost"].sum() > 0.2 * rules.capital
    assert np.abs(ours / theirs.strategy.values[closes].to_numpy() - 1).max() < 1e-4
