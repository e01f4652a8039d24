"""Bytes in any usual encoding, as UTF-8 with Unix line ends."""

import codecs
import re

from schemas.errors import InputError

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_NOT_TEXT = {
    b"\xd0\xcf\x11\xe0": "an old or password-protected Excel file. Save it as .xlsx or CSV",
    b"%PDF": "a PDF. Download the CSV or Excel version",
    b"\x89PNG": "a picture. Download the CSV or Excel version",
    b"\xff\xd8\xff": "a picture. Download the CSV or Excel version",
    b"7z\xbc\xaf": "a 7-Zip archive. Unpack it first",
    b"Rar!": "a RAR archive. Unpack it first",
}
_WINDOWS_PAGES = ["cp1252", "cp1251", "cp932", "gb18030", "cp949"]
_SAMPLE = 4096


class NotText(InputError):
    """The file is of a sort that holds no table."""


def to_utf8(data: bytes, name: str) -> bytes:
    for start, what in _NOT_TEXT.items():
        if data.startswith(start):
            raise NotText(f"{name} is {what}.")
    if encoding := _wide_encoding(data):
        data = data.decode(encoding, errors="replace").encode()
    elif not data.isascii():
        data = _from_bytes(data.removeprefix(codecs.BOM_UTF8))
    if b"\r" in data:
        data = data.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    # Some of the exchange's old files are padded with NUL bytes, and DOS ended a file with Ctrl-Z.
    return _without_fence(data.replace(b"\0", b"").removesuffix(b"\x1a"))


def printable(text: str, width: int = 200) -> str:
    """Outside text, fit to stand in a message."""
    shown = "".join(letter if letter.isprintable() else " " for letter in text[:width])
    return shown + "..." * (len(text) > width)


def _wide_encoding(data: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    even, odd = data[:_SAMPLE:2], data[1:_SAMPLE:2]
    for letters, padding, encoding in ((even, odd, "utf-16-le"), (odd, even, "utf-16-be")):
        if padding.count(0) > 0.7 * len(padding) and letters.count(0) < 0.1 * len(letters):
            return encoding
    return None


def _from_bytes(data: bytes) -> bytes:
    try:
        data.decode()
    except UnicodeDecodeError:
        return data.decode(_code_page(data), errors="replace").encode()
    return data


def _code_page(data: bytes) -> str:
    """Western text has its accents one or two at a time. Only longer runs point to another script."""
    run = re.search(rb"[\x80-\xff]{4}|(?:[\x81-\x9f][\x40-\xfc]){3}", data)
    if run is None:
        return "cp1252"
    from charset_normalizer import from_bytes

    lines = data[data.rfind(b"\n", 0, run.start()) + 1 :].split(b"\n", 500)[:500]
    guess = from_bytes(b"\n".join(line for line in lines if not line.isascii()), cp_isolation=_WINDOWS_PAGES)
    return best.encoding if (best := guess.best()) else "cp1252"


def _without_fence(data: bytes) -> bytes:
    """Text copied from a chat keeps its code fence. The first line stays, empty, so line numbers hold."""
    opening = re.match(rb"(\s*)```\w*[ \t]*(?=\n)", data)
    return opening[1] + data[opening.end() :].rstrip().removesuffix(b"```") if opening else data
