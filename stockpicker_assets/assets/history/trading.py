"""A backtest's last steps. They import no Dagster, so that a further screen on stored rows starts at once."""

import datetime as dt
from functools import cached_property

import pandas as pd

from resources.home import Home
from resources.stores.reports import publish_report
from resources.stores.runs import Run
from schemas.backtest import HTML_DOCUMENT, JSON_DOCUMENT
from schemas.graph import GRAPH
from schemas.runs import IST
from schemas.sources import Noted
from schemas.tables.backtest import DECISIONS, SUMMARY
from stockpicker_assets.core.backtest.dated_screen import DatedUniverse, columns_needed, screen_dates
from stockpicker_assets.core.backtest.history import ever_members
from stockpicker_assets.core.backtest.panel import first_close_from, index_panel, stock_panel
from stockpicker_assets.core.backtest.portfolio import tested, with_portfolio
from stockpicker_assets.core.backtest.result import assess, price_notes
from stockpicker_assets.core.backtest.strategies import Arena, all_trades, all_values
from stockpicker_assets.core.backtest.trials import require_a_known_date
from stockpicker_assets.core.market.announcements import Announcements
from stockpicker_assets.core.market.prices import PriceHistory
from stockpicker_assets.queries.backtests import backtests, load_backtest


class Trading:
    """One run's prices, prepared once for all these steps."""

    def __init__(self, home: Home, run: Run) -> None:
        self._home, self._run, self._settings = home, run, run.settings
        self._arenas: dict[dt.date, Arena] = {}

    @cached_property
    def members(self) -> pd.DataFrame:
        return self._run.table("history_members")

    @cached_property
    def prices(self) -> PriceHistory:
        candles, actions = map(self._run.table, ("history_candles", "history_actions"))
        return PriceHistory(candles, actions, ever_members(self.members))

    def arena(self, decisions: pd.DataFrame | None = None) -> Arena:
        """From the first date, or the first of `decisions` on which the screen could be tried."""
        members = self.members
        first = members["since"].min()
        if decisions is not None and decisions["unknown"].notna().any():
            first = tested(decisions)["date"].min()
        start = first.date() if self._settings.backtest.picks else first_close_from(self.prices, first.date())
        if start not in self._arenas:
            stocks = stock_panel(self.prices, start, self._run.record.cutoff.last_candle)
            self._arenas[start] = Arena(
                stocks,
                index_panel(self._run.table("history_indices"), stocks),
                start,
                members["symbol"][members["since"] == members["since"][members["since"] <= first].max()],
                in_rupees=bool((members["currency"] == "INR").all()),
            )
        return self._arenas[start]

    def screened(self) -> list[pd.DataFrame]:
        """The decisions that follow from the run's stored rows."""
        read = self._run.table
        rows = read("backtest_rows", columns_needed(self._settings))
        universe = DatedUniverse(
            rows, lambda: read("backtest_lines"), lambda: Announcements(read("history_announcements"))
        )
        return [screen_dates(universe, self._settings)] if len(rows) else []

    def decisions(self, decided: list[pd.DataFrame]) -> Noted:
        table = DECISIONS.conform(pd.concat(decided)) if decided else DECISIONS.frame()
        require_a_known_date(table)
        notes = price_notes(self.prices, self.arena(table), self._run.date)
        return Noted(with_portfolio(table, self._settings), notes)

    def trades(self, decisions: pd.DataFrame) -> pd.DataFrame:
        return all_trades(self.arena(decisions), tested(decisions), self._settings.backtest)

    def equity(self, decisions: pd.DataFrame, trades: pd.DataFrame) -> pd.DataFrame:
        return all_values(self.arena(decisions), trades, self._settings.backtest)

    def report(self, decisions: pd.DataFrame, trades: pd.DataFrame, equity: pd.DataFrame) -> pd.DataFrame:
        """Drawing takes longer than a screen's whole test, so that gets its HTML only when asked."""
        home, run = self._home, self._run
        history = [name for name, node in GRAPH.items() if node.phase == "history"]
        notes = [note for name in (*history, "backtest_decisions") for note in run.pin(name).notes]
        stored = filter(None, map(home.runs.find, decisions["dossier"].dropna().unique()))
        fictional = run.record.request.traits.fictional
        result = assess(
            run.record,
            self.arena(decisions),
            decisions,
            trades,
            equity,
            {each.id: each.record.started_at.astimezone(IST).date() for each in stored},
            [note for note in dict.fromkeys(notes) if note.symbol is None],
            (
                load_backtest(each)
                for each in backtests(home)
                if each.settings.screens.use and each.record.request.traits.fictional == fictional
            ),
        )
        documents = {JSON_DOCUMENT: result.to_bytes()}
        if not self._settings.backtest.stores_rows:
            from stockpicker_assets.core.backtest.pages import full_report
            from stockpicker_assets.core.reports.formats import render

            documents[HTML_DOCUMENT] = render(full_report(result, equity), "html")
        publish_report(home, run, "backtest", documents)
        return SUMMARY.frame(one.model_dump() for one in result.strategies)
