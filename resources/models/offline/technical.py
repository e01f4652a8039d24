"""What the offline analyst looks for in the price."""

from resources.models.offline.rules import NEGATIVE, POSITIVE, Rule

_TREND = (
    Rule(
        POSITIVE,
        lambda c: c.price_vs_sma200_pct >= 5 and c.price_vs_sma50_pct >= 1,
        "The price is {price_vs_sma200_pct} above its 200-day average, "
        "and {price_vs_sma50_pct} above its 50-day average.",
        "price_vs_sma200_pct < 0 or price_vs_sma50_pct < 0",
        "The long trend and the recent one both point up.",
        0.6,
    ),
    Rule(
        POSITIVE,
        lambda c: c.price_vs_sma200_pct >= 3,
        "The price is {price_vs_sma200_pct} above its 200-day average.",
        "price_vs_sma200_pct < 0",
        "The long trend is up, though not yet by much or not in recent weeks.",
        0.4,
    ),
    Rule(
        NEGATIVE,
        lambda c: c.price_vs_sma200_pct <= -5 and c.price_vs_sma50_pct <= -1,
        "The close of {close} is below its 200-day average of {sma200} and its 50-day average of {sma50}.",
        "close > sma200 or close > sma50",
        "The long trend and the recent one both point down.",
        0.6,
    ),
    Rule(
        NEGATIVE,
        lambda c: c.price_vs_sma200_pct <= -2,
        "The close of {close} is below its 200-day average of {sma200}.",
        "close > sma200",
        "The long trend has not turned up.",
        0.4,
    ),
    Rule(
        NEGATIVE,
        lambda c: c.price_vs_sma50_pct <= -3,
        "The close of {close} has slipped below its 50-day average of {sma50}.",
        "close > sma50",
        "Most who bought in recent weeks are at a loss, and may sell into a rise.",
        0.35,
    ),
)

_LEVELS = (
    Rule(
        POSITIVE,
        lambda c: c.sma50_vs_sma200_pct >= 1 and c.cross_age_days <= 40 and c.price_vs_sma200_pct > 0,
        "A golden cross has just formed, with a gap of {sma50_vs_sma200_pct}.",
        "sma50_vs_sma200_pct < 0",
        "The recent trend has overtaken the long one, as it does early in most long rises.",
        0.45,
    ),
    Rule(
        NEGATIVE,
        lambda c: c.sma50_vs_sma200_pct <= -1 and c.cross_age_days <= 40,
        "A death cross has just formed, with a gap of {sma50_vs_sma200_pct}.",
        "sma50_vs_sma200_pct > 0",
        "The recent trend has sunk under the long one, as it does early in most long falls.",
        0.45,
    ),
    Rule(
        NEGATIVE,
        lambda c: c.bollinger_position_pct >= 108,
        "The price is stretched, at {bollinger_position_pct} of its Bollinger range.",
        "bollinger_position_pct < 100",
        "It has outrun its usual range of the last month, which makes today a poor day to enter.",
        0.25,
    ),
)

_MOMENTUM = (
    Rule(
        POSITIVE,
        lambda c: c.macd_hist >= 0.002 * c.close,
        "Momentum is building: the MACD histogram is positive, at {macd_hist}.",
        "macd_hist < 0",
        "The last few weeks were better than the weeks before. This signal turns quickly.",
        0.3,
    ),
    Rule(
        NEGATIVE,
        lambda c: c.macd_hist <= -0.002 * c.close,
        "Momentum is fading: the MACD histogram is negative, at {macd_hist}.",
        "macd_hist > 0",
        "The last few weeks were worse than the weeks before. This signal turns quickly.",
        0.3,
    ),
    Rule(
        POSITIVE,
        lambda c: c.return_1y_pct >= 25,
        "The 1-year return is strong, at {return_1y_pct}.",
        "return_1y_pct < 15",
        "Shares that led over a year have tended to keep leading for some months.",
        0.45,
    ),
    Rule(
        POSITIVE,
        lambda c: c.return_90d_pct >= 15,
        "The 90-day return is strong, at {return_90d_pct}.",
        "return_90d_pct < 10",
        "Buyers have been in charge for a quarter, which is longer than one piece of news lasts.",
        0.4,
    ),
    Rule(
        NEGATIVE,
        lambda c: c.return_1y_pct <= -12,
        "The 1-year return is negative, at {return_1y_pct}.",
        "return_1y_pct > 0",
        "Shares that lagged over a year have tended to keep lagging for some months.",
        0.45,
    ),
    Rule(
        NEGATIVE,
        lambda c: c.return_90d_pct <= -10,
        "The 90-day return is negative, at {return_90d_pct}.",
        "return_90d_pct > 0",
        "Sellers have been in charge for a quarter.",
        0.4,
    ),
    Rule(
        NEGATIVE,
        lambda c: c.rsi14 >= 72,
        "An RSI of {rsi14} is overbought.",
        "rsi14 < 70",
        "After so one-sided a run, a buyer today often sits through a pullback first.",
        0.4,
    ),
)

_RISK = (
    Rule(
        POSITIVE,
        lambda c: c.drawdown_52w_pct >= -4,
        "It trades near its 52-week high, with a drawdown of {drawdown_52w_pct}.",
        "drawdown_52w_pct < -10",
        "Almost nobody who bought in the past year is waiting to sell at break-even.",
        0.35,
    ),
    Rule(
        NEGATIVE,
        lambda c: c.drawdown_52w_pct <= -25,
        "It is far below its 52-week high, with a drawdown of {drawdown_52w_pct}.",
        "drawdown_52w_pct > -20",
        "Many holders are at a loss, and their selling tends to cap a recovery.",
        0.4,
    ),
    Rule(
        POSITIVE,
        lambda c: c.volatility_20d_pct <= 17,
        "Volatility is low, at {volatility_20d_pct}.",
        "volatility_20d_pct > 22",
        "A calm share can be held with a close stop.",
        0.25,
    ),
    Rule(
        NEGATIVE,
        lambda c: c.volatility_20d_pct >= 40,
        "Volatility is high, at {volatility_20d_pct}.",
        "volatility_20d_pct < 35",
        "Ordinary days can take out a sensible stop, so a position must be smaller.",
        0.4,
    ),
)

RULES = (*_TREND, *_LEVELS, *_MOMENTUM, *_RISK)
