"""Announcements to the exchange, each with the kind of event that it tells of, as known at a cutoff."""

import re
from functools import lru_cache, partial

import numpy as np
import pandas as pd

from schemas.lines import EVENTS
from schemas.runs import HISTORY_DAYS, Cutoff, Note
from schemas.sources import Noted
from stockpicker_assets.core.market.arrays import MICROSECONDS_A_DAY, microseconds, positions, spans

RECENT_DAYS = 30
"""Announcements this new are kept whatever they tell of."""
_pattern = partial(re.compile, flags=re.IGNORECASE)
_READ_CHARACTERS = 600
_SAME_NEWS_DAYS = 3
_SAME = ["symbol", "published_at", "category", "text"]
_OF_A_SUBSIDIARY = "a subsidiary's auditor left"
_EVENTS = pd.CategoricalDtype([*EVENTS])
_KINDS = pd.CategoricalDtype([*EVENTS, _OF_A_SUBSIDIARY])

_BY_CATEGORY = {
    "auditor_left": _pattern(r"resignation of (the )?statutory auditor"),
    "director_left": _pattern(r"resignation of (an )?independent director"),
    # A late fine is filed as "Delay/default in the payment of fines", and is no default on a debt.
    "default_or_fraud": _pattern(
        r"^defaults? (on|in)|fraud|insolvency|\bcirp\b|forensic|one.time settlement"
    ),
    "regulatory_action": _pattern(r"action\(s\) (taken|initiated)"),
    "order_won": _pattern(r"^bagging"),
    "share_issue": _pattern(r"^(rights issue|preferential issue|qualified institutional placement)"),
    "buyback": _pattern(r"^(public announcement - )?buy ?back( of shares| - tender offer| - open market)?$"),
}
_WORTH_READING = r"resign|steps? down|stepp(?:ed|ing) down|fraud|default|insolven|forensic"
_LEAVES = _pattern(r"resign|steps? down|stepp(ed|ing) down")
_SUCCESSOR = _pattern(r"(?<!resignation and )\b(re-?)?appoint(ment|ed)\b.*?(?=resign|$)")
_AUDITOR = _pattern(r"statutory auditor|resignation of (the )?auditors?\b")
_LEADER = r"(chief (executive|financial)( officer)?|\bceo\b|\bcfo\b|managing director|\bmd\b)(?! officer)"
_ANY_LEADER = _pattern(_LEADER)
_INDEPENDENT = _pattern(r"(?<!non-)(?<!non )independent director")
_DEPUTY = _pattern(rf"\b(deputy|dy|joint|jt|assistant|regional|business|division(al)?)\.? {_LEADER}")
_OF_A_DIVISION = _pattern(
    rf"{_LEADER} ?(-|–|for |\((?!ceo|cfo|md|kmp|key|designated)|  +(?!of|and|w\.e|with)\w)"
    r"(?! ?m[rs]\b)"
)
_SENIOR_MANAGER = _pattern(r"\bsmp\b|senior management")
_KEY_MANAGER = _pattern(r"\bkmp\b|key managerial")
_ANOTHER_COMPANY = _pattern(
    r"subsidiar|joint venture|associate company|"
    rf"(auditors?|{_LEADER}) (of|for) +(?!(the|our) (company|bank)|company)"
    r"((?!\bof\b).){2,60}\b(limited|ltd)\b"
)
_WRONGDOING = _pattern(
    r"\bfraud(s|ulent)?\b|forensic audit|defaulted|default (in|on) (the )?(re)?payment|"
    r"insolvency (petition|application|proceeding)|(initiation|commencement|admission) of.{0,30}insolvency"
)
_NOT_ITS_OWN = _pattern(
    r"sought clarification|resolution plan|\bbid\b|acqui|\bno (default|fraud)|"
    r"fraud (detection|prevention|management|risk)|anti.fraud|\bfines?\b"
)


def kind_of(category: str, text: str) -> str | None:
    """The exchange's category decides, unless the text tells whose auditor or which officer it was."""
    filed_as = _filed_as(category)
    said = text[:_READ_CHARACTERS].rpartition("informed the Exchange")[2]
    if _LEAVES.search(f"{category} {said}") and "sought clarification" not in said:
        who = _SUCCESSOR.sub("", said) or category
        if filed_as == "auditor_left" or _AUDITOR.search(who):
            return _OF_A_SUBSIDIARY if _ANOTHER_COMPANY.search(said) else "auditor_left"
        if _names_a_leader(who):
            return "leader_left"
        if _INDEPENDENT.search(who):
            return "director_left"
    if not filed_as and _WRONGDOING.search(said) and not _NOT_ITS_OWN.search(said):
        return "default_or_fraud"
    return filed_as


@lru_cache(maxsize=1024)
def _filed_as(category: str) -> str | None:
    return next((kind for kind, pattern in _BY_CATEGORY.items() if pattern.search(category)), None)


def _names_a_leader(who: str) -> bool:
    if not _ANY_LEADER.search(who) or _ANOTHER_COMPANY.search(who):
        return False
    if _SENIOR_MANAGER.search(who) and not _KEY_MANAGER.search(who):
        return False
    return bool(_ANY_LEADER.search(_OF_A_DIVISION.sub("", _DEPUTY.sub("", who))))


class Announcements:
    """A source's whole table, classified once."""

    def __init__(self, source: pd.DataFrame) -> None:
        self._table = source
        categories = source["category"].array
        by_category = _codes([kind_of(name, "") for name in categories.categories])
        self._kind = by_category[categories.codes] if len(source) else np.zeros(0, np.int8)
        rows = np.flatnonzero(source["text"].notna())
        told = source[["category", "text"]].take(rows)
        words = (told["category"].astype("str") + " " + told["text"]).str.lower()
        worth = words.str.contains(_WORTH_READING).to_numpy()
        pairs = zip(told["category"][worth].tolist(), told["text"][worth].tolist(), strict=True)
        self._kind[rows[worth]] = _codes([kind_of(*pair) for pair in pairs])
        self._time = source["published_at"].dt.tz_localize(None).to_numpy("datetime64[us]").view(np.int64)
        self._owner = source["symbol"].array.codes
        # Complex numbers sort by one part and then the other, and a time leaves no room in one integer.
        key = self._owner + 1j * self._time
        self._order = np.argsort(key, kind="stable")
        self._key = key[self._order]
        eventful = np.flatnonzero(self._kind >= 0)
        self._eventful = eventful[~source[_SAME].take(eventful).duplicated().to_numpy()]

    def known_at(self, companies: pd.DataFrame, cutoff: Cutoff, recent_days: int = RECENT_DAYS) -> Noted:
        """Each company's first and last announcement stay too, since they show what the source covers."""
        rows, kinds = self._known(companies, cutoff, recent_days)
        table = self._table.take(rows).assign(kind=kinds)
        table = table.sort_values(_SAME, ascending=[True, False, True, True]).drop_duplicates(_SAME)
        return Noted(table.reset_index(drop=True), _ended(table["published_at"].max(), cutoff))

    def events_at(self, companies: pd.DataFrame, cutoff: Cutoff) -> pd.DataFrame:
        """Enough of that table to count events, without its texts or its order."""
        rows, kinds = self._known(companies, cutoff, 0)
        columns = {name: self._table[name].array.take(rows) for name in ("symbol", "published_at")}
        return pd.DataFrame(columns | {"kind": kinds})

    def _known(
        self, companies: pd.DataFrame, cutoff: Cutoff, recent_days: int
    ) -> tuple[np.ndarray, pd.Categorical]:
        now = microseconds(cutoff.at)
        since, recently = (now - days * MICROSECONDS_A_DAY for days in (HISTORY_DAYS, recent_days))
        owners = positions(companies["symbol"], self._table["symbol"].cat.categories)

        def passed(times: np.ndarray | int) -> np.ndarray:
            return np.searchsorted(self._key, owners + 1j * times, "right")

        first, end = passed(since), passed(now)
        owners, first, end = (each[first < end] for each in (owners, first, end))
        earliest, latest = self._key[first].imag, self._key[end - 1].imag
        ends = np.append(spans(first, passed(earliest)), spans(passed(np.minimum(latest - 1, recently)), end))
        plain, time = self._order[ends], self._time[self._eventful]
        eventful = self._eventful[(since < time) & (time <= now)]
        eventful = eventful[np.isin(self._owner[eventful], owners, kind="table")]
        rows = np.sort(np.append(eventful, plain[self._kind[plain] < 0]))
        kinds = self._own_kinds(rows)
        return rows, pd.Categorical.from_codes(np.where(kinds < len(EVENTS), kinds, -1), dtype=_EVENTS)

    def _own_kinds(self, rows: np.ndarray) -> np.ndarray:
        """A subsidiary's auditor is also filed under the general category, with no word of whose it is."""
        kind, time, owner = self._kind[rows], self._time[rows], self._owner[rows]
        others = np.flatnonzero(kind == _KINDS.categories.get_loc(_OF_A_SUBSIDIARY))
        left = np.flatnonzero(kind == _KINDS.categories.get_loc("auditor_left"))[:, None]
        near = np.abs(time[others] - time[left]) <= _SAME_NEWS_DAYS * MICROSECONDS_A_DAY
        for at in left[(near & (owner[others] == owner[left])).any(axis=1), 0]:
            text = self._table["text"].iloc[rows[at]]
            if not (isinstance(text, str) and re.search("of the (company|bank)", text, re.IGNORECASE)):
                kind[at] = -1
        return kind


def _codes(kinds: list[str | None]) -> np.ndarray:
    return pd.Categorical(kinds, dtype=_KINDS).codes.copy()


def _ended(last: pd.Timestamp, cutoff: Cutoff) -> tuple[Note, ...]:
    if pd.isna(last) or cutoff.at - last <= pd.Timedelta(days=7):
        return ()
    text = f"The announcements end on {last:%Y-%m-%d}, so a later resignation, default or fraud is not seen."
    return (Note(code="announcements_end", text=text),)
