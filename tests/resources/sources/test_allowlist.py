import re
from pathlib import Path
from urllib.parse import parse_qsl, unquote

import httpx
import pytest
from hypothesis import given
from hypothesis import strategies as st

import resources
from resources.sources.allowlist import Read
from resources.sources.economy.reads import SERVICE as ECONOMY
from resources.sources.upstox.reads import SERVICE as UPSTOX
from resources.sources.yahoo.reads import SERVICE as YAHOO
from schemas.errors import InputError, RefusedError

ISIN = "INE000A01012"
KEY = f"NSE_EQ|{ISIN}"
GOOD = {
    "instrument_master": {},
    "daily_candles": {"key": KEY, "to": "2026-09-18", "from": "2022-09-19"},
    "intraday_daily_candle": {"key": "NSE_INDEX|Nifty 500"},
    "key_ratios": {"isin": ISIN, "type": "standalone"},
    "income_statement": {"isin": ISIN, "time_period": "quarterly", "fs": "true"},
    "balance_sheet": {"isin": ISIN},
    "news_by_instrument": {
        "category": "instrument_keys",
        "instrument_keys": f"{KEY},{KEY}",
        "page_size": "9",
    },
}
# Written from Upstox's documentation, and not from the table under test.
_KEY = r"NSE_(EQ%7CIN[A-Z0-9]{10}|INDEX%7CNifty[A-Za-z0-9%]+)"
DOCUMENTED = re.compile(
    r"https://assets\.upstox\.com/market-quote/instruments/exchange/NSE\.json\.gz"
    rf"|https://api\.upstox\.com/v3/historical-candle/({_KEY}/days/1(/\d{{4}}-\d\d-\d\d){{2}}|intraday/{_KEY}/days/1)"
    r"|https://api\.upstox\.com/v2/fundamentals/IN[A-Z0-9]{10}/(key-ratios|income-statement|balance-sheet)"
    r"(\?(&?(fs=true|time_period=(yearly|quarterly)|type=(consolidated|standalone)))+)?"
    rf"|https://api\.upstox\.com/v2/news\?category=instrument_keys&instrument_keys=(,?{_KEY})+(&page_\w+=\d+)*",
    re.ASCII,
)
ODD = st.sampled_from(
    [
        "",
        ".",
        "..",
        "/",
        "/../../order/place",
        "?",
        "#",
        "&category=holdings",
        "%2F",
        "\n",
        "\0",
        "@",
        "٣",
        " ",
    ]
) | st.text(max_size=8)


def test_upstox_has_the_seven_reads_and_no_other():
    assert {capability.name for capability in UPSTOX.capabilities} == set(GOOD)


@pytest.mark.parametrize("capability", GOOD)
def test_each_read_becomes_a_documented_url(capability):
    assert DOCUMENTED.fullmatch(UPSTOX.url(Read(capability, GOOD[capability])))


def test_the_later_date_comes_first_and_the_pipe_is_escaped_once():
    assert UPSTOX.url(Read("daily_candles", GOOD["daily_candles"])) == (
        "https://api.upstox.com/v3/historical-candle/NSE_EQ%7CINE000A01012/days/1/2026-09-18/2022-09-19"
    )


@pytest.mark.parametrize("capability", [name for name, params in GOOD.items() if params])
@given(data=st.data(), odd=ODD, cut=st.integers(0, 30), replaces=st.booleans())
def test_a_changed_parameter_is_refused_or_still_a_documented_url(capability, data, odd, cut, replaces):
    params = dict(GOOD[capability])
    name = data.draw(st.sampled_from(sorted(params)))
    params[name] = odd if replaces else params[name][:cut] + odd + params[name][cut:]
    try:
        url = UPSTOX.url(Read(capability, params))
    except RefusedError:
        return
    assert DOCUMENTED.fullmatch(str(httpx.URL(url)))


@given(capability=st.sampled_from(sorted(GOOD)), name=st.text(max_size=12), value=ODD)
def test_a_parameter_that_is_not_declared_is_refused(capability, name, value):
    with pytest.raises(RefusedError):
        UPSTOX.url(Read(capability, GOOD[capability] | {f"x{name}": value}))


@given(ticker=st.from_regex(r"[A-Z0-9^&.=/?#%-]{0,6}", fullmatch=True) | ODD)
def test_a_yahoo_ticker_is_refused_or_stays_one_segment(ticker):
    params = {"ticker": ticker, "interval": "1d", "period1": "0", "period2": "1"}
    try:
        url = httpx.URL(YAHOO.url(Read("chart", params)))
    except RefusedError:
        return
    path, _, query = url.raw_path.decode().partition("?")
    assert [unquote(segment) for segment in path.split("/")] == ["", "v8", "finance", "chart", ticker]
    assert dict(parse_qsl(query)).keys() == {"interval", "period1", "period2"}


@pytest.mark.parametrize(
    "read",
    [
        Read("place_order"),
        Read("key_ratios"),
        Read("key_ratios", {"isin": f"{ISIN}\n"}),
        Read("news_by_instrument", {"category": "holdings", "instrument_keys": KEY}),
        Read("news_by_instrument", {"category": "positions", "instrument_keys": KEY}),
        Read("news_by_instrument", {"category": "instrument_keys", "instrument_keys": ",".join([KEY] * 31)}),
        Read("intraday_daily_candle", {"key": "NSE_FO|12345"}),
        Read("daily_candles", {"key": KEY, "to": "2026-02-30", "from": "2022-01-01"}),
    ],
)
def test_reads_outside_the_table_are_refused(read):
    with pytest.raises(RefusedError, match="sent"):
        UPSTOX.url(read)


@pytest.mark.parametrize("service", [UPSTOX, YAHOO, ECONOMY], ids=lambda service: service.name)
@pytest.mark.parametrize(
    "address",
    [
        "https://example.com",
        "http://127.0.0.1.example.com",
        "http://127.0.0.1@example.com",
        "http://localhost.example.com:80",
        "http://192.0.2.1:8000",
        "ftp://127.0.0.1",
        "127.0.0.1:8000",
        "http://127.0.0.1:99999",
        "http://127.0.0.1:8000/v2/order",
    ],
)
def test_a_stand_in_must_be_on_loopback(service, address):
    with pytest.raises(InputError, match=f"{service.address_variable} must be a loopback address"):
        service.checked_address(address)


@pytest.mark.parametrize("address", ["http://127.0.0.1:8000", "http://localhost:1/", "https://[::1]:8443"])
def test_a_stand_in_replaces_both_hosts(address):
    urls = [UPSTOX.url(Read(name, GOOD[name]), address) for name in ("instrument_master", "key_ratios")]
    assert all(url.startswith(address.rstrip("/") + "/") for url in urls)


def test_no_order_holdings_or_funds_call_exists_in_the_code():
    account_call = re.compile(r"/v[23]/(order|portfolio|user|trade|charges)|get-funds|long-term-holdings")
    sources = list(Path(resources.__file__).parent.rglob("*.py"))
    assert len(sources) > 20
    assert [path.name for path in sources if account_call.search(path.read_text())] == []
