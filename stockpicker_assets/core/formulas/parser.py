"""Text to tree, by the grammar below. The text never reaches Python's own evaluator.

either     = both {"or" both}
both       = negation {"and" negation}
negation   = "not" negation | comparison
comparison = sum {("<" | "<=" | ">" | ">=" | "==" | "!=") sum}
sum        = product {("+" | "-") product}
product    = signed {("*" | "/") signed}
signed     = ("-" | "+") signed | (number | name) ["%"] | function "(" arguments ")" | "(" either ")"
"""

import difflib
import math
from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import takewhile

from schemas.columns import COLUMNS, Unit
from schemas.lines import EVENTS, LINES, QUARTERS, YEARS
from stockpicker_assets.core.formulas.tokens import FormulaError, FormulaTooLargeError, Token, tokens_of
from stockpicker_assets.core.formulas.tree import (
    COMPARISONS,
    LOGIC,
    OVER_RUNS,
    Apply,
    Cagr,
    Events,
    Freq,
    Line,
    Name,
    Node,
    Number,
    Period,
    children,
    is_condition,
    is_run,
    joined,
    lines_in,
    number,
    trailing,
)
from stockpicker_assets.core.formulas.vocabulary import MOST_WORDS, Vocabulary

MAX_NESTING = 16
MAX_PARTS = 1000
MAX_DEPTH = 64
MAX_EVENT_DAYS = 365
FUNCTIONS = ("q", "y", "ttm", "cagr", "events", "abs", "rank", "sector", "first_known", *OVER_RUNS)

_WITHIN_A_PERIOD = ("abs", "min", "max")
_KEPT: dict[Freq, tuple[int, str]] = {"q": (QUARTERS, "quarters"), "y": (YEARS, "years")}


@lru_cache(maxsize=2048)
def parse(text: str) -> Node:
    """A formula that is true or false."""
    return Parser(text).whole(condition=True)


@lru_cache(maxsize=2048)
def parse_value(text: str) -> Node:
    """A formula that is a number or a condition."""
    return Parser(text).whole(condition=False)


def nearest(name: str, known: Iterable[str], most: int = 1) -> str:
    """A hint to end an error with, or nothing if no known name is close."""
    plain = {each.lower().replace("_", " "): each for each in known}
    wanted = name.lower().replace("_", " ")
    begun = sorted((each for each in plain if each.startswith(f"{wanted} ")), key=len)
    starts = sorted((each for each in plain if wanted.startswith(f"{each} ")), key=len, reverse=True)
    close = dict.fromkeys([*begun, *difflib.get_close_matches(wanted, plain, n=most), *starts])
    return f" (is it {' or '.join(plain[each] for each in list(close)[:most])}?)" if close else ""


class Parser:
    def __init__(self, text: str, vocabulary: Vocabulary | None = None) -> None:
        self._text, self._vocabulary = text, vocabulary
        self._tokens = tokens_of(text)[::-1]
        self._nesting = 0
        self._freqs: tuple[Freq, ...] = ()

    def whole(self, *, condition: bool) -> Node:
        first = self._next
        if not first.text:
            raise FormulaError("it is empty")
        tree = self._either()
        if self._next.text:
            hint = "; write numbers without commas" if self._next.text == "," else ""
            raise self._error(f"{self._next.shown} is not expected{hint}")
        _check_size(tree)
        if condition:
            return self._condition(tree, first)
        return tree if is_condition(tree) else self._quantity(tree, first)

    @property
    def _next(self) -> Token:
        return self._tokens[-1]

    def _error(self, cause: str, token: Token | None = None) -> FormulaError:
        return FormulaError(cause, self._text, (token or self._next).start)

    def _take(self, *wanted: str) -> str | None:
        return self._tokens.pop().text if self._next.text in wanted else None

    def _expect(self, wanted: str) -> None:
        if not self._take(wanted):
            raise self._error(f"{wanted!r} is expected before {self._next.shown}")

    def _nested(self, rule: Callable[[], Node]) -> Node:
        self._nesting += 1
        if self._nesting > MAX_NESTING:
            raise FormulaTooLargeError(f"it nests more than {MAX_NESTING} deep")
        node = rule()
        self._nesting -= 1
        return node

    def _either(self) -> Node:
        return self._joined("or", self._both)

    def _both(self) -> Node:
        return self._joined("and", self._negation)

    def _joined(self, word: str, rule: Callable[[], Node]) -> Node:
        parts = [(self._next, rule())]
        while self._take(word):
            parts.append((self._next, rule()))
        if len(parts) == 1:
            return parts[0][1]
        return Apply(word, tuple(self._condition(part, token) for token, part in parts))

    def _negation(self) -> Node:
        if self._take("not"):
            token = self._next
            return Apply("not", (self._condition(self._nested(self._negation), token),))
        return self._comparison()

    def _comparison(self) -> Node:
        """A chain such as `30 < rsi14 < 70` means both of its links."""
        token, left = self._next, self._sum()
        links: list[Node] = []
        while operator := self._take(*COMPARISONS):
            right = self._amount(self._sum)
            links.append(Apply(operator, (self._quantity(left, token), right)))
            left = right
        return joined("and", links) if links else left

    def _sum(self) -> Node:
        return self._arithmetic(("+", "-"), self._product)

    def _product(self) -> Node:
        return self._arithmetic(("*", "/"), self._signed)

    def _arithmetic(self, operators: tuple[str, ...], rule: Callable[[], Node]) -> Node:
        token, node = self._next, rule()
        for _ in range(MAX_DEPTH):
            if not (operator := self._take(*operators)):
                return node
            node = Apply(operator, (self._quantity(node, token), self._amount(rule)))
        raise FormulaTooLargeError(f"its arithmetic is more than {MAX_DEPTH} steps deep")

    def _signed(self) -> Node:
        if sign := self._take("-", "+"):
            operand = self._amount(lambda: self._nested(self._signed))
            return Apply("negate", (operand,)) if sign == "-" else operand
        if self._take("("):
            node = self._nested(self._either)
            self._expect(")")
            return node
        if self._next.kind is None or self._next.text in LOGIC:
            raise self._error(f"a number or a name is expected before {self._next.shown}")
        if self._next.kind == "word" and self._tokens[-2].text == "(":
            return self._nested(self._call)
        node = self._line() if self._freqs else self._name()
        self._take("%")
        return node

    def _number(self) -> Node:
        if not math.isfinite(float(self._next.text)):
            raise self._error(f"{self._next.text} is too large a number")
        written = self._tokens.pop().text
        return Number(float(written), written)

    def _name(self) -> Node:
        token = self._next
        words = list(takewhile(lambda each: each.kind, self._tokens[: -MOST_WORDS - 1 : -1]))
        found = self._vocabulary.longest([word.text for word in words]) if self._vocabulary else None
        count = found[1] if found else 1
        if self._vocabulary and found and (count > 1 or token.text not in COLUMNS):
            if _ends_a_name(self._tokens[-count - 1]):
                del self._tokens[-count:]
                return self._vocabulary.meaning(found[0])
        elif token.kind == "number":
            return self._number()
        elif token.text in COLUMNS and _ends_a_name(self._tokens[-2]):
            return Name(self._tokens.pop().text)
        raise self._unknown_name([*words[:count], *takewhile(lambda w: w.text not in LOGIC, words[count:])])

    def _unknown_name(self, words: list[Token]) -> FormulaError:
        name = " ".join(self._text[words[0].start : words[-1].end].split())
        if name.lower() in LINES:
            return self._error(f"{name} is a line of the accounts: give its period, as in {_example(name)}")
        if self._vocabulary is None:
            return self._error(f"{name!r} is not a column{nearest(name, [*COLUMNS, *LINES])}")
        hint = nearest(name, [*self._vocabulary.written, *COLUMNS], most=3)
        return self._error(f"{name!r} is not a known name{hint}")

    def _line(self) -> Node:
        name = self._next.text
        if self._next.kind == "number":
            return self._number()
        if name not in LINES:
            what = "a column, not a line" if name in COLUMNS else "not a line"
            raise self._error(f"{name!r} is {what} of the accounts{nearest(name, LINES)}")
        for freq in self._freqs:
            if freq not in LINES[name].freqs:
                raise self._error(f"{name} is not given for {_KEPT[freq][1]}: write {_example(name)}")
        if self._freqs[1:] and LINES[name].unit is Unit.PERCENT:
            raise self._error(f"{name} is a percentage, and cannot be added up over quarters")
        return Line(self._tokens.pop().text)

    def _call(self) -> Node:
        token = self._tokens.pop()
        function = token.text
        if function not in FUNCTIONS:
            raise self._error(f"{function!r} is not a function{nearest(function, FUNCTIONS)}", token)
        if self._freqs and function not in _WITHIN_A_PERIOD:
            raise self._error(f"{function}() cannot stand inside a period: put it outside", token)
        self._expect("(")
        node: Node
        if function in ("q", "y"):
            node = self._period("q" if function == "q" else "y")
        elif function == "ttm":
            of, goes_back = self._lines("q", "y"), self._next.text == ","
            node = trailing(of, self._whole_number(0, QUARTERS // 4 - 1, "years back") if goes_back else 0)
        elif function == "cagr":
            node = Cagr(self._lines("y"), self._whole_number(1, YEARS - 1, "years"))
        elif function == "events":
            node = Events(self._event_kind(), self._whole_number(1, MAX_EVENT_DAYS, "days"))
        else:
            node = self._function(token)
        self._expect(")")
        return node

    def _function(self, token: Token) -> Node:
        function, arguments = token.text, [(self._next, self._sum())]
        while self._take(","):
            arguments.append((self._next, self._sum()))
        if function in OVER_RUNS and len(arguments) == 1 and is_run(arguments[0][1]):
            return Apply(function, (arguments[0][1],))
        if function in OVER_RUNS and (function not in ("min", "max") or len(arguments) == 1):
            also = ", or two or more values" if function in ("min", "max") else ""
            example = f"{function}(q(net_profit, 0, 3))"
            raise self._error(f"{function} takes a run of periods, as in {example}{also}", token)
        takes_one = function in ("abs", "rank", "sector")
        if takes_one != (len(arguments) == 1):
            raise self._error(f"{function} takes {'one value' if takes_one else 'two or more values'}", token)
        return Apply(function, tuple(self._quantity(node, start) for start, node in arguments))

    def _period(self, freq: Freq) -> Node:
        of, (kept, periods) = self._lines(freq), _KEPT[freq]
        first = self._whole_number(0, kept - 1, f"{periods} back")
        if self._next.text != ",":
            return Period(freq, of, first)
        token, last = self._tokens[-2], self._whole_number(0, kept - 1, f"{periods} back")
        if last == first:
            raise self._error("a run needs two periods or more", token)
        return Period(freq, of, min(first, last), max(first, last))

    def _lines(self, *freqs: Freq) -> Node:
        token, self._freqs = self._next, freqs
        of = self._amount(self._sum)
        self._freqs = ()
        _check_size(of)
        if not lines_in(of):
            raise self._error("a line of the accounts is expected, such as revenue", token)
        if freqs[1:] and not _is_a_sum(of):
            raise self._error("ttm() takes lines added or subtracted: put other arithmetic outside", token)
        return of

    def _event_kind(self) -> str:
        if self._next.text not in EVENTS:
            hint = nearest(self._next.text, EVENTS) or f" ({', '.join(EVENTS)})"
            raise self._error(f"{self._next.shown} is not a kind of announcement{hint}")
        return self._tokens.pop().text

    def _whole_number(self, least: int, most: int, what: str) -> int:
        given = self._take(",") and self._next.kind == "number" and self._next.text.isdigit()
        if not given or not least <= int(self._next.text) <= most:
            raise self._error(f"the number of {what} is expected, from {least} to {most}")
        return int(self._tokens.pop().text)

    def _amount(self, rule: Callable[[], Node]) -> Node:
        token = self._next
        return self._quantity(rule(), token)

    def _quantity(self, node: Node, token: Token) -> Node:
        if is_condition(node):
            raise self._error("a comparison cannot be used as a number", token)
        if is_run(node):
            raise self._error(f"a run of periods can stand only inside {', '.join(OVER_RUNS)}", token)
        return node

    def _condition(self, node: Node, token: Token) -> Node:
        if is_condition(node):
            return node
        if isinstance(node, Name) and COLUMNS[node.column].unit is Unit.FLAG:
            return Apply("==", (node, number(1)))
        raise self._error("a comparison is needed, such as roe_pct < 15", token)


def _ends_a_name(token: Token) -> bool:
    return token.kind is None or token.text in LOGIC


def _is_a_sum(node: Node) -> bool:
    adds = isinstance(node, Apply) and node.operator in ("+", "-")
    return all(map(_is_a_sum, children(node))) if adds else isinstance(node, Line)


def _example(line: str) -> str:
    return f"{'y' if 'y' in LINES[line.lower()].freqs else 'q'}({line.lower()}, 0)"


def _check_size(tree: Node) -> None:
    """Names that stand for formulas can make a short text a large tree, so the tree has limits too."""
    level, parts = [tree], 0
    for _ in range(MAX_DEPTH):
        parts += len(level)
        if parts > MAX_PARTS:
            raise FormulaTooLargeError(f"it has more than {MAX_PARTS:,} numbers, names and signs")
        if not (level := [child for node in level for child in children(node)]):
            return
    raise FormulaTooLargeError(f"its arithmetic is more than {MAX_DEPTH} steps deep")
