"""From the names that a model gave to listed instruments."""

import re
import shlex
from collections.abc import Mapping, Sequence

from schemas.themes import Document, Named, Vehicle

_LEGAL_FORMS = frozenset(
    {"the", "and", "ltd", "limited", "inc", "plc", "corp", "corporation", "co", "company"}
)


def _words(name: str) -> tuple[str, ...]:
    return tuple(word for word in re.findall(r"[^\W_]+", name.lower()) if word not in _LEGAL_FORMS)


class Listings:
    def __init__(self, names: Mapping[str, str]) -> None:
        """`names` gives each ticker's company."""
        self._names = names
        self._words = {symbol: _words(name) for symbol, name in names.items()}

    def resolve(self, named: Named) -> str | None:
        """The name decides. Models guess tickers, so one only chooses among names that fit."""
        words, ticker = _words(named.name), named.ticker.upper().rpartition(":")[2].strip()
        by_ticker = [symbol for symbol in (ticker, ticker.rpartition(".")[0]) if symbol in self._names]
        if not words or named.name.upper() == ticker:
            return next(iter(by_ticker), None)
        exact = [symbol for symbol, own in self._words.items() if own == words]
        fitting = exact or [symbol for symbol, own in self._words.items() if own[: len(words)] == words]
        if chosen := [symbol for symbol in by_ticker if symbol in fitting]:
            return chosen[0]
        # One word that starts a longer name may be another company: "Hitachi" is not Hitachi Energy India.
        return fitting[0] if len(fitting) == 1 and (exact or len(words) > 1) else None

    def vehicles(
        self, named: Sequence[Named], documents: Mapping[str, Document]
    ) -> tuple[tuple[Vehicle, ...], tuple[str, ...]]:
        """Those that resolve, and the names of those that do not."""
        listed: dict[str, Vehicle] = {}
        unlisted = []
        for one in named:
            if symbol := self.resolve(one):
                phrase = " ".join(_words(one.name) or self._words[symbol])
                naming = (
                    name
                    for name, document in documents.items()
                    if f" {phrase} " in f" {' '.join(_words(f'{document.title} {document.text}'))} "
                )
                research = f"stockpicker research {shlex.quote(symbol)}"
                vehicle = Vehicle(
                    symbol=symbol, name=self._names[symbol], evidence=tuple(naming), research=research
                )
                listed.setdefault(symbol, vehicle)
            elif one.name or one.ticker:
                unlisted.append(one.name or one.ticker)
        return tuple(listed.values()), tuple(unlisted)
