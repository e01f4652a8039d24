"""A backtest's charts."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

import pandas as pd

from schemas.backtest import HORIZONS, STRATEGY_LABELS, Backtest, Calibration, Estimate
from stockpicker_assets.core.backtest.performance import drawdown
from stockpicker_assets.core.reports import Chart
from stockpicker_assets.core.reports.charts import COLOURS, GREY, INK, legend_above, line_chart

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_LEAST_FOR_A_LINE = 20
"""A bin with fewer claims is drawn as a lone dot, since its hit rate is mostly chance."""
PERIOD_LABELS = {"after_cutoff": "After the cutoff", "contaminated": "Contaminated"}


def theme_label(theme: str) -> str:
    return "All themes" if theme == "score" else theme.capitalize()


def value_charts(result: Backtest, equity: pd.DataFrame) -> list[Chart]:
    values = equity.pivot(index="date", columns="strategy", values="value")
    values = pd.DataFrame({STRATEGY_LABELS[one.strategy]: values[one.strategy] for one in result.strategies})
    growth = 100 * values / values.iloc[0]
    return [
        line_chart(
            "What 100 became", growth, log=bool(growth.max(axis=None) > 2.5 * growth.min(axis=None) > 0)
        ),
        line_chart("Fall from the last peak", drawdown(values), unit="%"),
    ]


def theme_chart(result: Backtest) -> Chart:
    themes = list(dict.fromkeys(one.theme for one in result.themes))

    def draw(figure: "Figure") -> None:
        axes = figure.subplots()
        axes.axhline(0, color=GREY, linewidth=0.8)
        for offset, days in zip((-0.1, 0.1), HORIZONS, strict=True):
            found = {
                one.theme: one.correlation for one in result.themes if one.days == days and one.correlation
            }
            if found:
                places = [themes.index(theme) + offset for theme in found]
                values = [one.value for one in found.values()]
                axes.errorbar(
                    places, values, _reach(list(found.values())), fmt="o", capsize=3, label=f"{days} days"
                )
        axes.set_xticks(range(len(themes)), map(theme_label, themes), color=INK)
        axes.grid(False, axis="x")
        legend_above(axes)

    return Chart("Rank correlation with later returns, with 95% intervals", draw, wide=True)


def reliability_charts(result: Backtest) -> list[Chart]:
    groups: dict[tuple[str, str], list[Calibration]] = {}
    for one in result.calibration:
        groups.setdefault((one.model, one.period), []).append(one)
    return [
        Chart(
            f"Reliability: {model}, {PERIOD_LABELS[period].lower()}", partial(_reliability, lanes), height=3.2
        )
        for (model, period), lanes in groups.items()
    ]


def _reliability(lanes: Sequence[Calibration], figure: "Figure") -> None:
    axes = figure.subplots()
    axes.plot([0, 1], [0, 1], color=GREY, linestyle="--", linewidth=0.8, label="as stated")
    most = max(part.claims for lane in lanes for part in lane.bins)
    for lane, colour in zip(lanes, COLOURS, strict=False):
        stated, hit = [part.confidence for part in lane.bins], [part.hit_rate for part in lane.bins]
        steady = [part for part in lane.bins if part.claims >= _LEAST_FOR_A_LINE]
        axes.plot(
            [part.confidence for part in steady],
            [part.hit_rate for part in steady],
            color=colour,
            label=lane.lane,
        )
        axes.scatter(
            stated, hit, [6 + 90 * part.claims / most for part in lane.bins], color=colour, alpha=0.7
        )
    axes.set(
        xlim=(0, 1),
        ylim=(-0.02, 1.02),
        xlabel="stated confidence; a larger dot is more claims",
        ylabel="hit rate",
    )
    legend_above(axes)


def _reach(estimates: Sequence[Estimate]) -> list[list[float]]:
    return [
        [0 if one.low is None else max(one.value - one.low, 0) for one in estimates],
        [0 if one.high is None else max(one.high - one.value, 0) for one in estimates],
    ]
