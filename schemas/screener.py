"""Screener.in's names for its ratios, each as a formula, for pasted queries and imported exports."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

PROFIT = "Screener.in leaves out exceptional items and minority interests, and we cannot"
FROM_A_LOSS = f"{PROFIT}; growth from a loss is unknown here"
SPANS = (3, 5, 7, 10)


@dataclass(frozen=True)
class ScreenerName:
    name: str
    formula: str
    differs: str = ""
    """How our figure only approximates theirs. Empty where the two have one definition."""
    variants: tuple[str, ...] = ()

    @property
    def item(self) -> str:
        """What an export's own value of it is stored as, where it is not one of our columns."""
        return "screener_" + re.sub(r"\W+", "_", self.name.lower())


def _growth(now: str, before: str) -> str:
    return f"100 * ({now} - {before}) / abs({before})"


def _ttm_growth(line: str) -> str:
    """Quarters reach back less far than years, so a past date may have only years."""
    trailing = _growth(f"ttm({line})", f"ttm({line}, 1)")
    return f"first_known({trailing}, {_growth(f'y({line}, 0)', f'y({line}, 1)')})"


_EBIT = "profit_before_tax + interest"
_WORKING_CAPITAL = "working_capital_days * revenue / 365"
_NO_CASH = "our enterprise value is market cap and debt, with no cash taken off"
_RETURN = "it is a provider's where one is fresh, and otherwise ours, which keeps exceptional gains"
_FROM_DAYS = "working capital is worked back from its days of revenue"
_INCOME = (
    ("Sales", "revenue", ""),
    ("Operating profit", "operating_profit", ""),
    ("Other income", "other_income", ""),
    ("Interest", "interest", ""),
    ("Depreciation", "depreciation", ""),
    ("EBIT", _EBIT, "Screener.in leaves out exceptional items, and we cannot"),
    ("Profit before tax", "profit_before_tax", ""),
    ("Net profit", "net_profit", ""),
    ("Profit after tax", "net_profit", PROFIT),
    ("EPS", "eps", ""),
)
_PERIODS = {
    "last year": ("y", 0),
    "preceding year": ("y", 1),
    "latest quarter": ("q", 0),
    "preceding quarter": ("q", 1),
    "2quarters back": ("q", 2),
    "3quarters back": ("q", 3),
    "preceding year quarter": ("q", 4),
}


def _accounts() -> Iterator[ScreenerName]:
    for name, lines, differs in _INCOME:
        yield ScreenerName(name, "eps_ttm" if name == "EPS" else f"ttm({lines})", differs)
        for words, (freq, back) in _PERIODS.items():
            yield ScreenerName(f"{name} {words}", f"{freq}({lines}, {back})", differs)
    for name, line in (("Debt", "debt"), ("Net block", "fixed_assets"), ("Capital work in progress", "cwip")):
        yield ScreenerName(name, f"y({line}, 0)")
        yield ScreenerName(f"{name} preceding year", f"y({line}, 1)")
        yield from (ScreenerName(f"{name} {years}Years back", f"y({line}, {years})") for years in SPANS)
    for name, line in (("Cash from operations", "cfo"), ("Free cash flow", "free_cash_flow")):
        yield ScreenerName(f"{name} last year", f"y({line}, 0)")
        yield ScreenerName(f"{name} preceding year", f"y({line}, 1)")


def _over_years(years: int) -> Iterator[ScreenerName]:
    def total(line: str, first: int = 0) -> str:
        return f"sum(y({line}, {first}, {first + years - 1}))"

    yield ScreenerName(f"Sales growth {years}Years", f"cagr(revenue, {years})")
    yield ScreenerName(f"Profit growth {years}Years", f"cagr(net_profit, {years})", FROM_A_LOSS)
    yield ScreenerName(f"EPS growth {years}Years", f"cagr(eps, {years})", FROM_A_LOSS)
    yield ScreenerName(
        f"Average return on capital employed {years}Years",
        f"median(y(roce_pct, 0, {years - 1}))",
        variants=(f"Average ROCE {years}Years",),
    )
    yield ScreenerName(
        f"Average return on equity {years}Years",
        f"200 * {total('net_profit')} / ({total('equity')} + {total('equity', 1)})",
        PROFIT,
        (f"Average ROE {years}Years",),
    )
    yield ScreenerName(f"OPM {years}Year", f"100 * {total('operating_profit')} / {total('revenue')}")
    yield ScreenerName(f"Operating cash flow {years}years", total("cfo"))
    yield ScreenerName(f"Free cash flow {years}years", total("free_cash_flow"))


def _holdings() -> Iterator[ScreenerName]:
    yield ScreenerName("Public holding", "q(public_pct, 0)")
    for holder, line in (("Promoter", "promoter_pct"), ("FII", "fii_pct"), ("DII", "dii_pct")):
        yield ScreenerName(f"{holder} holding", f"q({line}, 0)")
        change = f"Change in {holder if holder.isupper() else holder.lower()} holding"
        yield ScreenerName(change, f"q({line}, 0) - q({line}, 1)")
        yield ScreenerName(
            f"{change} 3Years",
            f"q({line}, 0) - first_known(q({line}, 12), q({line}, 11))",
            "it spans 11 quarters where the data has no 12th",
        )
    yield ScreenerName("Pledged percentage", "pledged_pct")
    yield ScreenerName("Unpledged promoter holding", "q(promoter_pct, 0) * (1 - pledged_pct / 100)")


_RATIOS = (
    ScreenerName("Market Capitalization", "market_cap_cr", variants=("Market Capitalisation", "Market cap")),
    ScreenerName("Enterprise Value", "market_cap_cr + y(debt, 0)", _NO_CASH),
    ScreenerName("Price to Earning", "pe", PROFIT, ("Price to Earnings",)),
    ScreenerName("Industry PE", "sector_pe", "our industries are much broader than Screener.in's"),
    ScreenerName("PEG Ratio", "pe / cagr(net_profit, 3)", f"{PROFIT}; in 2025 it took five years' growth"),
    ScreenerName("Price to book value", "pb"),
    ScreenerName("Book value", "book_value"),
    ScreenerName("Price to Sales", "ps"),
    ScreenerName("EVEBITDA", "ev_ebitda", "most sources give no cash to take off"),
    ScreenerName("Earnings yield", f"100 * ttm({_EBIT}) / (market_cap_cr + y(debt, 0))", _NO_CASH),
    ScreenerName("Dividend yield", "dividend_yield_pct", "Screener.in often leaves out special dividends"),
    ScreenerName("Debt to equity", "debt_to_equity"),
    ScreenerName("Return on capital employed", "y(roce_pct, 0)"),
    ScreenerName("Return on capital employed preceding year", "y(roce_pct, 1)"),
    ScreenerName("ROCE3yr avg", "mean(y(roce_pct, 0, 2))"),
    ScreenerName("Return on equity", "roe_pct", _RETURN),
    ScreenerName("Return on assets", "roa_pct", _RETURN),
    ScreenerName(
        "Return on invested capital",
        f"y(100 * operating_profit / (fixed_assets + {_WORKING_CAPITAL}), 0)",
        _FROM_DAYS,
    ),
    ScreenerName("OPM", "100 * ttm(operating_profit) / ttm(revenue)"),
    ScreenerName("OPM last year", "y(opm_pct, 0)"),
    ScreenerName("NPM last year", "y(100 * net_profit / revenue, 0)", PROFIT),
    ScreenerName(
        "Interest Coverage Ratio",
        f"ttm({_EBIT}) / max(ttm(interest), 0.5)",
        "our accounts are in whole crores, and interest that rounds to 0 counts as 0.5",
        ("Interest Coverage",),
    ),
    ScreenerName("Current ratio", "current_ratio", "few sources give current assets and liabilities"),
    ScreenerName("Debtor days", "y(debtor_days, 0)"),
    ScreenerName("Piotroski score", "piotroski", "stand-ins replace gross margin and the current ratio"),
    ScreenerName(
        "Altman Z Score",
        f"y((1.2 * {_WORKING_CAPITAL} + 1.4 * reserves + 3.3 * ({_EBIT}) + revenue) / total_assets, 0)"
        " + 0.6 * market_cap_cr / y(total_assets - equity, 0)",
        f"{_FROM_DAYS}, and reserves stand for retained earnings",
    ),
    ScreenerName("Sales growth", _ttm_growth("revenue")),
    ScreenerName("Profit growth", _ttm_growth("net_profit"), PROFIT),
    ScreenerName("YOY Quarterly sales growth", _growth("q(revenue, 0)", "q(revenue, 4)")),
    ScreenerName("YOY Quarterly profit growth", _growth("q(net_profit, 0)", "q(net_profit, 4)"), PROFIT),
    ScreenerName("QoQ Sales", _growth("q(revenue, 0)", "q(revenue, 1)")),
    ScreenerName("QoQ Profits", _growth("q(net_profit, 0)", "q(net_profit, 1)")),
)
_PRICES = (
    ScreenerName("Current price", "close"),
    ScreenerName("DMA 50", "ema50"),
    ScreenerName("DMA 200", "ema200"),
    ScreenerName("RSI", "rsi14"),
    ScreenerName("MACD", "macd"),
    ScreenerName("MACD Signal", "macd_signal"),
    ScreenerName("High price", "high_52w"),
    ScreenerName("Low price", "low_52w"),
    ScreenerName("High price all time", "high_all_time", "it is the highest of the candles that we have"),
    ScreenerName("Down from 52w high", "-drawdown_52w_pct", variants=("From 52w high",)),
    ScreenerName("Up from 52w low", "100 * (close / low_52w - 1)"),
    ScreenerName("Return over 1week", "return_1w_pct"),
    ScreenerName("Return over 1month", "return_30d_pct"),
    ScreenerName("Return over 3months", "return_90d_pct"),
    ScreenerName("Return over 6months", "return_6m_pct"),
    ScreenerName("Return over 1year", "return_1y_pct"),
    ScreenerName("Volume", "volume"),
    ScreenerName("Volume 1week average", "volume_5d"),
    ScreenerName("Volume 1month average", "volume_20d"),
    ScreenerName("Is SME", "is_sme == 1"),
    ScreenerName("Is not SME", "is_sme == 0"),
)

SCREENER_NAMES: dict[str, ScreenerName] = {
    each.name: each
    for each in (
        *_RATIOS,
        *_PRICES,
        *_accounts(),
        *_holdings(),
        *(name for years in SPANS for name in _over_years(years)),
    )
}
