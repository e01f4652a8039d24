import io
from urllib.parse import urlencode

import openpyxl
import orjson
import pytest

from schemas.errors import InputError
from schemas.screener import SCREENER_NAMES
from schemas.settings.screen import ScreenSettings
from stockpicker_assets.core.formulas import FormulaTooLargeError, Universe, parse_value, unparse
from stockpicker_assets.core.screen import funnel, needs_fundamentals, screen, screen_config_hash
from stockpicker_assets.core.screen.moves import saved_screen_lines
from stockpicker_assets.core.screen.pages import screen_file, screen_report
from stockpicker_assets.core.screen.presets import PRESETS
from stockpicker_assets.core.screen.results import Screened
from stockpicker_assets.core.screen.screens import read_screen
from tests.support.claims import DATE
from tests.support.screening import HOSTILE, company, rows, screened, settings_with

NONE = ScreenSettings()
MARKET = (
    company("LOW", roe_pct=5, pe=10),
    company("DEAR", roe_pct=30, pe=90),
    company("GAP", missing={"roe_pct": "no yearly accounts were known"}),
    company("FAIR", roe_pct=20, pe=20, name=HOSTILE),
    company("OLD", roe_pct=40, pe=5, last_candle_age_days=30),
)


def formula(query, **settings):
    return unparse(read_screen(query, ScreenSettings(**settings)).formula)


def tried(query, *companies, **options):
    return Screened(read_screen(query, NONE, **options), Universe(rows(*companies or MARKET)))


@pytest.mark.parametrize(
    ("query", "meant"),
    [
        (
            "Market Capitalization >500 AND\r\n\r\nDebt to\nequity<.5",
            "market_cap_cr > 500 and debt_to_equity < .5",
        ),
        ("debt  > Debt 3years back\nand RSI >= 50%", "y(debt, 0) > y(debt, 3) and rsi14 >= 50"),
        ("Sales growth 5Year > 12 % OR MACD > MACD Signal", "cagr(revenue, 5) > 12 or macd > macd_signal"),
        ("Is not SME AND Pledged percentage% = 0", "is_sme == 0 and pledged_pct == 0"),
        ("Current\u00a0price > (DMA 50 + DMA 200)/2\u200b", "close > (ema50 + ema200) / 2"),
        ("2 * Change in FII holding > 1", "2 * (q(fii_pct, 0) - q(fii_pct, 1)) > 1"),
        ("EPS last year > y(eps, 1) and pe < 20", "y(eps, 0) > y(eps, 1) and pe < 20"),
    ],
)
def test_a_query_is_read_as_people_paste_it(query, meant):
    assert formula(query) == meant


def test_every_name_is_read_as_itself_though_names_begin_with_one_another():
    for known in SCREENER_NAMES.values():
        for way in (known.name, *known.variants):
            read = read_screen("pe > 0", NONE, show=[way.upper()])

            assert read.show == {way.upper(): parse_value(known.formula)}


def test_names_that_only_approximate_are_marked():
    names = tried("Price to Earning < Industry PE AND Current price > 1").heading()["names"]

    assert [(each["formula"], each["approximate"]) for each in names] == [
        ("pe", True),
        ("sector_pe", True),
        ("close", False),
    ]


def test_a_link_is_decoded_with_its_order():
    asked = {"sort": "price to earning", "order": "asc", "query": "Return on equity > 15% AND\r\nRSI < 70"}

    read = read_screen(f"https://www.screener.in/screen/raw/?{urlencode(asked)}", NONE)

    assert (unparse(read.formula), unparse(read.sort)) == ("roe_pct > 15 and rsi14 < 70", "-pe")


@pytest.mark.parametrize(
    ("query", "message"),
    [
        (
            "RSI > 1 AND Retrun on equity > 15",
            "character 13, 'Retrun on equity' is not a known name (is it Return on equity",
        ),
        ("MACD Previous Day > 0", "'MACD Previous Day' is not a known name (is it macd?)"),
        ("Sales growth 4Years > 9", "'Sales growth 4Years' is not a known name (is it Sales growth"),
        ("RSI > 1 AND Gross block > 0", "'Gross block' is not a known name"),
        ("RSI > 1 AND Debt to equity", "a comparison is needed"),
        ("RSI > 1\nDebt < 5", "line 2, character 1, 'debt' is not expected"),
        ("coffe can", "There is no screen 'coffe can' (is it coffee_can?)"),
        ("https://www.screener.in/screens/1/the-bull-cartel/", "holds no query"),
    ],
)
def test_what_cannot_be_read_is_an_error_and_never_a_dropped_condition(query, message):
    with pytest.raises(InputError) as raised:
        read_screen(query, NONE)

    assert message in str(raised.value)


def test_own_ratios_build_on_one_another_and_overrule_screener_s():
    ratios = {
        "Graham multiple": "Price to Earning * pb",
        "cheap": "graham  MULTIPLE < 22.5",
        "Debt": "leverage",
    }

    assert formula("cheap and Debt < 1", ratios=ratios) == "pe * pb < 22.5 and leverage < 1"


@pytest.mark.parametrize(
    ("ratios", "message"),
    [
        ({"a": "b + 1", "b": "a"}, "is defined by itself"),
        ({"a": "pee"}, "screens.ratios.a: The formula cannot be used: at character 1"),
        ({"pe": "pb"}, "cannot name a ratio"),
        (
            {"a" * n: f"{'a' * (n + 1)} + {'a' * (n + 1)}" for n in range(1, 60)} | {"a" * 60: "pe"},
            "than 1,000",
        ),
    ],
)
def test_a_ratio_that_is_wrong_or_grows_without_end_is_refused(ratios, message):
    with pytest.raises(InputError, match=message):
        formula("a > 1", ratios=ratios)


def test_an_oversized_link_is_refused():
    with pytest.raises(FormulaTooLargeError):
        read_screen("https://www.screener.in/screen/raw/?query=" + "RSI%3E1+AND+" * 5000, NONE)


@pytest.mark.parametrize("name", PRESETS)
def test_a_preset_is_a_plain_formula_with_a_sort_and_a_source(name):
    preset = read_screen(name.replace("_", " ").title(), NONE)

    assert (preset.name, preset.meanings) == (name, ())
    assert preset.sort
    assert preset.about.startswith("After ")


def test_every_company_passes_fails_or_is_unknown_with_what_it_lacked():
    document = tried("Return on equity > 15", sort="-pe", show=["PE*2", "pe < 50"]).document()

    assert [(row["symbol"], row["result"], *row["values"].values()) for row in document["rows"][:3]] == [
        ("OLD", "pass", 10, True),
        ("FAIR", "pass", 40, True),
        ("DEAR", "pass", 180, False),
    ]
    assert list(document["rows"][0]["values"]) == ["PE*2", "pe < 50"]
    assert document["rows"][3]["lacking"] == [{"input": "roe_pct", "reason": "no yearly accounts were known"}]
    assert document["counts"] == {"pass": 3, "unknown": 1, "fail": 1}


def test_a_company_s_conditions_come_with_their_values_in_the_user_s_names():
    conditions = tried("Return on equity > 15 AND pe < 50").of_company("DEAR")["conditions"]

    assert [(each["condition"], each["result"], each["values"]) for each in conditions] == [
        ("Return on equity > 15", "pass", {"Return on equity": 30}),
        ("pe < 50", "fail", {"pe": 90}),
    ]


def test_a_condition_that_no_company_has_data_for_is_called_out():
    report = screen_report(tried("Pledged percentage < 1 AND pe < 15", *MARKET), DATE, False, 7)

    assert "cannot test: Pledged percentage < 1. 2 meet every other condition." in str(report)


def test_a_file_keeps_outside_text_as_text_and_numbers_as_numbers():
    result = tried("pe == 20", MARKET[3], show=["-pe"])

    sheet = openpyxl.load_workbook(io.BytesIO(screen_file(result, DATE, False, ".xlsx")))["Companies"]

    assert (sheet["B2"].value, sheet["B2"].data_type, sheet["E2"].value) == (HOSTILE, "s", -20)
    assert "\"'=1+1" in screen_file(result, DATE, False, ".csv").decode()


def test_data_that_came_or_went_is_told_apart_from_entering_and_leaving():
    def market(**roe):
        return Universe(rows(*(company(symbol, roe_pct=value) for symbol, value in roe.items())))

    before = market(STAYS=20, ZOMATO=20, UP=5, DOWN=20, FOUND=None, LOST=20, GONE=20)
    now = market(STAYS=20, ETERNAL=20, UP=20, DOWN=5, FOUND=20, LOST=None, NEW=20)
    saved = ScreenSettings(saved={"good": "roe_pct > 15", "broken": "roe_pct >", "calm": "rsi14 > 100"})

    broken, *lines = saved_screen_lines(saved, before, now, {"ZOMATO": "ETERNAL"})

    assert broken.startswith("Setting screens.saved.broken: The formula cannot be used")
    assert lines == [
        "calm: 0 passing, and no change.",
        "good: 5 passing.",
        "good, entered: NEW, UP",
        "good, left: DOWN, GONE",
        "good, passes now, and lacked data before: FOUND",
        "good, passed before, and lacks data now: LOST",
    ]


def test_a_screen_replaces_the_gate_but_nothing_passes_without_a_fresh_price():
    table = screen(rows(*MARKET), settings_with(screens__use="Return on equity > 15")).table
    by_symbol = table.set_index("symbol")

    assert set(table["symbol"][table["passed_gate"]]) == {"DEAR", "FAIR"}
    assert by_symbol.loc["LOW", "reasons"] == "Not met: Return on equity > 15 (5 against 15)"
    assert [orjson.loads(by_symbol.loc[each, "rejections"])[0]["cause"] for each in ("GAP", "OLD")] == [
        "missing",
        "stale",
    ]
    assert (funnel(table).failed_a_rule, funnel(table).missing_data_only) == (1, 2)


@pytest.mark.parametrize(("sort", "best"), [("pe", "DEAR"), ("-pe", "FAIR")])
def test_a_sort_replaces_the_rank(sort, best):
    mine = {"mine": {"formula": "roe_pct > 15", "sort": sort}}

    table = screened(*MARKET, screens__use="Mine", screens__saved=mine, rank__candidates=1)

    assert table.index[table["shortlisted"]].tolist() == [best]


def test_a_screen_on_prices_needs_no_accounts():
    assert not needs_fundamentals(settings_with(screens__use="momentum"))
    assert needs_fundamentals(settings_with(screens__use="RSI > 50 AND Sales growth 3Years > 9"))


def test_the_screen_s_hash_covers_the_screen_in_use_and_no_other_saved_one():
    def hashed(use=None, **saved):
        return screen_config_hash(settings_with(screens__use=use, screens__saved=saved))

    assert hashed() == hashed(a="pe < 9")
    assert hashed("a", a="pe < 9") == hashed("a", a="pe < 9", b="pb < 1")
    assert len({hashed(), hashed("a", a="pe < 9"), hashed("a", a="pe < 8")}) == 3
