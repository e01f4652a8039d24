"""The report kit. A page is described once, as blocks of plain text, and each renderer escapes it."""

from stockpicker_assets.core.reports.blocks import (
    CALL_TONES,
    Block,
    Bullets,
    Callout,
    Card,
    Cell,
    Chart,
    Grid,
    Pairs,
    Report,
    Section,
    Text,
    Tile,
    Tiles,
    Tone,
)

__all__ = [
    "CALL_TONES",
    "Block",
    "Bullets",
    "Callout",
    "Card",
    "Cell",
    "Chart",
    "Grid",
    "Pairs",
    "Report",
    "Section",
    "Text",
    "Tile",
    "Tiles",
    "Tone",
]
