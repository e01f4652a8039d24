"""A formula's syntax tree, and the ways to walk, negate and print one."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from schemas.lines import Freq


@dataclass(frozen=True)
class Number:
    value: float
    written: str = field(compare=False)


@dataclass(frozen=True)
class Name:
    column: str


@dataclass(frozen=True)
class Line:
    """Occurs only under a `Period` or a `Cagr`."""

    name: str


@dataclass(frozen=True)
class Apply:
    operator: str
    operands: tuple["Node", ...]


@dataclass(frozen=True)
class Period:
    """Arithmetic on lines, `first` periods before the latest. With `last`, the run back to that period."""

    freq: Freq
    of: "Node"
    first: int
    last: int | None = None

    @property
    def backs(self) -> range:
        return range(self.first, (self.first if self.last is None else self.last) + 1)


@dataclass(frozen=True)
class Cagr:
    of: "Node"
    years: int

    @property
    def ends(self) -> tuple[Period, Period]:
        """The latest year, then the base year."""
        return Period("y", self.of, 0), Period("y", self.of, self.years)


@dataclass(frozen=True)
class Events:
    kind: str
    days: int


Node = Number | Name | Line | Apply | Period | Cagr | Events

COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")
LOGIC = ("and", "or", "not")
CHOICES = ("first_known", "ttm")
"""Their value is that of one of their operands, which may differ from company to company."""
TRENDS = ("rising", "falling")
OVER_RUNS = ("sum", "mean", "median", "min", "max", *TRENDS)
OPPOSITE = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "==": "!=", "!=": "==", "and": "or", "or": "and"}

_BINDING = {"or": 1, "and": 2, "not": 3, **dict.fromkeys(COMPARISONS, 4), "+": 5, "-": 5, "*": 6, "/": 6}
_BINDING["negate"] = 7


def number(value: float) -> Node:
    """A limit as a tree, written so that it reads back as the same value."""
    written = Number(abs(float(value)), repr(abs(float(value))).removesuffix(".0"))
    return Apply("negate", (written,)) if value < 0 else written


def trailing(of: Node, back: int = 0) -> Apply:
    """Twelve months, `back` years before the last: a fiscal year, or quarters where those are newer."""
    return Apply("ttm", (Period("y", of, back), Apply("sum", (Period("q", of, 4 * back, 4 * back + 3),))))


def joined(operator: Literal["and", "or"], conditions: list[Node]) -> Node:
    return conditions[0] if len(conditions) == 1 else Apply(operator, tuple(conditions))


def is_condition(node: Node) -> bool:
    return isinstance(node, Apply) and node.operator in (*COMPARISONS, *LOGIC, *TRENDS)


def is_run(node: Node) -> bool:
    return isinstance(node, Period) and node.last is not None


def children(node: Node) -> tuple[Node, ...]:
    if isinstance(node, Period | Cagr):
        return (node.of,)
    return node.operands if isinstance(node, Apply) else ()


def walk(node: Node) -> Iterator[Node]:
    yield node
    for child in children(node):
        yield from walk(child)


def columns_in(node: Node) -> tuple[str, ...]:
    """In order of first use."""
    return tuple(dict.fromkeys(part.column for part in walk(node) if isinstance(part, Name)))


def lines_in(node: Node) -> tuple[str, ...]:
    """In order of first use."""
    return tuple(dict.fromkeys(part.name for part in walk(node) if isinstance(part, Line)))


def comparisons_in(node: Node) -> list[Apply]:
    """The smallest conditions: comparisons, `rising` and `falling`."""
    return [p for p in walk(node) if isinstance(p, Apply) and p.operator in (*COMPARISONS, *TRENDS)]


def conditions_of(node: Node) -> list[Node]:
    """The parts that must all hold."""
    if isinstance(node, Apply) and node.operator == "and":
        return [part for operand in node.operands for part in conditions_of(operand)]
    return [node]


def substitute(node: Node, old: Node, new: Node) -> Node:
    """The tree with one node, found by identity, replaced."""
    if node is old:
        return new
    if isinstance(node, Apply):
        return Apply(node.operator, tuple(substitute(operand, old, new) for operand in node.operands))
    if isinstance(node, Period | Cagr):
        return replace(node, of=substitute(node.of, old, new))
    return node


def negate(node: Node) -> Node:
    """True where the condition is false, false where it is true, and unknown where it is unknown."""
    match node:
        case Apply("not", (operand,)):
            return operand
        case Apply("and" | "or" as operator, operands):
            return Apply(OPPOSITE[operator], tuple(map(negate, operands)))
        case Apply(operator, operands) if operator in COMPARISONS:
            return Apply(OPPOSITE[operator], operands)
    return Apply("not", (node,))


def unparse(node: Node, names: Mapping[Node, str] | None = None) -> str:
    """Text that parses back to the same tree. A part that has one of `names` is written as that."""
    if names and node in names:
        return names[node]
    match node:
        case Number(_, written):
            return written
        case Name(name) | Line(name):
            return name
        case Period(freq, of, first, last):
            return f"{freq}({unparse(of)}, {first}{'' if last is None else f', {last}'})"
        case Cagr(of, years):
            return f"cagr({unparse(of)}, {years})"
        case Events(kind, days):
            return f"events({kind}, {days})"
        case Apply("ttm", (Period(_, of, back), _)):
            return f"ttm({unparse(of)}{f', {back}' if back else ''})"

    def bracketed(part: Node, least: int) -> str:
        loose = isinstance(part, Apply) and _BINDING.get(part.operator, least) < least
        return f"({unparse(part, names)})" if loose and part not in (names or ()) else unparse(part, names)

    operator, (leading, *others) = node.operator, node.operands
    if operator not in _BINDING:
        return f"{operator}({', '.join(unparse(operand, names) for operand in node.operands)})"
    binding = _BINDING[operator]
    if operator in ("not", "negate"):
        return ("not " if operator == "not" else "-") + bracketed(leading, binding)
    left = bracketed(leading, binding + (operator in LOGIC))
    return f" {operator} ".join([left, *(bracketed(other, binding + 1) for other in others)])
