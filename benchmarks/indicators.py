"""The technical columns, against TA-Lib's indicators by pandas `groupby` on the same table."""

import datetime as dt

import pandas as pd
import talib

from benchmarks.harness import Figure, ratio, real_data, seconds
from resources.sources.files.folder import DataFolder
from schemas.runs import Cutoff
from schemas.settings import Settings
from stockpicker_assets.core.indicators.levels import add_levels
from stockpicker_assets.core.indicators.sheet import Sheet
from stockpicker_assets.core.indicators.technical import Candles, add_technical
from stockpicker_assets.core.indicators.year import Year
from stockpicker_assets.core.market.arrays import day
from stockpicker_assets.core.market.prices import PriceHistory

DATE = dt.date(2026, 6, 19)


def measure() -> list[Figure]:
    folder = DataFolder(real_data("nse"), Settings().files)
    companies = folder.universe().table.sort_values("symbol")
    symbols = companies["symbol"]
    prices = PriceHistory(folder.candles(symbols).table, folder.corporate_actions(symbols).table, companies)
    table = prices.known_at(companies, Cutoff.at_close(DATE)).table

    def every_technical_column() -> None:
        sheet, candles = Sheet(len(symbols)), Candles(table, symbols)
        add_technical(sheet, candles, day(DATE), candles.last_day)
        add_levels(sheet, candles, Year(candles))

    ours, theirs = seconds(every_technical_column, 7), seconds(lambda: _by_ta_lib(table), 7)
    return [ratio("Technical columns, over TA-Lib by pandas groupby", ours, theirs, 1.5)]


def _by_ta_lib(table: pd.DataFrame) -> list[list[float]]:
    rows = []
    for _, own in table.groupby("symbol", observed=True):
        high, low, close = (own[name].to_numpy() for name in ("high", "low", "close"))
        series = [talib.SMA(close, days) for days in (20, 50, 200)]
        series += [
            talib.RSI(close),
            talib.ATR(high, low, close),
            *talib.MACD(close),
            *talib.BBANDS(close, 20),
        ]
        rows.append([values[-1] for values in series])
    return rows
