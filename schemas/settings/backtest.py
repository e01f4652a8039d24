"""How a backtest trades and what it charges."""

from schemas.record import Record


class BacktestSettings(Record):
    pass
