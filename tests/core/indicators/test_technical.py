import math
import statistics

import numpy as np
import pytest
import talib

from tests.support.frozen import real_snapshot, real_tables
from tests.support.tables import candles, frozen, row_of


def test_sma_rsi_macd_and_atr_agree_with_ta_lib_on_every_real_company_with_a_year_of_history():
    snapshot = real_snapshot()
    rows = snapshot.table("indicator_rows").set_index("symbol")
    compared = 0
    for symbol, own in snapshot.table("candles").groupby("symbol"):
        if len(own) < 250 or (own["event"] == "unexplained_gap").any():
            continue
        high, low, close = (own[name].to_numpy(copy=True) for name in ("high", "low", "close"))
        expected = {f"sma{days}": talib.SMA(close, days) for days in (20, 50, 200)}
        expected |= {"rsi14": talib.RSI(close, 14), "atr14": talib.ATR(high, low, close, 14)}
        expected |= dict(zip(("macd", "macd_signal", "macd_hist"), talib.MACD(close), strict=True))
        last = {name: series[-1] for name, series in expected.items()}
        assert rows.loc[symbol, list(last)].to_dict() == pytest.approx(last, abs=1e-6), symbol
        compared += 1
    assert compared > 470


def test_the_candles_of_a_company_without_actions_are_the_files_own():
    raw = real_tables()["candles"].query("symbol == 'TCS' and '2022-06-20' <= date <= '2026-06-19'")

    assert (
        real_snapshot().table("candles").query("symbol == 'TCS'")["close"].tolist() == raw["close"].tolist()
    )


def test_at_exactly_100_candles_the_averages_are_seeded_as_ta_lib_seeds_them():
    close = 100 + np.random.default_rng(1).normal(size=100).cumsum()

    row = row_of(frozen(candles=candles(close)))

    assert row["rsi14"] == pytest.approx(talib.RSI(close)[-1], abs=1e-7)
    assert row["macd_signal"] == pytest.approx(talib.MACD(close)[1][-1], abs=1e-7)
    assert "100 candles" in row_of(frozen(candles=candles(close[1:])))["missing"]["rsi14"]


def test_closes_that_only_rise_give_an_rsi_of_exactly_100_and_flat_ones_give_none():
    assert row_of(frozen(candles=candles(np.linspace(100, 170, 130))))["rsi14"] == 100
    assert "not moved" in row_of(frozen(candles=candles([100] * 130)))["missing"]["rsi14"]


def test_with_40_days_of_history_long_and_cold_indicators_are_missing():
    row = row_of(frozen(candles=candles(range(100, 140))))

    assert {"sma50", "sma200", "return_1y_pct", "rsi14", "macd", "atr14", "drawdown_52w_pct"} <= set(
        row["missing"]
    )
    assert (row["sma20"], row["candle_count"]) == (129.5, 40)


def test_returns_volatility_volume_and_drawdown_follow_their_formulas():
    closes = list(range(500, 200, -1))
    rows = candles(closes, volume=[1000] * 299 + [2500])
    on = {str(row["date"].date()): row["close"] for row in rows}

    row = row_of(frozen(candles=rows))

    changes = [math.log(now / before) for before, now in zip(closes[-21:], closes[-20:], strict=False)]
    assert row["volatility_20d_pct"] == pytest.approx(100 * statistics.stdev(changes) * math.sqrt(252))
    assert row["volume_ratio_20d"] == 2.5
    assert row["return_5d_pct"] == pytest.approx(100 * (201 / 206 - 1))
    assert row["return_30d_pct"] == pytest.approx(100 * (201 / on["2026-05-20"] - 1))
    # 90 days before is a Saturday, so Friday's close counts.
    assert row["return_90d_pct"] == pytest.approx(100 * (201 / on["2026-03-20"] - 1))
    assert row["return_1y_pct"] == pytest.approx(100 * (201 / on["2025-06-19"] - 1))
    assert row["drawdown_52w_pct"] == pytest.approx(100 * (201 / (1.01 * on["2025-06-20"]) - 1))


def test_indicators_come_back_once_an_unexplained_gap_has_left_their_span():
    after = 50 + np.random.default_rng(2).normal(size=120).cumsum() / 4

    row = row_of(frozen(candles=candles([*[100] * 200, *after])))

    assert row["rsi14"] == pytest.approx(talib.RSI(after)[-1], abs=1e-7)
    assert "unexplained opening gap" in row["missing"]["sma200"]
