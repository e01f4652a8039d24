"""Each company's last 365 days of candles."""

import numpy as np

from stockpicker_assets.core.indicators.technical import Candles


class Year:
    """Arrays have a row for each day, oldest first, and a column for each company. Short ones end in NaN."""

    def __init__(self, candles: Candles) -> None:
        before = candles.row_days_ago(365)
        self.needs = candles.needs_row(before, "a year of prices")
        # A swing point needs no whole year, so a young company gets what it has since its last gap.
        start = np.maximum(before, candles.unbroken - 1)
        self.rows = start + np.arange(max(2, int((candles.last - start).max(initial=0)) + 1))[:, None]
        self.closes = candles.run("close", start, len(self.rows))
        """From the close before the year, which the first day's return needs."""
        self.returns = np.diff(np.log(self.closes), axis=0)
        self.highs, self.lows = (candles.run(name, start + 1, len(self.rows) - 1) for name in ("high", "low"))
