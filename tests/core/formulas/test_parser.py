import pickle

import pytest

from stockpicker_assets.core.formulas import (
    FormulaError,
    FormulaTooLargeError,
    columns_in,
    conditions_of,
    lines_in,
    negate,
    parse,
    parse_value,
    unparse,
)


@pytest.mark.parametrize(
    ("written", "printed"),
    [
        ("ROE_PCT≥15% AND pe = .5", "roe_pct >= 15 and pe == .5"),
        ("30 < rsi14 < 70", "30 < rsi14 and rsi14 < 70"),
        ("pe<1 or pb<1 and close>1", "pe < 1 or pb < 1 and close > 1"),
        ("(pe<1 or pb<1) and not is_bank", "(pe < 1 or pb < 1) and not is_bank == 1"),
        ("pe - (pb - 1) > ((2 * pe) / (pb * 3))", "pe - (pb - 1) > 2 * pe / (pb * 3)"),
        ("-(pe + 1) < +2e3", "-(pe + 1) < 2e3"),
        ("falling(Q(net_profit,2,0))", "falling(q(net_profit, 0, 2))"),
        ("y(max(cfo,0)/revenue,1)>cagr(eps,5)", "y(max(cfo, 0) / revenue, 1) > cagr(eps, 5)"),
        ("ttm(revenue,0)>ttm(revenue,1)", "ttm(revenue) > ttm(revenue, 1)"),
        ("TTM(profit_before_tax+interest)>0", "ttm(profit_before_tax + interest) > 0"),
        ("events(auditor_left,365)>0", "events(auditor_left, 365) > 0"),
    ],
)
def test_a_formula_prints_in_one_form(written, printed):
    assert unparse(parse(written)) == printed


def test_a_negation_reaches_the_comparisons():
    fact = parse("falling(q(net_profit, 0, 2)) and (pe < 10 or not pb >= 2)")

    assert unparse(negate(fact)) == "not falling(q(net_profit, 0, 2)) or pe >= 10 and pb >= 2"


def test_a_formula_names_its_parts():
    formula = parse("1 < pe < pb and (y(cfo / revenue, 0) > 0 or cagr(eps, 3) > pe)")

    assert (columns_in(formula), lines_in(formula)) == (("pe", "pb"), ("cfo", "revenue", "eps"))
    assert [unparse(each) for each in conditions_of(formula)][:2] == ["1 < pe", "pe < pb"]


@pytest.mark.parametrize(
    ("text", "at", "cause"),
    [
        ("pe < 20 and roe_pc > 15", "roe_pc", "'roe_pc' is not a column (is it roe_pct?)"),
        ("pe < 20 and roe > 15", "roe >", "(is it roe_pct?)"),
        ("q(net_proft, 0) > 0", "net_proft", "is not a line of the accounts (is it net_profit?)"),
        ("y(close, 0) > 0", "close", "a column, not a line"),
        ("revenue > 5", "revenue", "give its period, as in y(revenue, 0)"),
        ("q(borrowings, 0) > 0", "borrowings", "not given for quarters: write y(borrowings, 0)"),
        ("y(revenue, 12) > 0", "12", "from 0 to 11"),
        ("q(revenue, -1) > 0", "-1", "from 0 to 15"),
        ("q(revenue, 1.5) > 0", "1.5", "from 0 to 15"),
        ("q(revenue) > 0", ") >", "the number of quarters back is expected"),
        ("pe > 0 and q(revenue, 0, 3) > 0", "q(", "only inside sum, mean"),
        ("sum(q(revenue, 0)) > 0", "sum", "takes a run of periods"),
        ("y(y(revenue, 1), 0) > 0", "y(revenue", "cannot stand inside a period"),
        ("y(3, 0) > 0", "3", "a line of the accounts is expected"),
        ("medain(y(eps, 0, 4)) > 0", "medain", "not a function (is it median?)"),
        ("events(auditer_left, 9) > 0", "auditer", "(is it auditor_left?)"),
        ("ttm(cfo) > 0", "cfo", "not given for quarters"),
        ("ttm(net_profit / revenue) > 0", "net_", "put other arithmetic outside"),
        ("ttm(revenue, 4) > 0", "4", "from 0 to 3"),
        ("ttm(opm_pct) > 0", "opm", "cannot be added up"),
        ("abs(pe, pb) > 0", "abs", "takes one value"),
        ("pe > 1,000", ",000", "without commas"),
        ("(pe < 1) + 1 > 0", "(pe", "cannot be used as a number"),
        ("pe < 1 and pb", "pb", "a comparison is needed"),
        ("pe < 1e999", "1e999", "too large a number"),
        ("pe < and pb > 1", "and", "a number or a name is expected"),
        ("__import__('os') > 0", "__import__", "not a function"),
        ("pe.real > 0", "pe.real", "not a column"),
    ],
)
def test_an_error_gives_the_place_the_cause_and_the_nearest_name(text, at, cause):
    with pytest.raises(FormulaError) as raised:
        parse(text)

    assert cause in raised.value.cause
    assert raised.value.place == text.index(at)


def test_an_error_points_at_its_place_and_crosses_a_process_boundary():
    with pytest.raises(FormulaError) as raised:
        parse("pe < 20 and\n  (pb < 3")

    assert str(pickle.loads(pickle.dumps(raised.value))).splitlines() == [
        "The formula cannot be used: at line 2, character 10, ')' is expected before the end.",
        "    (pb < 3",
        "           ^",
    ]


@pytest.mark.parametrize(
    "text",
    [
        "pe > 1 and " * 100_000,
        "(" * 17 + "pe" + ")" * 17,
        "-" * 3000 + "pe",
        "not " * 900 + "is_bank",
        "+".join(["pe"] * 1000),
        "or ".join(["1<pe "] * 400),
        "y(" + "+".join(["*".join(["cfo"] * 40)] + ["eps"] * 40) + ", 0)",
    ],
    ids=len,
)
def test_a_formula_past_a_size_limit_is_refused(text):
    with pytest.raises(FormulaTooLargeError):
        parse_value(text)
