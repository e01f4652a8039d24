"""Tickers as brokers, Yahoo and people write them."""

import re
import unicodedata

DECORATION = r"^(?:NSE|NSE_EQ)[:|]\s*|(?:\.NS|-EQ|-BE|-BZ|\.)$"


def clean_symbol(text: str) -> str:
    return re.sub(DECORATION, "", unicodedata.normalize("NFKC", text).strip().upper())
