"""Our figure for each of Screener.in's names, against its own exports. `pytest -s` prints the docs' table."""

from functools import cache

import numpy as np
import pandas as pd
import pytest

from resources.sources.files.folder import read_source_table
from resources.tabular.file import File
from schemas.screener import SCREENER_NAMES
from stockpicker_assets.core.formulas import Universe, parse_value
from tests.support.frozen import DEFAULTS, freeze, real_tables
from tests.support.market_data import real_data

pytestmark = pytest.mark.full

JUNE_25, DECEMBER_25, JUNE_26 = "2025-06-04", "2025-12-08", "2026-06-11"
"""The trading days whose closes the exports' prices match."""
FILES = {
    JUNE_25: ("screener_export_2025-06-07.csv", "NSE Code"),
    DECEMBER_25: ("screener_export_2025-12-09.csv", "NSE Code"),
    JUNE_26: ("screener_fundamentals_2026-06-11.csv", "ticker"),
}
RENAMED = {
    "Market Capitalization": "market_cap_cr",
    "Enterprise Value": "enterprise_value_cr",
    "Price to Earning": "pe",
    "EVEBITDA": "ev_ebitda",
    "Price to book value": "pb",
    "Price to Sales": "ps",
    "Return on equity": "roe",
    "Return on capital employed": "roce",
    "Return on assets": "roa",
    "Industry PE": "industry_pe",
    "Average return on equity 3Years": "avg_roe_3y",
    "Average return on equity 5Years": "avg_roe_5y",
    "Debt to equity": "debt_equity",
    "Debt": "total_debt",
    "Interest Coverage Ratio": "interest_coverage",
    "Sales": "revenue_ttm",
    "Sales growth 3Years": "revenue_growth_3y",
    "Sales growth 5Years": "revenue_growth_5y",
    "OPM": "ebitda_margin",
    "Profit growth 3Years": "pat_growth_3y",
    "Profit growth 5Years": "pat_growth_5y",
    "Promoter holding": "promoter_holding",
    "FII holding": "fii_holding",
    "DII holding": "dii_holding",
    "Public holding": "public_holding",
}
"""The headings of the export of June 2026, which its publisher changed."""

AGREEMENT = [
    ("Market Capitalization", JUNE_26, "2%", 81),
    ("Market Capitalization", JUNE_26, "5%", 96),
    ("Debt to equity", JUNE_26, "2%", 98),
    ("Debt", JUNE_26, "2%", 94),
    ("Return on capital employed", JUNE_26, "1 pt", 98),
    ("Return on equity", JUNE_26, "1 pt", 74),
    ("Return on equity", JUNE_26, "2 pt", 86),
    ("Average return on equity 5Years", JUNE_26, "2 pt", 86),
    ("Average return on equity 3Years", JUNE_26, "2 pt", 85),
    ("Sales growth 5Years", JUNE_26, "0.5 pt", 98),
    ("Sales growth 3Years", JUNE_26, "0.5 pt", 92),
    ("Sales growth", JUNE_25, "0.5 pt", 88),
    ("Profit growth 5Years", JUNE_26, "2 pt", 67),
    ("Profit growth 3Years", JUNE_26, "2 pt", 60),
    ("Profit growth 5Years", JUNE_26, "5 pt", 84),
    ("Profit growth 3Years", JUNE_26, "5 pt", 79),
    ("Profit growth", JUNE_25, "5 pt", 61),
    ("YOY Quarterly sales growth", JUNE_25, "0.5 pt", 90),
    ("YOY Quarterly profit growth", JUNE_25, "2 pt", 54),
    ("YOY Quarterly profit growth", JUNE_25, "5 pt", 67),
    ("Price to Earning", JUNE_26, "5%", 76),
    ("Price to Earning", JUNE_26, "10%", 88),
    ("PEG Ratio", JUNE_25, "10%", 53),
    ("Price to book value", JUNE_26, "5%", 96),
    ("Price to Sales", JUNE_26, "2%", 81),
    ("Price to Sales", JUNE_26, "5%", 94),
    ("Earnings yield", JUNE_25, "10%", 79),
    ("Dividend yield", JUNE_25, "0.25 pt", 82),
    ("OPM", JUNE_26, "0.5 pt", 97),
    ("Interest Coverage Ratio", JUNE_26, "5%", 72),
    ("Net profit", DECEMBER_25, "2%", 91),
    ("Profit after tax latest quarter", DECEMBER_25, "5%", 75),
    ("EPS", JUNE_25, "2%", 95),
    ("Promoter holding", JUNE_26, "0.1 pt", 98),
    ("FII holding", JUNE_26, "0.1 pt", 98),
    ("DII holding", JUNE_26, "0.1 pt", 98),
    ("Public holding", JUNE_26, "0.1 pt", 98),
    ("Change in promoter holding", JUNE_25, "0.05 pt", 98),
    ("Return over 1year", JUNE_25, "0.5 pt", 99),
    ("Return over 3months", JUNE_25, "0.5 pt", 98),
    ("Return over 6months", JUNE_25, "0.5 pt", 98),
    ("Industry PE", JUNE_26, "25%", 38),
    ("Enterprise Value", JUNE_26, "5%", 77),
    ("EVEBITDA", JUNE_26, "5%", 59),
    ("Return on assets", JUNE_26, "2 pt", 96),
    ("Sales", JUNE_26, "5%", 98),
    *(
        (f"{name} {period}", DECEMBER_25, "5%", 95)
        for name in ("Sales", "Operating profit", "Depreciation")
        for period in (
            "latest quarter",
            "preceding quarter",
            "preceding year quarter",
            "last year",
            "preceding year",
        )
    ),
    ("Debt preceding year", DECEMBER_25, "5%", 97),
]
"""The name, the export, the tolerance, and the least share of companies, in percent, that is within it."""


def with_accounts(accounts):
    unread = {name: real_tables()[name][:0] for name in ("universe_history", "news", "announcements")}
    return real_tables() | unread | {"fundamentals": accounts}


@cache
def ours(date):
    """Without the provider's ratios, which are these very exports."""
    accounts = real_tables()["fundamentals"]
    tables = with_accounts(accounts[accounts["statement"] != "key_ratios"])
    return Universe.of(freeze(tables, date, evidence=False), DEFAULTS)


@cache
def theirs(date):
    file, symbol = FILES[date]
    export = pd.read_csv(real_data(f"screener/{file}"))
    if date == JUNE_26:
        export = export[export["source"] == "screener"].rename(columns={v: k for k, v in RENAMED.items()})
    return export.dropna(subset=symbol).drop_duplicates(symbol).set_index(symbol)


def agreement(name, date, tolerance, among=True):
    """The share that agrees, and of how many whose latest quarter we have. An export rounds to hundredths."""
    formula = SCREENER_NAMES[name].formula
    if name == "PEG Ratio":
        formula = formula.replace("3", "5")  # Screener.in's definition at the time of that export.
    quarter = ours(date).history.ends("q", "revenue")[0]
    mine = np.where(quarter == np.nanmedian(quarter), ours(date).values(parse_value(formula)), np.nan)
    given = theirs(date)[name].reindex(ours(date).symbols).to_numpy(float)
    size = float(tolerance.rstrip("% pt"))
    allowed = np.maximum(size / 100 * np.abs(given), 0.01) if tolerance.endswith("%") else size
    both = ~np.isnan(mine + given) & among
    return round(100 * (np.abs(mine - given) <= allowed + 1e-9)[both].mean()), both.sum()


@pytest.mark.parametrize(("name", "date", "tolerance", "least"), AGREEMENT)
def test_a_name_agrees_with_the_export(name, date, tolerance, least):
    share, companies = agreement(name, date, tolerance)
    print(f"\n| {name} | {date} | {companies} | {share}% in {tolerance} |")

    assert share >= least
    assert companies >= 250


@pytest.mark.parametrize(
    ("name", "date", "tolerance", "least"),
    [
        ("Sales growth", JUNE_25, "0.5 pt", 95),
        ("YOY Quarterly sales growth", JUNE_25, "0.5 pt", 98),
        ("EPS", JUNE_25, "2%", 96),
        ("Profit growth", JUNE_25, "5 pt", 61),
        ("Net profit", DECEMBER_25, "2%", 92),
        ("Sales growth 3Years", JUNE_26, "0.5 pt", 93),
        ("Price to Sales", JUNE_26, "5%", 95),
        ("OPM", JUNE_26, "0.5 pt", 98),
        ("Interest Coverage Ratio", JUNE_26, "5%", 73),
    ],
)
def test_the_gaps_close_where_both_sides_have_the_same_accounts(name, date, tolerance, least):
    """An export has standalone figures for some companies, and ours were restated since for others."""
    given, same = theirs(date).reindex(ours(date).symbols), True
    for column, rounding in (("Sales", 2), ("Sales latest quarter", 1)):
        if column in given:
            mine = ours(date).values(parse_value(SCREENER_NAMES[column].formula))
            same &= np.abs(mine - given[column].to_numpy(float)) <= rounding

    share, companies = agreement(name, date, tolerance, among=same)
    print(f"\n| {name}, same sales | {date} | {companies} | {share}% in {tolerance} |")

    assert share >= least
    assert companies >= 250


@pytest.mark.parametrize(
    ("name", "tolerance", "least"), [("YOY Quarterly sales growth", "0.5 pt", 98), ("EPS", "2%", 96)]
)
def test_the_gaps_of_2025_close_where_both_sides_have_the_same_latest_quarter(name, tolerance, least):
    """That export has standalone figures for some companies, and ours were restated since for others."""
    given = theirs(JUNE_25)["Sales latest quarter"].reindex(ours(JUNE_25).symbols).to_numpy(float)
    same = np.abs(ours(JUNE_25).values(parse_value("q(revenue, 0)")) - given) <= 1

    share, companies = agreement(name, JUNE_25, tolerance, among=same)

    assert share >= least
    assert companies >= 250


def test_interest_cover_lies_on_the_same_side_of_three():
    mine = ours(JUNE_26).values(parse_value(SCREENER_NAMES["Interest Coverage Ratio"].formula))
    given = theirs(JUNE_26)["Interest Coverage Ratio"].reindex(ours(JUNE_26).symbols).to_numpy(float)

    assert ((mine > 3) == (given > 3))[~np.isnan(mine + given)].mean() >= 0.98


@pytest.mark.parametrize("name", ["Change in FII holding", "Change in DII holding"])
def test_a_change_in_holdings_agrees_with_a_small_export_of_october_2025(name):
    """It has September's holdings. Ours are undated, so they count only some weeks later."""
    export = pd.read_csv(real_data("more-downloads/query-results.csv")).set_index("NSE Code")
    given = export[name].reindex(ours(DECEMBER_25).symbols).to_numpy(float)
    gap = np.abs(ours(DECEMBER_25).values(parse_value(SCREENER_NAMES[name].formula)) - given)
    share, companies = (
        round(100 * (gap <= 0.05 + 1e-9).sum() / np.isfinite(gap).sum()),
        np.isfinite(gap).sum(),
    )
    print(f"\n| {name} | 2025-10-31 | {companies} | {share}% in 0.05 pt |")

    assert share >= 98
    assert companies >= 50


def test_the_current_ratio_from_yahoo_s_accounts_agrees_with_the_export():
    """Only the capture of August has those lines. They are undated, so in June they would not yet count."""
    accounts = pd.read_parquet(real_data("nse-extra/statements_yahoo.parquet")).query(
        "source == 'snapstocks'"
    )
    read = read_source_table("statements", [File("yahoo.parquet", accounts.to_parquet())], DEFAULTS.files)
    rows = freeze(with_accounts(read.table), "2026-08-21", evidence=False).table("indicator_rows")
    given = theirs(JUNE_26)["current_ratio"].reindex(rows["symbol"]).to_numpy(float)
    gap = np.abs(rows["current_ratio"].to_numpy() / given - 1)
    share, companies = round(100 * (gap <= 0.05).sum() / np.isfinite(gap).sum()), np.isfinite(gap).sum()
    print(f"\n| Current ratio | {JUNE_26} | {companies} | {share}% in 5% |")

    assert share >= 86
    assert companies >= 250
