"""A tiny data folder with no accounts, in which one headline tries to be code, a link and a formula."""

import numpy as np
import pandas as pd

from tests.support.runs import DATE

HEADLINE = (
    '=A1: Acme Rail wins Rs 500 crore order <script>document.title="owned"</script> '
    "[click](http://127.0.0.1:9/x) <img src=x> **bold**"
)


def write_folder(folder):
    folder.mkdir()
    names = {"ACME": "Acme Rail Ltd.", "M&M": "Mill & Mine Ltd.", "360ONE": "Circle Ltd.", "J-K": "Jute Ltd."}
    pd.DataFrame({"symbol": list(names), "name": list(names.values())}).to_csv(
        folder / "universe.csv", index=False
    )
    days, steps, candles = pd.bdate_range(end=DATE, periods=300), np.arange(300), []
    for position, symbol in enumerate(names):
        close = 100 + (0.2 - 0.09 * position) * steps + 2 * np.sin(steps * 1.3 + position)
        prices = {"open": close - 0.25, "high": close + 1, "low": close - 1, "close": close}
        candles.append(pd.DataFrame({"symbol": symbol, "date": days, **prices, "volume": 100_000}))
    pd.concat(candles).to_csv(folder / "candles.csv", index=False)
    news = {"symbol": "ACME", "published_at": "2026-06-18T10:00:00+05:30", "title": HEADLINE}
    pd.DataFrame([news]).to_csv(folder / "news.csv", index=False)
    return folder
