"""A digest as Telegram messages: split to fit first, and escaped after."""

import html
from collections.abc import Iterator

from schemas.digest import Digest

MOST_UNITS = 4096
"""Telegram's limit for a message, in UTF-16 units of the text that it shows."""
_FOOTER_UNITS = 500
# The footer's room is always kept free, so a rerun's other cost cannot move the breaks between messages.
_ROOM = MOST_UNITS - _FOOTER_UNITS - 2


def messages(digest: Digest) -> list[str]:
    """In Telegram's HTML."""
    pages: list[list[str]] = [[]]
    used = 0
    for text, is_heading in _lines(digest):
        # A heading stays with some of what follows it.
        if used + units(text) + (_FOOTER_UNITS if is_heading else 0) > _ROOM and pages[-1]:
            pages.append([])
            used = 0
        escaped = html.escape(text, quote=False)
        pages[-1].append(f"\n<b>{escaped}</b>" if is_heading else escaped)
        used += units(text) + 1 + is_heading
    if digest.footer:
        pages[-1].append(f"\n<i>{html.escape(next(_pieces(digest.footer, _FOOTER_UNITS)), quote=False)}</i>")
    return ["\n".join(page).strip() for page in pages]


def units(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


def _lines(digest: Digest) -> Iterator[tuple[str, bool]]:
    for section in digest.sections:
        yield from ((piece, True) for piece in _pieces(section.heading, _ROOM - 1))
        yield from ((piece, False) for line in section.lines for piece in _pieces(line, _ROOM))


def _pieces(text: str, room: int) -> Iterator[str]:
    """Cut between characters, never inside one that takes two units."""
    while text:
        piece = text[:room].encode("utf-16-le")[: room * 2].decode("utf-16-le", errors="ignore")
        if piece.strip():
            yield piece
        text = text[len(piece) :]
