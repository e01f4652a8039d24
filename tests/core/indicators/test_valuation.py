import pandas as pd
import pytest

from schemas.columns import reasons
from tests.support.frozen import real_snapshot
from tests.support.tables import action, candles, frozen, notes_of, period, ratios, row_of

YEAR = {"revenue": 1000, "net_profit": 100, "eps": 5, "total_equity": 500, "total_assets": 900}


def line(item, value, statement, unit, end="2026-03-31", freq="Y"):
    (row,) = period(end, freq=freq, **{item: value})
    return row | {"statement": statement, "unit": unit}


def test_each_figure_follows_its_formula():
    more = [
        line("free_cash_flow", 60, "cash_flow", "inr_crore"),
        line("dividend_payout_pct", 40, "income", "pct"),
    ]
    year = period("2026-03-31", **YEAR, borrowings=150, profit_before_tax=140, interest=20)
    expected = {"market_cap_cr": 2000, "eps_ttm": 5, "book_value": 25, "pe": 20, "pb": 4, "ps": 2}
    expected |= {"dividend_yield_pct": 2, "fcf_yield_pct": 3, "debt_to_equity": 0.3, "interest_cover": 8}

    row = row_of(frozen(fundamentals=[*year, *more]))

    assert {name: row[name] for name in expected} == pytest.approx(expected)


def test_reported_figures_win_and_a_provider_that_is_far_off_is_shown_beside_them():
    snapshot = frozen(fundamentals=[*period("2026-03-31", **YEAR), *ratios(pe=9, pb=400)])
    row, (on_pe, on_pb) = row_of(snapshot), notes_of(snapshot, "provider_differs")

    assert (row["pe"], row["provider_pe"], row["pb"]) == (20, 9, 4)
    assert "P/E is 20.0 on reported figures, and the provider's is 9.00" in on_pe
    assert "inconsistent" in on_pb
    assert not notes_of(
        frozen(fundamentals=[*period("2026-03-31", **YEAR), *ratios(pe=24)]), "provider_differs"
    )


def test_without_accounts_a_providers_ratio_moves_with_the_price_since_its_day():
    given = ratios("2026-06-17", pe=20, market_cap_cr=500, dividend_yield_pct=2.2, roe_pct=15)

    row = row_of(frozen(candles=candles([100, 100, 105, 110]), fundamentals=given))

    assert [row[name] for name in ("pe", "market_cap_cr", "dividend_yield_pct", "roe_pct")] == [
        22,
        550,
        2,
        15,
    ]
    assert row["basis"]["pe"] == "the provider's, of 2026-06-17, moved with the price"


def test_a_providers_market_cap_stands_where_minorities_inflate_the_only_count_there_is():
    row = row_of(frozen(fundamentals=[*period("2026-03-31", **YEAR), *ratios(market_cap_cr=1600, pb=3.2)]))

    assert [row[name] for name in ("market_cap_cr", "pb", "ps", "pe")] == [1600, 3.2, 1.6, 20]


@pytest.mark.parametrize(
    ("later", "pe", "market_cap"),
    [
        ([], 20, 2000),
        (ratios(market_cap_cr=20_000, pe=200), 200, 20_000),
        (period("2026-03-31", freq="Q", net_profit=30, eps=0.15), None, None),
    ],
    ids=["nothing belies them", "a provider does", "a later quarter does"],
)
def test_per_share_figures_from_before_a_listing_give_way_where_shares_have_multiplied(later, pe, market_cap):
    row = row_of(frozen(candles=candles([100] * 5), fundamentals=[*period("2025-12-31", **YEAR), *later]))

    assert [None if name in row["missing"] else row[name] for name in ("pe", "market_cap_cr")] == [
        pe,
        market_cap,
    ]


def test_a_provider_does_not_overrule_the_accounts_of_a_company_that_was_already_traded():
    figures = [*period("2026-03-31", **YEAR), *ratios(market_cap_cr=20_000, pe=200)]

    assert row_of(frozen(candles=candles([100] * 70), fundamentals=figures))["pe"] == 20


def test_a_providers_pe_does_not_hide_a_reported_loss():
    row = row_of(frozen(fundamentals=[*period("2026-03-31", net_profit=-20, eps=-1), *ratios(pe=30)]))

    assert row["missing"]["pe"] == reasons.LOSS


def test_a_providers_pb_that_its_own_pe_and_roe_belie_is_missing():
    assert "inconsistent" in row_of(frozen(fundamentals=ratios(pe=20, roe_pct=25, pb=500)))["missing"]["pb"]


def test_newer_quarters_without_eps_move_the_years_eps():
    ends = pd.date_range(end="2026-03-31", periods=4, freq="QE")
    quarters = [row for end in ends for row in period(end, freq="Q", net_profit=50)]

    assert row_of(frozen(fundamentals=[*period("2025-03-31", **YEAR), *quarters]))["eps_ttm"] == 10


@pytest.mark.parametrize("eps", [{}, {"eps": 10}, {"eps": 2.5}], ids=["no EPS", "as filed", "restated"])
@pytest.mark.parametrize("stated", [False, True])
@pytest.mark.parametrize(("kind", "face_value"), [("bonus", 10), ("split", 2.5)])
def test_ten_crore_shares_become_forty_once_after_a_bonus_or_a_split(kind, face_value, stated, eps):
    count = line("shares_outstanding", 1e8, "balance", "shares") if stated else None
    year = period("2026-03-31", net_profit=100, equity_capital=100, reserves=300, **eps)

    snapshot = frozen(
        universe=[{"symbol": "ACME", "face_value": face_value}],
        candles=candles([50] * 4, adj_factor=[0.25, 0.25, 1, 1]),
        corporate_actions=[action(kind, "2026-06-18", price_factor=0.25, applied="true")],
        fundamentals=[*year, *filter(None, [count])],
    )

    assert [row_of(snapshot)[name] for name in ("market_cap_cr", "pe", "pb")] == [2000, 20, 5]


def test_a_workbooks_adjusted_count_stands_in_for_a_bonus_that_is_not_on_record_and_says_so():
    counts = [
        line("shares_outstanding", 1e8, "balance", "shares"),
        line("adjusted_shares", 2e8, "balance", "shares"),
    ]
    year = period("2026-03-31", net_profit=100, eps=5, equity_capital=100, reserves=900)

    snapshot = frozen(fundamentals=[*year, *counts])

    assert (row_of(snapshot)["roe_pct"], row_of(snapshot)["pb"]) == (10, 2)
    assert "2.00 shares for each one" in notes_of(snapshot, "unrecorded_action")[0]


def test_the_exchanges_later_count_sets_the_market_cap_and_not_the_book_value():
    count = line("shares_outstanding", 2.5e8, "balance", "shares", "2026-05-15", "D") | {"basis": None}

    row = row_of(frozen(fundamentals=[*period("2026-03-31", **YEAR), count]))

    assert (row["market_cap_cr"], row["book_value"]) == (2500, 25)


def test_a_demerger_leaves_the_share_count_alone_and_outdates_the_book_value():
    snapshot = frozen(
        candles=candles([100, 40]),
        corporate_actions=[action("demerger", "2026-06-19")],
        fundamentals=period("2026-03-31", **YEAR),
    )

    assert row_of(snapshot)["market_cap_cr"] == 800
    assert "demerger" in row_of(snapshot)["missing"]["pb"]


def overdue(date, quarter_end, **more):
    figures = [*period("2025-03-31", revenue=4), *period(quarter_end, freq="Q", revenue=1, **more)]
    return row_of(frozen(date, fundamentals=figures))["results_overdue_days"]


def test_a_quarter_is_due_45_days_after_its_end_and_a_years_last_after_60():
    assert [overdue(f"2025-11-{day}", "2025-06-30") for day in (14, 17)] == [0, 3]
    assert [overdue(date, "2025-12-31") for date in ("2026-05-29", "2026-06-01")] == [0, 2]


def test_undated_results_are_not_overdue_while_the_lag_may_hide_them():
    assert [overdue(date, "2025-06-30", published_at=None) for date in ("2025-11-28", "2025-12-01")] == [0, 2]


def test_piotroski_counts_the_tests_passed():
    def year(end, revenue, profit, cash, debt):
        lines = {"operating_profit": 200, "total_assets": 1000, "equity_capital": 100, "eps": profit / 10}
        rows = period(end, revenue=revenue, net_profit=profit, borrowings=debt, **lines)
        more = {"cfo": cash, "current_assets": 300, "current_liabilities": debt}
        return [*rows, *(line(item, value, "balance", "inr_crore", end) for item, value in more.items())]

    # It fails on cash against profit, and on its margin.
    figures = [*year("2025-03-31", 900, 80, 70, 200), *year("2026-03-31", 1000, 100, 90, 150)]

    assert row_of(frozen(fundamentals=figures))["piotroski"] == 7


def test_a_real_roe_far_above_the_reported_one_is_shown_beside_it():
    """Glenmark's accounts give 1,362 over the mean of 8,849 and 10,512."""
    notes = {note.split(":")[0]: note for note in notes_of(real_snapshot(), "roe_differs")}

    assert "taken as 30.5%, but is 14.1%" in notes["GLENMARK"]
    assert "TCS" not in notes


def test_real_companies_have_the_figures_of_their_published_accounts():
    snapshot = real_snapshot()

    assert round(row_of(snapshot, "GLENMARK")["pe"], 1) == 45.9
    assert round(row_of(snapshot, "HDFCBANK")["book_value"], 1) == 377.9
    assert round(row_of(snapshot, "KPIL")["debt_to_equity"], 2) == 0.46
    assert row_of(snapshot, "GMRAIRPORT")["market_cap_cr"] == pytest.approx(
        1056 * row_of(snapshot, "GMRAIRPORT")["close"]
    )
    assert row_of(snapshot, "VEDL")["market_cap_cr"] == pytest.approx(391 * 300.8, rel=0.01)
    assert row_of(real_snapshot("2026-08-21"), "CHALET")["results_overdue_days"] == 7
