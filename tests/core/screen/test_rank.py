import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from schemas.columns import COLUMNS, Lane, reasons
from schemas.errors import InputError
from schemas.settings import Settings
from schemas.tables.screen import SHORTLIST
from stockpicker_assets.core.screen import funnel, screen, select, shortlisted
from tests.support.frozen import real_snapshot
from tests.support.screening import company, rows, screened, settings_with

PRICES_ONLY = {
    name: reasons.NO_ACCOUNTS
    for name, column in COLUMNS.items()
    if column.lane is Lane.FUNDAMENTAL and not name.startswith("is_")
}


def test_a_score_is_the_weighted_mean_of_its_themes_percentiles():
    table = screened(company("FAST", revenue_growth_pct=30, core_profit_growth_pct=30), company("SLOW"))

    # On the other themes the two tie, and share places 1 and 2 of 2: a percentile of 0.75.
    assert table["growth"].to_dict() == {"FAST": 1.0, "SLOW": 0.5}
    assert table["score"].tolist() == pytest.approx([0.2 * 1.0 + 0.8 * 0.75, 0.2 * 0.5 + 0.8 * 0.75])


def test_ties_break_by_isin_and_a_company_without_one_comes_last():
    table = screened(company("A"), company("B", isin="INE2"), company("C", isin="INE1"), rank__candidates=2)

    assert shortlisted(table.reset_index()) == ["C", "B"]


def test_a_loss_never_ranks_as_cheap():
    market = (company("LOSS", pe=-135, core_pe=-135), company("DEAR", pe=200, core_pe=200))

    table = screened(*market, gate__pe_max="off")

    assert table.loc["LOSS", "value"] < table.loc["DEAR", "value"]


def test_value_is_ranked_without_other_income():
    table = screened(company("FLATTERED", pe=10, core_pe=50), company("PLAIN", pe=20, core_pe=20))

    assert table.loc["PLAIN", "value"] > table.loc["FLATTERED", "value"]


def test_a_measure_that_does_not_apply_is_left_out_and_a_missing_one_ranks_last():
    gap = {"ev_ebitda": "no value"}

    table = screened(
        company("BANK", missing=gap, is_financial=1), company("GAP", missing=gap), company("FULL")
    )

    tied = 2 / 3
    assert table["value"].to_dict() == pytest.approx(
        {"BANK": tied, "GAP": (tied + tied + 0) / 3, "FULL": (tied + tied + 1) / 3}
    )


def test_stale_rows_are_not_among_those_that_a_company_is_ranked_against():
    fresh = (company("A", return_90d_pct=5), company("B", return_90d_pct=9))

    beside_stale = screened(*fresh, company("OLD", return_90d_pct=90, last_candle_age_days=40))

    assert beside_stale["score"].dropna().to_dict() == screened(*fresh)["score"].to_dict()


def test_prices_alone_are_ranked_on_trend_and_risk_and_the_notes_say_so():
    market = rows(company("UP", missing=PRICES_ONLY, return_90d_pct=40), company("FLAT", missing=PRICES_ONLY))

    result = screen(market, settings_with(gate__fundamental_rules=False))

    best = result.table.iloc[0]
    assert best["symbol"] == "UP"
    assert best["score"] == pytest.approx((0.2 * best["trend"] + 0.1 * best["risk"]) / 0.3)
    assert "leaves out quality, value, growth" in " ".join(note.text for note in result.notes)


def test_weights_only_on_themes_that_the_data_lacks_are_refused():
    with pytest.raises(InputError, match=r"rank\.trend, rank\.risk"):
        screened(company("A", missing=PRICES_ONLY), rank__trend=0, rank__risk=0)


@pytest.mark.parametrize(("in_cement", "crowded"), [(4, False), (5, True)])
def test_a_shortlist_that_crowds_into_one_industry_is_noted(in_cement, crowded):
    market = rows(
        *(company(f"C{n}", industry="Cement" if n < in_cement else f"Other {n}") for n in range(15))
    )

    notes = [note.text for note in screen(market, Settings()).notes]

    assert any("of the 15 shortlisted companies are in Cement" in note for note in notes) == crowded


def test_an_empty_shortlist_says_why():
    result = screen(rows(company("A", roe_pct=1)), Settings())

    SHORTLIST.schema.validate(result.table)
    assert [note.code for note in result.notes] == ["none_passed"]


@settings(max_examples=12)
@given(st.floats(-10, 40), st.floats(5, 200), st.integers(0, 2**31))
def test_no_slider_and_no_order_of_rows_moves_a_real_score(roe_min, pe_max, seed):
    market = real_snapshot().table("indicator_rows")
    moved = settings_with(gate__roe_min=roe_min, gate__pe_max=pe_max)

    shuffled = screen(market.sample(frac=1, random_state=seed), moved).table

    pd.testing.assert_frame_equal(shuffled, screen(market, moved).table)
    default = select(market, Settings()).set_index("symbol")["score"]
    assert shuffled.set_index("symbol")["score"].sort_index().equals(default.sort_index())


def test_the_real_shortlist_equals_the_method_written_out_plainly():
    market = real_snapshot().table("indicator_rows")
    c = market.set_index("symbol").query("last_candle_age_days <= 7")
    accounts, financial = ~(c.fundamentals_age_days > 460), c.is_financial == 1

    def place(values, applies=True):
        applies = pd.Series(applies, c.index)
        return values.where(applies).round(10).rank(pct=True).fillna(0).where(applies)

    def theme(*places):
        return pd.concat(places, axis=1).mean(axis=1)

    a = c.where(accounts)
    score = (
        0.3 * theme(place(a.roce_pct - a.sector_roce_pct, ~financial), place(a.roe_pct - a.sector_roe_pct),
                    place(a.pretax_margin_delta_pp))
        + 0.2 * theme(place(-a.core_pe / a.sector_pe), place(-a.pb / a.sector_pb),
                      place(-a.ev_ebitda / a.sector_ev_ebitda, ~financial))
        + 0.2 * theme(place(a.revenue_growth_pct), place(a.core_profit_growth_pct))
        + 0.2 * theme(place(c.price_vs_sma200_pct), place(100 * c.macd_hist / c.close),
                      place(c.return_90d_pct))
        + 0.1 * theme(place(-c.atr_pct), place(-c.volatility_20d_pct), place(c.drawdown_52w_pct))
    )  # fmt: skip
    passed = c[accounts].query(
        "roe_pct >= 12 and (roce_pct >= 12 or is_financial == 1) and revenue_growth_pct >= 0 "
        "and 0 < pe <= 80 and 30 <= rsi14 <= 80 and atr_pct <= 5 and candle_count >= 250"
    )

    table = screen(market, Settings()).table

    assert shortlisted(table) == score[passed.index].nlargest(15).index.tolist()
    assert (funnel(table).universe, funnel(table).passed_gate) == (500, len(passed))
    assert len(passed) == pytest.approx(230, abs=15)
