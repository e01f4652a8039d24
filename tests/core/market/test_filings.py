import pandas as pd
import pytest

from schemas.runs import Cutoff
from stockpicker_assets.core.market.filings import Filings
from stockpicker_assets.core.market.prices import PriceHistory
from tests.support.frozen import DEFAULTS, real_snapshot
from tests.support.tables import action, candles, frozen, notes_of, period, ratios, row_of, tables


def known_on(date, figures):
    return frozen(date, fundamentals=figures).table("fundamentals")["value"].tolist()


def test_results_published_after_the_close_are_seen_the_next_day():
    results = period("2025-03-31", revenue=7, published_at=pd.Timestamp("2025-05-08T12:30Z"))

    assert (known_on("2025-05-08", results), known_on("2025-05-09", results)) == ([], [7])


@pytest.mark.parametrize(("freq", "eve", "day"), [("Y", "06-28", "06-29"), ("Q", "05-29", "05-30")])
def test_undated_accounts_count_90_days_after_a_year_and_60_after_a_quarter(freq, eve, day):
    results = period("2025-03-31", freq=freq, revenue=7, published_at=None)

    assert (known_on(f"2025-{eve}", results), known_on(f"2025-{day}", results)) == ([], [7])


def test_what_a_live_source_served_is_known_from_that_day():
    source = tables(fundamentals=period("2026-03-31", revenue=7, published_at=None, fetched="2026-05-10"))
    filings = Filings(source["fundamentals"], DEFAULTS.data, live=True)
    prices = PriceHistory(source["candles"], source["corporate_actions"], source["universe"])

    def rows(day):
        return len(
            filings.known_at(source["universe"], Cutoff.at_close(pd.Timestamp(day).date()), prices).table
        )

    assert (rows("2026-05-09"), rows("2026-05-10")) == (0, 1)


def test_a_providers_ratio_counts_from_its_day_for_30_days():
    figures = ratios("2026-05-01", pe=20)

    assert [known_on(f"2026-{day}", figures) for day in ("04-30", "05-01", "05-31", "06-01")] == [
        [],
        [20],
        [20],
        [],
    ]


def test_ratios_fetched_in_2026_are_not_used_for_2025_and_restatements_are_owned_up_to():
    snapshot = real_snapshot("2025-06-06")

    assert "key_ratios" not in set(snapshot.table("fundamentals")["statement"])
    assert row_of(snapshot, "TCS")["basis"]["pe"] == "derived from the accounts"
    assert "restatement" in notes_of(snapshot, "restated_accounts")[0]


def test_a_restated_figure_replaces_the_first_only_once_it_is_published():
    restated = period("2025-03-31", revenue=9, published_at=pd.Timestamp("2025-09-01T00:00Z"))
    figures = [*restated, *period("2025-03-31", revenue=7)]

    assert (known_on("2025-08-29", figures), known_on("2025-09-01", figures)) == ([7], [9])


@pytest.mark.parametrize(("fetched", "eps"), [("2026-06-16", 10), ("2026-06-19", 5), (None, 5)])
@pytest.mark.parametrize("date", ["2026-06-17", "2026-06-19"])
def test_eps_follows_the_price_across_a_split_whenever_it_was_fetched(fetched, eps, date):
    split = candles([50] * 5, adj_factor=[0.5, 0.5, 0.5, 1, 1])

    snapshot = frozen(date, candles=split, fundamentals=period("2026-03-31", eps=eps, fetched=fetched))

    assert row_of(snapshot)["pe"] == 10


@pytest.mark.parametrize("closes", [[100, 100, 50, 50], [50, 50, 50, 50]])
def test_without_factors_the_actions_put_older_eps_on_the_new_basis(closes):
    snapshot = frozen(
        candles=candles(closes),
        corporate_actions=[action("split", "2026-06-18", price_factor=0.5)],
        fundamentals=period("2026-03-31", eps=10, fetched="2026-06-16"),
    )

    assert row_of(snapshot)["pe"] == 10


def test_a_demerger_does_not_make_the_parent_look_cheap():
    snapshot = frozen(
        candles=candles([100, 40]),
        corporate_actions=[action("demerger", "2026-06-19")],
        fundamentals=period("2026-03-31", eps=5),
    )

    assert row_of(snapshot)["pe"] == 20
