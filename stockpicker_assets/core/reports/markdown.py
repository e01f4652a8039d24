"""A report as GitHub-flavoured Markdown, without its charts."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from stockpicker_assets.core.reports import blocks as kit
from stockpicker_assets.core.reports.text import plain

_MARKUP = re.compile(r"[\\`*\[\]<>|~$]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])|^[#+=-](?!\d)|(?<=\s)#")
_LIST_NUMBER = re.compile(r"^(\d+)([.)])(?=\s|$)")
# GitHub's dialect links a bare address even when its punctuation is escaped. Code is never linked.
_ADDRESS = re.compile(r"((?:https?://|ftp://|www\.|[\w.+-]{1,64}@(?=[\w-]+\.))[^\s`|]*)", re.IGNORECASE)


def escape(text: str) -> str:
    """Markdown that shows exactly this text: no tag, link, image, emphasis or formula."""
    parts = _ADDRESS.split(plain(text))
    escaped = (f"`{part}`" if odd % 2 else _MARKUP.sub(r"\\\g<0>", part) for odd, part in enumerate(parts))
    return _LIST_NUMBER.sub(r"\1\\\2", "".join(escaped))


def to_markdown(report: kit.Report) -> str:
    parts = [f"# {escape(report.title)}", escape(report.subtitle), *_blocks(report.blocks, level=2)]
    if report.footer:
        parts += ["---", escape(report.footer)]
    return "\n\n".join(filter(None, parts)) + "\n"


def _blocks(blocks: Iterable[kit.Block], level: int) -> Iterator[str]:
    for are_cards, run in groupby(blocks, key=lambda block: isinstance(block, kit.Card)):
        parts = [part for block in run for part in _block(block, level)]
        yield from ["\n".join(parts)] if are_cards else parts


def _block(block: kit.Block, level: int) -> Iterator[str]:
    match block:
        case kit.Section():
            badge = f": {escape(block.badge)}" if block.badge else ""
            yield f"{'#' * min(level, 6)} {escape(block.title)}{badge}"
            yield escape(block.subtitle)
            yield from _blocks(block.blocks, level + 1)
        case kit.Text():
            yield escape(block.text)
        case kit.Callout():
            yield f"> **{escape(block.text)}**"
        case kit.Bullets():
            yield "\n".join(f"- {escape(item)}" for item in block.items)
        case kit.Pairs():
            yield "\n".join(f"- **{escape(label)}:** {escape(value)}" for label, value in block.pairs)
        case kit.Tiles():
            values = [f"{tile.value} ({tile.note})" if tile.note else tile.value for tile in block.tiles]
            yield _grid(kit.Grid([tile.label for tile in block.tiles], [values]))
        case kit.Grid():
            yield _grid(block)
        case kit.Card():
            yield _card(block)


def _grid(grid: kit.Grid) -> str:
    rule = ["--:" if position in grid.right else "---" for position in range(len(grid.columns))]
    rows = [
        [f"**{escape(cell.text)}**" if cell.badge else escape(cell.text) for cell in row]
        for row in grid.cells
    ]
    return "\n".join(f"| {' | '.join(row)} |" for row in [list(map(escape, grid.columns)), rule, *rows])


def _card(card: kit.Card) -> str:
    tag = f"**{escape(card.tag)}:** " if card.tag else ""
    lines = [*card.lines, ("ID", card.ref)] if card.ref else card.lines
    return "\n".join(
        [f"- {tag}{escape(card.title)}", *(f"  - {escape(label)}: {escape(text)}" for label, text in lines)]
    )
