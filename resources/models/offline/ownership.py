"""What the offline analyst looks for in cash flow and in who holds the shares."""

from resources.models.offline.rules import NEGATIVE, POSITIVE, Rule

RULES = (
    Rule(
        POSITIVE,
        lambda c: c.cash_to_profit_3y >= 1.2,
        "Cash conversion is strong, at {cash_to_profit_3y} over three years.",
        "cash_to_profit_3y < 1",
        "The reported profit arrives as cash.",
        0.35,
    ),
    Rule(
        NEGATIVE,
        lambda c: c.cash_to_profit_3y <= 0.6,
        "Cash conversion is weak, at {cash_to_profit_3y} over three years.",
        "cash_to_profit_3y > 0.8",
        "Much of the reported profit sits in unpaid bills and stock, where it may never turn into cash.",
        0.6,
    ),
    Rule(
        NEGATIVE,
        lambda c: c.cash_to_profit <= 0.4,
        "Cash conversion was weak in the latest year, at {cash_to_profit}.",
        "cash_to_profit > 0.7",
        "One such year can come from growth. A second would put the profit in doubt.",
        0.35,
    ),
    Rule(
        POSITIVE,
        lambda c: c.promoter_holding_delta_pp >= 1,
        "Promoter holding rose by {promoter_holding_delta_pp}, to {promoter_holding_pct}.",
        "promoter_holding_delta_pp < 0",
        "Those who know the company best own more of it than a year ago.",
        0.3,
    ),
    Rule(
        NEGATIVE,
        lambda c: c.promoter_holding_delta_pp <= -3,
        "Promoter holding fell to {promoter_holding_pct}, a change of {promoter_holding_delta_pp}.",
        "promoter_holding_delta_pp > -1",
        "Those who know the company best have sold, or let new shares dilute them.",
        0.35,
    ),
    Rule(
        POSITIVE,
        lambda c: c.institutional_holding_delta_pp >= 3 and not c.promoter_holding_delta_pp <= -3,
        "Institutional holding rose by {institutional_holding_delta_pp}, to {institutional_holding_pct}.",
        "institutional_holding_delta_pp < 1",
        "Funds have been buying from the public, not only taking what the promoters sold.",
        0.25,
    ),
    Rule(
        NEGATIVE,
        lambda c: c.institutional_holding_delta_pp <= -3,
        "Institutional holding fell to {institutional_holding_pct}, "
        "a change of {institutional_holding_delta_pp}.",
        "institutional_holding_delta_pp > -1",
        "Funds have been leaving, and such selling tends to run for quarters.",
        0.25,
    ),
)
