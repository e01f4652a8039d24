"""A report for a terminal, without its charts. Text goes to Rich as `Text`, which holds no markup."""

from collections.abc import Iterable, Iterator

from rich import box
from rich.console import Console, ConsoleOptions, Group, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from stockpicker_assets.core.reports import blocks as kit
from stockpicker_assets.core.reports.text import plain

_STYLES: dict[kit.Tone, str] = {"good": "green", "warn": "yellow", "bad": "red", "muted": "dim", None: ""}
_UNLIMITED = 10_000


def to_terminal(report: kit.Report) -> RenderableType:
    heading = [_text(report.title, "bold"), *([_text(report.subtitle, "dim")] if report.subtitle else [])]
    footer = [Text(), _text(report.footer, "dim")] if report.footer else []
    return Group(*heading, *_blocks(report.blocks), *footer)


def _text(text: str, style: str = "") -> Text:
    return Text(plain(text), style=style, overflow="fold")


def _blocks(blocks: Iterable[kit.Block], after_heading: bool = False) -> Iterator[RenderableType]:
    for position, block in enumerate(each for each in blocks if not isinstance(each, kit.Chart)):
        if position or not after_heading or isinstance(block, kit.Section):
            yield Text()
        yield from _block(block)


def _block(block: kit.Block) -> Iterator[RenderableType]:
    match block:
        case kit.Section():
            badge = _text(block.badge.upper(), f"bold {_STYLES[block.tone]}")
            yield Text("  ").join(filter(None, [_text(block.title, "bold"), badge]))
            if block.subtitle:
                yield _text(block.subtitle, "dim")
            yield from _blocks(block.blocks, after_heading=True)
        case kit.Text():
            yield _text(block.text, "dim" if block.muted else "")
        case kit.Callout():
            yield _text(block.text, f"bold {_STYLES[block.tone]}")
        case kit.Bullets():
            yield _labelled(("-", item) for item in block.items)
        case kit.Pairs():
            yield _labelled(block.pairs)
        case kit.Tiles():
            yield _labelled(
                (tile.label, f"{tile.value} ({tile.note})" if tile.note else tile.value)
                for tile in block.tiles
            )
        case kit.Grid():
            yield _FittedGrid(block)
        case kit.Card():
            tag = _text(f"{block.tag}:" if block.tag else "", f"bold {_STYLES[block.tone]}")
            yield Text(" ").join(filter(None, [tag, _text(block.title)]))
            lines = [*block.lines, ("ID", block.ref)] if block.ref else block.lines
            yield Padding.indent(_labelled(lines), 2)


def _labelled(pairs: Iterable[tuple[str, str]]) -> Table:
    table = Table.grid(padding=(0, 1))
    table.add_column(style="dim", max_width=30)
    table.add_column()
    for label, value in pairs:
        table.add_row(_text(label), _text(value))
    return table


class _FittedGrid:
    """Leaves out minor columns, from the left, until the table fits the terminal."""

    def __init__(self, grid: kit.Grid) -> None:
        self._grid = grid

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> Iterator[Table]:
        for count in range(len(self._grid.minor) + 1):
            table = self._table(without=self._grid.minor[:count])
            if console.measure(table, options=options.update_width(_UNLIMITED)).maximum <= options.max_width:
                break
        yield table

    def _table(self, without: Iterable[int]) -> Table:
        grid = self._grid
        kept = sorted(set(range(len(grid.columns))) - set(without))
        table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 0, 0, 1))
        for position in kept:
            table.add_column(
                _text(grid.columns[position]), justify="right" if position in grid.right else "left"
            )
        for row in grid.cells:
            cells = (row[position] for position in kept)
            table.add_row(*(_text(c.text, f"{'bold ' * c.badge}{_STYLES[c.tone]}") for c in cells))
        return table
