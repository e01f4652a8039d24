import pandas as pd
import pytest

from stockpicker_assets.core.market.mentions import CompanyNames
from tests.support.tables import frozen, headline, row_of

STORY = "Acme Motors wins an order - Mint"


def kept(*news):
    return frozen(news=news).table("news")["title"].tolist()


@pytest.mark.parametrize(
    "times",
    [
        {"published_at": "2026-06-20T09:00+05:30"},
        {"published_at": "2026-06-20T09:00+05:30", "first_seen_at": "2026-06-19T09:00+05:30"},
        {"published_at": None, "first_seen_at": "2026-06-18T09:00+05:30"},
        {"first_seen_at": "2026-06-19T15:31+05:30"},
        {"published_at": "2024-01-01T09:00+05:30", "first_seen_at": "2026-06-18T09:00+05:30"},
    ],
)
def test_a_headline_from_tomorrow_undated_unseen_or_old_is_in_no_count_and_no_evidence(times):
    snapshot = frozen(news=[headline(STORY), headline("Acme Motors recalls a van", **times)])

    assert row_of(snapshot)["news_count_window"] == 1
    assert "recalls" not in "".join(snapshot.table("evidence_index")["values"])


def test_counts_cover_seven_days_and_the_window():
    row = row_of(
        frozen(news=[headline(STORY), headline("Acme Motors opens a plant", "2026-06-01T09:00+05:30")])
    )

    assert (row["news_count_7d"], row["news_count_window"]) == (1, 2)


def test_no_headlines_at_all_is_missing_and_a_quiet_company_is_zero():
    universe = [{"symbol": "ACME", "name": "Acme Motors"}, {"symbol": "QUIET"}]

    assert "no headlines" in row_of(frozen())["missing"]["news_count_7d"]
    assert row_of(frozen(universe=universe, news=[headline(STORY)]), "QUIET")["news_count_7d"] == 0


def test_a_repeat_is_dropped_even_with_a_new_stamp_or_publisher():
    again = headline("ACME Motors wins an order! - The Economic Times", "2026-06-19T09:00+05:30")

    assert kept(again, headline(STORY)) == [STORY]
    assert kept(again, headline(STORY, "2026-01-05T09:00+05:30")) == []


@pytest.mark.parametrize(
    "title",
    [
        "Acme Motors Share Price - Upstox",
        "ACME MOTORS LTD Share Price Today - Live ACME Stock Price for NSE/BSE - Upstox",
        "Acme Motors Ltd. Share Price, Stock Price - NSE/BSE Live - NDTV Profit",
        "ACME Stock Price and Chart — NSE:ACME - TradingView",
    ],
)
def test_quote_pages_are_dropped(title):
    assert kept(headline(title)) == []


@pytest.mark.parametrize(
    "title",
    [
        "Acme Motors share price jumps 8% on a bonus issue - NDTV Profit",
        "Acme Motors share price today: up 5% after a large order - Mint",
        "Acme Motors " + "wins again " * 20_000,
    ],
    ids=["move", "today", "huge"],
)
def test_a_story_about_the_price_is_no_quote_page(title):
    assert kept(headline(title)) == [title]


NAMES = {
    "LT": "Larsen & Toubro Ltd.",
    "LTF": "L&T Finance Ltd.",
    "SBIN": "State Bank of India",
    "BANKINDIA": "Bank of India",
    "IDEA": "Vodafone Idea Ltd.",
    "TATASTEEL": "Tata Steel Ltd.",
    "TATAPOWER": "Tata Power Co. Ltd.",
    "COALINDIA": "Coal India Ltd.",
    "J&KBANK": "Jammu & Kashmir Bank Ltd.",
    "M&M.NS": "Mahindra & Mahindra Limited",
    "DRREDDY": "Dr. Reddy's Laboratories Ltd.",
    "ETERNAL": "Eternal Ltd.",
}


@pytest.mark.parametrize(
    ("symbol", "title", "named"),
    [
        ("LT", "L&T signs a pact", True),
        ("LTF", "Logitech M850 L mice launched", False),
        ("SBIN", "SBI raises rates", True),
        ("IDEA", "A bright idea for savers", False),
        ("IDEA", "Vodafone wins relief", True),
        ("TATASTEEL", "Tata Power gains", False),
        ("TATASTEEL", "Tata Steel's profit doubles", True),
        ("COALINDIA", "Coal imports fall", False),
        ("COALINDIA", "Coal India falls 6%", True),
        ("J&KBANK", "Jammu Kashmir: railway adds coaches", False),
        ("J&KBANK", "J&K Bank posts a record profit", True),
        ("M&M.NS", "M&M sales rise", True),
        ("DRREDDY", "Dr Reddy’s gets a nod", True),
        ("BANKINDIA", "Bank of India cuts rates", True),
        ("BANKINDIA", "State Bank of India cuts rates", False),
        ("BANKINDIA", "Reserve Bank of India cuts rates", False),
    ],
)
def test_a_headline_must_name_its_company(symbol, title, named):
    companies = pd.DataFrame({"symbol": list(NAMES), "name": list(NAMES.values())})

    assert CompanyNames(companies).mentioned(symbol, title) is named
