"""The offline auditor: for each kind of claim, the figure elsewhere that most often undoes it."""

from dataclasses import dataclass
from typing import Any

from resources.models.offline.rules import NEGATIVE, POSITIVE, Brief, Rule
from schemas.columns import COLUMNS


@dataclass(frozen=True)
class Objection:
    targets: tuple[str, ...]
    """It answers a claim of the other side that tests one of these columns."""
    rule: Rule


_AGAINST_STRENGTHS = (
    Objection(
        ("pe",),
        Rule(
            NEGATIVE,
            lambda c: not c.is_financial and c.other_income_share_pct >= 34,
            "Other income is high, at {other_income_share_pct} of pre-tax profit.",
            "other_income_share_pct < 30",
            "The multiple looks low only because it counts income from outside the business.",
            0.7,
        ),
    ),
    Objection(
        ("pe",),
        Rule(
            NEGATIVE,
            lambda c: c.core_profit_growth_pct <= -10,
            "Core profit fell, with a change of {core_profit_growth_pct}.",
            "core_profit_growth_pct > -5",
            "A low multiple of shrinking earnings is no bargain.",
            0.6,
        ),
    ),
    Objection(
        ("profit_growth_pct",),
        Rule(
            NEGATIVE,
            lambda c: c.core_profit_growth_pct <= 3,
            "Core profit growth is weak, at {core_profit_growth_pct}.",
            "core_profit_growth_pct > 5",
            "The reported gain is a rebound, or comes from other income or tax.",
            0.7,
        ),
    ),
    Objection(
        ("profit_growth_pct", "core_profit_growth_pct", "pe"),
        Rule(
            NEGATIVE,
            lambda c: c.cash_to_profit <= 0.6,
            "Cash conversion was weak in the latest year, at {cash_to_profit}.",
            "cash_to_profit > 0.7",
            "Much of those earnings has not been collected.",
            0.6,
        ),
    ),
    Objection(
        ("pretax_margin_delta_pp",),
        Rule(
            NEGATIVE,
            lambda c: c.operating_margin_delta_pp <= -0.5,
            "The operating margin narrowed, with a change of {operating_margin_delta_pp}.",
            "operating_margin_delta_pp > 0",
            "The wider pre-tax margin did not come from operations.",
            0.6,
        ),
    ),
    Objection(
        ("revenue_growth_pct",),
        Rule(
            NEGATIVE,
            lambda c: c.pretax_margin_delta_pp <= -3,
            "The pre-tax margin narrowed, with a change of {pretax_margin_delta_pp}.",
            "pretax_margin_delta_pp > -2",
            "The extra sales were bought with margin.",
            0.6,
        ),
    ),
    Objection(
        ("roe_pct",),
        Rule(
            NEGATIVE,
            lambda c: not c.is_financial and c.leverage >= 2.5,
            "Leverage is high: liabilities are {leverage} times equity.",
            "leverage < 2",
            "A thin base of equity lifts the return on it, and would magnify a loss as much.",
            0.6,
        ),
    ),
    Objection(
        ("macd_hist", "drawdown_52w_pct"),
        Rule(
            NEGATIVE,
            lambda c: c.rsi14 >= 72,
            "An RSI of {rsi14} is overbought.",
            "rsi14 < 70",
            "The strength is that of a run that is already stretched.",
            0.5,
        ),
    ),
    Objection(
        ("macd_hist", "return_90d_pct"),
        Rule(
            NEGATIVE,
            lambda c: c.price_vs_sma200_pct <= -3,
            "The close of {close} is below its 200-day average of {sma200}.",
            "close > sma200",
            "This is a bounce inside a falling trend.",
            0.55,
        ),
    ),
    Objection(
        ("price_vs_sma200_pct", "return_1y_pct", "return_90d_pct"),
        Rule(
            NEGATIVE,
            lambda c: c.return_30d_pct <= -8,
            "The 30-day return is negative, at {return_30d_pct}.",
            "return_30d_pct > -5",
            "The gain is old, and the last month has been giving it back.",
            0.5,
        ),
    ),
    Objection(
        ("return_90d_pct", "return_5d_pct", "return_30d_pct"),
        Rule(
            NEGATIVE,
            lambda c: c.volatility_20d_pct >= 50,
            "Volatility is very high, at {volatility_20d_pct}.",
            "volatility_20d_pct < 45",
            "In a share that swings this much, a gain of that size says little.",
            0.5,
        ),
    ),
    Objection(
        ("news_count_7d", "news_count_window"),
        Rule(
            NEGATIVE,
            lambda c: c.return_30d_pct <= -8,
            "The 30-day return is negative, at {return_30d_pct}.",
            "return_30d_pct > -5",
            "The market has seen the same headline, and sold.",
            0.45,
        ),
    ),
)

_AGAINST_WEAKNESSES = (
    Objection(
        ("pe", "pb"),
        Rule(
            POSITIVE,
            lambda c: c.core_profit_growth_pct >= 35,
            "Core profit grew {core_profit_growth_pct}.",
            "core_profit_growth_pct < 25",
            "At this pace, earnings would catch up with the premium in a year or two.",
            0.5,
        ),
    ),
    Objection(
        ("drawdown_52w_pct", "return_1y_pct"),
        Rule(
            POSITIVE,
            lambda c: c.return_90d_pct >= 20,
            "The 90-day return is strong, at {return_90d_pct}.",
            "return_90d_pct < 15",
            "The fall is old, and the last quarter has been undoing it.",
            0.45,
        ),
    ),
)

OBJECTIONS = (*_AGAINST_STRENGTHS, *_AGAINST_WEAKNESSES)


def audit(brief: Brief) -> dict[str, Any]:
    return {"figures": "", "attacks": [attack for one in brief["companies"] for attack in _attacks(one)]}


def _attacks(company: Brief) -> list[dict[str, Any]]:
    """At most one attack on a claim, and each test once, since it could strike only once."""
    attacks: dict[str, dict[str, Any]] = {}  # By the column that each tests.
    for claim in sorted(company["claims"], key=lambda claim: -claim["confidence"]):
        for objection in OBJECTIONS:
            rule = objection.rule
            answers = rule.direction != claim["direction"] and set(objection.targets) & set(claim["columns"])
            if answers and rule.columns[0] not in attacks and rule.holds(company):
                lane = COLUMNS[rule.columns[0]].lane.value
                attacks[rule.columns[0]] = {"target": claim["id"], "lane": lane} | rule.claim(company)
                break
    return list(attacks.values())
