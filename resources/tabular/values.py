"""Whole columns of cells as typed arrays. Clean columns convert in Arrow; others, once per distinct cell."""

import datetime as dt
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from resources.tabular import dates, numbers
from resources.tabular.ambiguity import Ambiguous
from resources.tabular.columns import Column, Type
from resources.tabular.symbols import DECORATION
from schemas.runs import IST
from schemas.settings.files import FileSettings

LABEL = pa.dictionary(pa.int32(), pa.string())
ARROW_TYPES: dict[Type, pa.DataType] = {
    "text": pa.large_string(),
    "label": LABEL,
    "keyword": LABEL,
    "symbol": LABEL,
    "flag": LABEL,
    "number": pa.float64(),
    "date": pa.timestamp("us"),
    "period": pa.timestamp("us"),
    "time": pa.timestamp("us", "UTC"),
}
WORDS = ("text", "label", "keyword", "symbol")
_MISSING = pa.array(
    ["", "-", "--", "–", "—", "na", "n/a", "n.a.", "#n/a", "nan", "nat", "null", "none", "nil", "no band"]
)
_FLAGS = dict.fromkeys(("true", "yes", "y", "t", "1", "1.0"), "true") | dict.fromkeys(
    ("false", "no", "n", "f", "0", "0.0"), "false"
)
_EMPTY, _NOTHING = pa.scalar(""), pa.scalar(None, pa.string())
_MICROSECONDS_A_DAY = 86_400_000_000


def is_text(cells: pa.Array) -> bool:
    kind = cells.type.value_type if pa.types.is_dictionary(cells.type) else cells.type
    return pa.types.is_string(kind) or pa.types.is_large_string(kind)


def words(cells: pa.Array, kind: Type) -> pa.Array:
    """Text without padding, control characters or a spreadsheet's ="..." wrapping. Empty is null."""
    encoded = cells if pa.types.is_dictionary(cells.type) else pc.dictionary_encode(cells.cast(pa.string()))
    text = encoded.dictionary.cast(pa.string())
    if (unusual := pc.invert(pc.ascii_is_printable(text))).true_count:
        few = pc.utf8_normalize(text.filter(unusual), "NFC" if kind in ("text", "label") else "NFKC")
        few = pc.replace_substring_regex(few, r"\x1b\[[0-9;]*m|[\x00\x{200b}\x{feff}]", "")
        text = pc.replace_with_mask(text, unusual, pc.replace_substring_regex(few, r"[\p{Cc}\x{a0}]+", " "))
    text = pc.utf8_trim_whitespace(text)
    if pc.any(pc.starts_with(text, '="')).as_py():
        text = pc.replace_substring_regex(text, r'^="(.*)"$', r"\1")
    if kind == "symbol":
        text = pc.replace_substring_regex(pc.utf8_upper(text), DECORATION, "")
    elif kind == "keyword":
        text = pc.utf8_rtrim(pc.utf8_lower(text), ".")
    text = pc.if_else(pc.equal(text, _EMPTY), _NOTHING, text)
    if kind == "text":
        return text.cast(pa.large_string()).take(encoded.indices)
    merged = pc.dictionary_encode(text)
    return pa.DictionaryArray.from_arrays(merged.indices.take(encoded.indices), merged.dictionary, safe=False)


def filled(cells: pa.Array) -> pa.Array:
    """Text with null for each way of writing that there is no value."""
    text = pc.utf8_trim_whitespace(cells.cast(pa.string()))
    return pc.if_else(pc.is_in(pc.utf8_lower(text), _MISSING), _NOTHING, text)


def convert(
    cells: Mapping[Column, pa.Array], separator: str, settings: FileSettings
) -> dict[Column, pa.Array]:
    """Every column of one table. A cell that cannot be read is null."""
    typed = {column: _directly(values, column.type) for column, values in cells.items()}
    if separator == ";":  # Where semicolons separate, 1.234 may well be over a thousand.
        typed |= {column: None for column in cells if column.type == "number"}
    spelled = {
        column: pc.dictionary_encode(filled(cells[column])) for column in cells if typed[column] is None
    }
    texts = {column: values.dictionary.to_pylist() for column, values in spelled.items()}
    marks = {column: numbers.proven_marks(texts[column]) for column in texts if column.type == "number"}
    orders = {column: dates.proven_orders(texts[column]) for column in texts if column not in marks}
    usual_mark = settings.decimal_mark or _usual_mark(separator, typed)
    for column, values in spelled.items():
        if column.type == "number":
            parse = _number_parser(_settled(column, marks, "decimal marks") or usual_mark)
        elif column.type == "flag":
            parse = _flag
        else:
            order = _settled(column, orders, "date orders") or settings.date_order
            parse = _moment_parser(column.type, order, dates.days_behind(texts[column], order))
        parsed = pa.array([parse(text) for text in texts[column]], _PARSED_TYPES[column.type])
        taken = parsed.take(values.indices)
        typed[column] = (
            words(taken, "label") if column.type == "flag" else taken.cast(ARROW_TYPES[column.type])
        )
    return typed


_PARSED_TYPES = ARROW_TYPES | {"date": pa.date32(), "period": pa.date32(), "flag": pa.string()}


def _directly(cells: pa.Array, kind: Type) -> pa.Array | None:
    """The column, if Arrow can convert it with no choice to make."""
    if kind in WORDS:
        return words(cells, kind)
    if pa.types.is_null(cells.type):
        return pa.nulls(len(cells), ARROW_TYPES[kind])
    try:
        if kind == "number":
            return _plain_numbers(cells)
        if kind == "time" and pa.types.is_dictionary(cells.type):
            return cells.dictionary.cast(ARROW_TYPES["time"], safe=False).take(cells.indices)
        if kind == "time" and (is_text(cells) or pa.types.is_timestamp(cells.type)):
            naive = not is_text(cells) and cells.type.tz is None
            zoned = pc.assume_timezone(cells, IST.key) if naive else cells
            return zoned.cast(ARROW_TYPES["time"], safe=False)
    except pa.ArrowException:
        return None
    if kind in ("date", "period") and pa.types.is_date32(cells.type):
        return pc.multiply(cells.view(pa.int32()).cast(pa.int64()), _MICROSECONDS_A_DAY).view(
            ARROW_TYPES[kind]
        )
    return None


def _plain_numbers(cells: pa.Array) -> pa.Array:
    if not is_text(cells):
        values = cells.cast(pa.float64(), safe=False)
    else:
        try:
            values = pc.ascii_trim_whitespace(cells.cast(pa.string())).cast(pa.float64())
        except pa.ArrowInvalid:
            values = filled(cells).cast(pa.float64())
    finite = pc.is_finite(values)
    return values if pc.all(finite).as_py() else pc.if_else(finite, values, None)


def _usual_mark(separator: str, typed: Mapping[Column, pa.Array | None]) -> str | None:
    """Files with commas between their values, and workbooks, use the point unless they show otherwise."""
    if separator in (",", ""):
        return "point"
    plain = [values for column, values in typed.items() if column.type == "number" and values is not None]
    return "point" if any(pc.any(pc.not_equal(pc.floor(each), each)).as_py() for each in plain) else None


def _settled(column: Column, proofs: Mapping[Column, dict[str, str]], what: str) -> str | None:
    """What the column's own cells prove, or else what all the other columns agree on."""
    own = proofs[column]
    if len(own) > 1:
        first, second = own.values()
        raise Ambiguous(second, f"and {first!r} have different {what}. Write the whole column in one way")
    shown: Iterable[str] = own or {choice for proof in proofs.values() for choice in proof}
    choices = list(shown)
    return choices[0] if len(choices) == 1 else None


def _number_parser(mark: str | None) -> Callable[[str], Any]:
    return lambda text: numbers.parse_number(text, mark)


def _flag(text: str) -> Any:
    return _FLAGS.get(text.lower().rstrip("."))


def _moment_parser(kind: Type, order: str | None, behind: dt.timedelta) -> Callable[[str], Any]:
    def parse(text: str) -> Any:
        moment = dates.parse_moment(text, order)
        if moment is None or (moment.whole_month and kind != "period"):
            return None
        # Importing pandera sets PYARROW_IGNORE_TIMEZONE, after which Arrow takes any clock for UTC's.
        return moment.instant().astimezone(dt.UTC) if kind == "time" else moment.trading_day() + behind

    return parse
