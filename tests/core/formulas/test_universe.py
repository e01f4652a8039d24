import datetime as dt

import pandas as pd
import pytest

from stockpicker_assets.core.formulas import ColumnReading, Universe, parse, parse_value
from stockpicker_assets.core.formulas.readings import in_words
from stockpicker_assets.core.formulas.sentences import sentence
from tests.support.frozen import DEFAULTS
from tests.support.tables import frozen, period


@pytest.fixture(scope="module")
def snapshot():
    """FY2024 is absent."""
    years = {"2026-03-31": (200, 55.1), "2025-03-31": (0, 50.1), "2023-03-31": (25, -3)}
    return frozen(
        fundamentals=[
            row for end, (sales, net) in years.items() for row in period(end, revenue=sales, net_profit=net)
        ]
    )


@pytest.fixture(scope="module")
def acme(snapshot):
    return Universe.of(snapshot, DEFAULTS)


def test_a_missing_year_shifts_nothing(acme):
    assert acme.value(parse_value("y(revenue, 2)"), "ACME") is None
    assert acme.value(parse_value("cagr(revenue, 3)"), "ACME") == pytest.approx(100)


def test_the_last_bits_of_arithmetic_do_not_cross_a_limit(acme):
    assert acme.truth(parse("y(net_profit, 0) - y(net_profit, 1) > 5"), "ACME") is False


def test_readings_give_each_figure_once_with_its_period_and_raw_row(acme, snapshot):
    formula = parse("close > 0 and y(net_profit / revenue, 0) > 0 and sum(y(revenue, 0, 1)) > close")

    column, *lines = acme.readings(formula, "ACME")

    assert column == ColumnReading("close", 100)
    assert [(each.line, each.period_end, each.value) for each in lines] == [
        ("net_profit", dt.date(2026, 3, 31), 55.1),
        ("revenue", dt.date(2026, 3, 31), 200),
        ("revenue", dt.date(2025, 3, 31), 0),
    ]
    raw = snapshot.table("fundamentals").take([row for each in lines for row in each.rows])
    assert raw["raw_row"].tolist() == [3, 2, 4]


def test_a_fallback_reads_only_the_figure_that_it_used(acme):
    (reading,) = acme.readings(parse_value("first_known(q(revenue, 0), y(revenue, 0), close)"), "ACME")

    assert (reading.freq, reading.value) == ("y", 200)


@pytest.mark.parametrize(
    ("formula", "lacking"),
    [
        (
            "sum(y(revenue, 0, 3)) > 0",
            "y(revenue, 2) is missing (the source has no revenue for the year to Mar",
        ),
        ("y(net_profit / revenue, 1) > 0", "y(net_profit / revenue, 1) is missing (it divides by zero)"),
        (
            "cagr(net_profit, 3) > 0",
            "cagr(net_profit, 3) is missing (the earlier figure is zero or negative)",
        ),
        ("(close > 0 or sma50 > 0) and sma200 > 0", "sma200 is missing ("),
        ("sector(close) > 0", "sector(close) is missing (fewer than 5 companies"),
        ("events(auditor_left, 365) == 0", "events(auditor_left, 365) is missing ("),
    ],
)
def test_unknown_names_the_input_that_was_lacking_and_no_other(acme, formula, lacking):
    assert in_words(acme.lacking(parse(formula), "ACME")).startswith(lacking)


@pytest.mark.parametrize(
    ("last_quarter", "quarters", "expected", "freq"),
    [("2026-03-31", 4, 44, "q"), ("2025-12-31", 4, 50, "y"), ("2026-03-31", 3, 50, "y")],
    ids=["newer quarters", "the quarter closes the year", "too few quarters"],
)
def test_the_last_twelve_months_are_the_year_unless_four_newer_quarters_exist(
    last_quarter, quarters, expected, freq
):
    ends = pd.date_range(end=last_quarter, periods=quarters, freq="QE")
    accounts = [row for end in ends for row in period(end, freq="Q", revenue=11)]
    acme = Universe.of(frozen(fundamentals=accounts + period("2025-12-31", revenue=50)), DEFAULTS)
    formula = parse("ttm(revenue) > 1")

    assert acme.value(formula.operands[0], "ACME") == expected
    assert {each.freq for each in acme.readings(formula, "ACME")} == {freq}
    assert f"₹{expected}" in sentence(formula, acme, "ACME")


@pytest.mark.parametrize(
    ("last_quarter", "quarters", "expected"),
    [("2026-03-31", 8, 44), ("2025-12-31", 8, 40), ("2026-03-31", 7, None)],
)
def test_the_twelve_months_before_end_a_year_before_the_last_twelve(last_quarter, quarters, expected):
    ends = pd.date_range(end=last_quarter, periods=quarters, freq="QE")
    accounts = [row for end in ends for row in period(end, freq="Q", revenue=11)]
    accounts += period("2025-12-31", revenue=50) + period("2024-12-31", revenue=40)
    acme, formula = Universe.of(frozen(fundamentals=accounts), DEFAULTS), parse("ttm(revenue, 1) > 1")

    assert acme.value(formula.operands[0], "ACME") == expected
    if expected:
        assert f"₹{expected}" in sentence(formula, acme, "ACME")
    else:
        assert acme.lacking(formula, "ACME")


def test_what_an_older_run_did_not_store_is_unknown():
    old = Universe(pd.DataFrame({"symbol": ["ACME"], "close": [5.0]}))

    assert old.truth(parse("pe > 0 or y(revenue, 0) > 0"), "ACME") is None
    assert old.truth(parse("pe > 0 and close > 9"), "ACME") is False
    assert (
        in_words(old.lacking(parse("pe > 0"), "ACME")) == "pe is missing (this run is older than that column)"
    )
