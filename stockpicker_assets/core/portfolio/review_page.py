"""The report on a portfolio of holdings."""

from collections.abc import Iterator, Mapping

import pandas as pd

from schemas.dossier import FICTIONAL, Company, Published
from schemas.holdings import Concentration, Position, Review, Trade
from schemas.opinions import Desk
from stockpicker_assets.core.portfolio.actions import in_short
from stockpicker_assets.core.reports import (
    Block,
    Bullets,
    Callout,
    Card,
    Cell,
    Grid,
    Report,
    Section,
    Text,
    Tile,
    Tiles,
    Tone,
)
from stockpicker_assets.core.reports.charts import bar_chart
from stockpicker_assets.core.reports.company.profile import company_cell
from stockpicker_assets.core.reports.dossier.blocks import standing, view_cell
from stockpicker_assets.core.reports.dossier.pages import long_date, receipt, subtitle
from stockpicker_assets.core.reports.text import counted, price, signed
from stockpicker_assets.core.research.pages.opinion import percent

FEW_RANKED = 30
_ACTION_TONES: dict[str, Tone] = {"add": "good", "keep": None, "exit": "bad", "sell": "bad"}


def review_report(review: Review, desk: Desk, dossier: Published, brief: bool = False) -> Report:
    """In `brief`, no holding gets a section of its own."""
    explained = [each for each in review.holdings if desk.opinion(each.symbol) and not brief]
    companies = {company.symbol: company for company in dossier.companies}
    blocks: list[Block] = [
        *([Callout(FICTIONAL)] if dossier.fictional else []),
        *map(Callout, review.warnings),
        _tiles(review),
        *([Section("What to do", list(_to_do(review, dossier.run_id)))] if review.format > 1 else []),
        Section("Holdings", [_table(review, companies), *_asides(review)]),
        *_flags(review),
        Section("Theses that broke", list(_theses(review))),
        *([_concentration(review.concentration)] if review.concentration else []),
        *(_section(each, companies[each.symbol]) for each in explained),
        *([] if brief else [Section("Receipt", [receipt(dossier)], folded=True)]),
    ]
    return Report(
        f"Review of holdings for {long_date(review.date)}", subtitle(dossier), blocks, dossier.notice
    )


def _title(position: Position) -> str:
    return (
        position.symbol
        if position.name in (None, position.symbol)
        else f"{position.symbol} · {position.name}"
    )


def _tiles(review: Review) -> Tiles:
    profit, left_out = review.profit, len(review.profit_leaves_out)
    basis = f"without {counted(left_out, 'holding')} of unknown cost" if left_out else "before tax"
    done = [each.action or each.call for each in review.holdings] + ["add"] * len(review.additions)
    names = ("exit", "keep", "add") if review.format > 1 else ("sell", "hold")
    return Tiles(
        [
            Tile("Value", price(review.value, review.currency)),
            Tile("Profit or loss", "unknown" if profit is None else price(profit, review.currency), basis),
            *(Tile(name.capitalize(), str(done.count(name))) for name in names),
            Tile("Not reviewed", str(done.count("not reviewed")), tone="muted"),
        ]
    )


def _to_do(review: Review, run_id: str) -> Iterator[Block]:
    def row(action: str, trade: Trade) -> list[str | Cell]:
        amounts = (price(amount, trade.currency) for amount in (trade.value, trade.costs))
        label = Cell(action, _ACTION_TONES[action], badge=True)
        return [label, company_cell(trade.symbol, run_id), f"{trade.quantity:,.10g}", *amounts, trade.reason]

    yield Text(in_short(review.exits, review.additions, review.free_places, review.currency))
    rows = [row("exit", each) for each in review.exits] + [row("add", each) for each in review.additions]
    if rows:
        yield Grid(
            ("Action", "Symbol", "Shares", "Value", "Costs", "Why"), rows, right=(2, 3, 4), minor=(3, 4)
        )
    if review.ranked < FEW_RANKED:
        text = f"Only {review.ranked} companies were ranked, so a rank says little. --universe names more."
        yield Text(text, muted=True)


def _table(review: Review, companies: Mapping[str, Company]) -> Grid:
    def row(position: Position) -> list[str | Cell]:
        gain, reviewed = position.profit_pct, position.call != "not reviewed"
        return [
            Cell(position.symbol, to=_title(position) if reviewed else ""),
            _action(position),
            view_cell(companies[position.symbol]) if reviewed else "",
            str(position.rank or ""),
            f"{position.quantity:,.10g}",
            "" if position.value is None else price(position.value, review.currency),
            "" if position.weight_pct is None else percent(position.weight_pct, 1),
            "" if gain is None else Cell(f"{signed(gain, 1)}%", "bad" if gain < 0 else "good"),
        ]

    exits_first = sorted(review.holdings, key=lambda each: each.action != "exit")
    columns = ("Symbol", "Action", "As a buy", "Rank", "Shares", "Value", "Weight", "On cost")
    return Grid(columns, list(map(row, exits_first)), right=range(3, 8), minor=(4, 5, 6))


def _action(position: Position) -> Cell:
    """A review of format 1 says hold or sell."""
    word = position.action or position.call
    return Cell(word, _ACTION_TONES.get(word, "muted"), badge=True)


def _flags(review: Review) -> Iterator[Section]:
    lines = [
        f"{each.symbol}, {flag.name.replace('_', ' ')}{' (serious)' * flag.serious}"
        f"{', new' * (flag.name in each.new_flags)}: {flag.sentence}"
        for each in review.holdings
        for flag in each.flags
    ]
    if lines:
        yield Section("Red flags", [Bullets(lines)])


def _asides(review: Review) -> Iterator[Block]:
    lines = [
        " ".join([f"{each.symbol} was not reviewed.", each.reason, *each.notes])
        if each.call == "not reviewed"
        else " ".join([f"{each.symbol}:", *each.notes])
        for each in review.holdings
        if each.call == "not reviewed" or each.notes
    ]
    if review.profit_leaves_out:
        lines.append(f"The total profit leaves out {', '.join(review.profit_leaves_out)}: no cost is known.")
    if lines:
        yield Bullets(lines)


def _theses(review: Review) -> Iterator[Block]:
    reviewed = [each for each in review.holdings if each.name]
    untested = [each.symbol for each in reviewed if each.theses_from is None]
    for position in reviewed:
        for thesis in (each for each in position.broken if not each.noise):
            tag = f"{position.symbol} · said on {thesis.made_on.day} {thesis.made_on:%b %Y}"
            yield Card(thesis.statement, "bad", tag, [("Since then", thesis.change)], thesis.claim)
    if noise := sum(thesis.noise for each in reviewed for thesis in each.broken):
        yield Text(f"{counted(noise, 'claim')} on prices or the economy lapsed.", muted=True)
    if len(untested) < len(reviewed) and not any(each.broken for each in reviewed):
        yield Text(
            f"None broke, of those on {counted(len(reviewed) - len(untested), 'company', 'companies')}."
        )
    if untested:
        which = "these companies" if len(untested) == len(reviewed) else ", ".join(untested)
        yield Text(
            f"No run of an earlier date argued {which}, so there is no thesis to test yet. "
            "The next review will test today's.",
            muted=True,
        )


def _concentration(spread: Concentration) -> Section:
    industries = pd.Series(spread.industries).sort_values(ascending=False, kind="stable")
    largest = ", ".join(f"{name} {weight:.0f}%" for name, weight in industries.head(3).items())
    summary = (
        f"The three largest holdings are {spread.top_three_pct:.0f}% of the value, and the whole is as "
        f"concentrated as {spread.effective_holdings:.1f} equal holdings. By industry: {largest}."
    )
    chart = bar_chart("Share of the value, by industry", industries, "%")
    return Section("Concentration", [*map(Callout, spread.warnings), Text(summary), chart])


def _section(position: Position, company: Company) -> Section:
    action = _action(position)
    blocks = [Text(position.action_reason or position.reason), *standing(company)]
    return Section(_title(position), blocks, action.text, action.tone, position.industry or "")
