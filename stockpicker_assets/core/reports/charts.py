"""The look of every chart, the two plain kinds, and turning a chart into a picture."""

import io
import threading
from typing import TYPE_CHECKING, Any, Literal

import pandas as pd

from stockpicker_assets.core.reports.blocks import Chart
from stockpicker_assets.core.reports.text import plain

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

INK, GREY, RULE = "#1c2430", "#667085", "#e4e7ec"
GOOD, WARN, BAD = "#12805c", "#a15c07", "#c4322b"
COLOURS = ("#1f5fbf", "#e08a1e", "#7a4fc9", "#12805c", "#c4322b", "#667085", "#1aa3b8")

NARROW, WIDE = 4.4, 9.0
"""In inches. A narrow chart's text is still readable when it fills a phone's width."""

_STYLE: dict[Any, Any] = {
    "font.family": "sans-serif",
    "font.sans-serif": ["DejaVu Sans", "Verdana"],
    "font.size": 8,
    "text.color": INK,
    "text.parse_math": False,
    "axes.edgecolor": RULE,
    "axes.labelcolor": GREY,
    "axes.prop_cycle": f"cycler(color={list(COLOURS)})",
    "axes.grid": True,
    "axes.axisbelow": True,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.formatter.useoffset": False,
    "grid.color": "#eef0f3",
    "xtick.color": GREY,
    "ytick.color": GREY,
    "xtick.major.size": 0,
    "ytick.major.size": 0,
    "ytick.minor.size": 0,
    "legend.frameon": False,
    "legend.handlelength": 1.2,
    "legend.columnspacing": 1.0,
    "lines.linewidth": 1.3,
    "date.converter": "concise",
    "svg.fonttype": "none",
    "svg.hashsalt": "stockpicker",
}
# Matplotlib's style is global, and the dashboard draws from several threads.
_DRAWING = threading.Lock()


def picture(chart: Chart, width: float, kind: Literal["svg", "png"]) -> bytes:
    """The same chart always gives the same bytes."""
    import matplotlib  # Half a second, which pages without pictures do not need.
    from matplotlib.figure import Figure

    with _DRAWING, matplotlib.rc_context(_STYLE):
        figure = Figure(figsize=(width, chart.height), layout="constrained")
        chart.draw(figure)
        out = io.BytesIO()
        figure.savefig(out, format=kind, dpi=170, metadata={"Date": None} if kind == "svg" else None)
    return out.getvalue()


def legend_above(axes: "Axes") -> None:
    from matplotlib.figure import Figure

    figure = axes.get_figure(root=True)
    narrow = isinstance(figure, Figure) and figure.get_figwidth() < WIDE
    longest = max(map(len, axes.get_legend_handles_labels()[1]), default=0)
    columns = max(1, (58 if narrow else 125) // (longest + 5))
    axes.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=columns, borderaxespad=0.2, borderpad=0)


def line_chart(
    title: str, frame: pd.DataFrame, unit: str = "", log: bool = False, wide: bool = True
) -> Chart:
    """A line for each column, along the index."""

    def draw(figure: "Figure") -> None:
        from matplotlib.ticker import LogLocator, NullFormatter

        axes = figure.subplots()
        for name in frame:
            axes.plot(frame.index, frame[name], label=plain(str(name)))
        if log:
            axes.set_yscale("log")
            axes.yaxis.set_major_locator(LogLocator(subs=(1, 1.5, 2, 3, 5, 7)))
            axes.yaxis.set_minor_formatter(NullFormatter())
        axes.yaxis.set_major_formatter(lambda value, _: f"{value:,.10g}")
        axes.set_ylabel(unit)
        axes.margins(x=0.01)
        if len(frame.columns) > 1:
            legend_above(axes)

    return Chart(title, draw, height=3.0, wide=wide)


def bar_chart(title: str, values: pd.Series, unit: str = "") -> Chart:
    """A labelled bar for each entry, top to bottom."""

    def draw(figure: "Figure") -> None:
        axes = figure.subplots()
        colours = [BAD if value < 0 else COLOURS[0] for value in values]
        bars = axes.barh(range(len(values)), values.fillna(0), color=colours, height=0.62)
        labels = ["missing" if pd.isna(v) else f"{v:,.{0 if abs(v) >= 1000 else 2}f}" for v in values]
        axes.bar_label(bars, [label.removesuffix(".00") for label in labels], padding=3)
        axes.set_yticks(range(len(values)), [plain(str(name)) for name in values.index], color=INK)
        axes.invert_yaxis()
        axes.set_xlabel(unit)
        axes.margins(x=0.18)
        axes.grid(False, axis="y")

    return Chart(title, draw, height=0.7 + 0.27 * len(values))
