"""Stated confidence against what followed, and what the auditor added, on each side of a training cutoff."""

import numpy as np
import orjson
import pandas as pd

from schemas.backtest import HORIZONS, Bin, Calibration, Estimate, ModelPeriod
from stockpicker_assets.core.backtest.intervals import mean_over_dates
from stockpicker_assets.core.backtest.outcomes import excess
from stockpicker_assets.core.backtest.performance import rounded

DAYS = HORIZONS[0]
_CLAIM_FIELDS = ["model", "lane", "sign", "confidence", "struck"]


def period_of(decisions: pd.DataFrame) -> pd.Series:
    """A model may remember what followed any date up to its cutoff. An unknown cutoff compares as false."""
    unseen = decisions["date"] > decisions["training_cutoff"]
    return pd.Series(np.where(unseen, "after_cutoff", "contaminated"), decisions.index)


def judged_claims(outcomes: pd.DataFrame) -> pd.DataFrame:
    """A row for each upheld claim whose horizon has passed, with `hit` as 1 or 0."""
    argued = outcomes.assign(period=period_of(outcomes), excess=excess(outcomes, DAYS))
    argued = argued.dropna(subset=["claims", "excess"])
    rows = [
        (date, period, beaten_by, *claim)
        for date, period, beaten_by, claims in argued[["date", "period", "excess", "claims"]].to_numpy()
        for claim in orjson.loads(claims)
    ]
    claims = pd.DataFrame(rows, columns=["date", "period", "excess", *_CLAIM_FIELDS])
    return claims.assign(
        hit=(claims["excess"] * claims["sign"] > 0) * 1.0, struck=claims["struck"].astype(bool)
    )


def calibrations(claims: pd.DataFrame) -> tuple[Calibration, ...]:
    return tuple(
        Calibration(
            model=model,
            lane=lane,
            period=period,
            claims=len(own),
            mean_confidence=round(own["confidence"].mean(), 4),
            hit_rate=_hit_rate(own),
            brier=round(((own["confidence"] - own["hit"]) ** 2).mean(), 4),
            bins=tuple(
                Bin(
                    confidence=round(part["confidence"].mean(), 4),
                    hit_rate=round(part["hit"].mean(), 4),
                    claims=len(part),
                )
                for _, part in own.groupby(np.floor(own["confidence"] * 10 + 1e-9))
            ),
        )
        for (period, model, lane), own in claims.groupby(["period", "model", "lane"])
    )


def model_periods(
    outcomes: pd.DataFrame, claims: pd.DataFrame, calls: pd.Series | None
) -> tuple[ModelPeriod, ...]:
    """`calls` is the daily value of the portfolio of buys, if that was traded."""
    if outcomes["call"].isna().all():
        return ()
    periods = period_of(outcomes)
    found = []
    for period, own in outcomes.groupby(periods):
        beaten_by, dates = 100 * excess(own, DAYS), own["date"]
        after, before = (beaten_by.where(own[name] == "buy") for name in ("call", "call_before_audit"))
        added = after.groupby(dates).mean() - before.groupby(dates).mean()
        positive = claims[(claims["period"] == period) & (claims["sign"] > 0)]
        in_force = (periods == period).groupby(outcomes["date"]).first()
        found.append(
            ModelPeriod(
                period=period,
                dates=dates.nunique(),
                first=dates.min().date(),
                last=dates.max().date(),
                calls_return_pct=None if calls is None else _return_while(calls, in_force),
                buys=(own["call"] == "buy").sum(),
                buys_excess_pp=mean_over_dates(after, dates, DAYS),
                buys_before_audit=(own["call_before_audit"] == "buy").sum(),
                buys_before_audit_excess_pp=mean_over_dates(before, dates, DAYS),
                auditor_added_pp=mean_over_dates(added, added.index.to_series(), DAYS),
                struck_claims=positive["struck"].sum(),
                struck_hit_rate=_hit_rate(positive[positive["struck"]]),
                standing_hit_rate=_hit_rate(positive[~positive["struck"]]),
            )
        )
    return tuple(sorted(found, key=lambda one: one.first))


def _hit_rate(claims: pd.DataFrame) -> Estimate | None:
    return mean_over_dates(claims["hit"], claims["date"], DAYS)


def _return_while(values: pd.Series, in_force: pd.Series) -> float | None:
    """Each day belongs to the last decision before it."""
    latest = in_force.index.searchsorted(values.index, side="left") - 1
    counted = (latest >= 0) & in_force.to_numpy()[latest]
    return rounded(100 * ((1 + values.pct_change()[counted]).prod() - 1))
