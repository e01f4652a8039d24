"""What the offline analyst looks for in a company's standing among its comparables."""

from collections.abc import Callable
from typing import Any

from resources.models.offline.rules import NEGATIVE, POSITIVE, Rule
from schemas.columns import COLUMNS, Better

_MULTIPLE_GAP = 1.15


def _both_ways(name: str, gap: float | None, confidence: float, merit: str, fault: str) -> tuple[Rule, Rule]:
    """Clearly above the peers' median, or clearly below: by `gap` points, or by a share for a multiple."""
    peer, label = f"peer_{name}", COLUMNS[name].label

    def exceeds(larger: str, smaller: str) -> Callable[[Any], bool]:
        if gap is None:
            return lambda c: getattr(c, larger) >= _MULTIPLE_GAP * getattr(c, smaller)
        return lambda c: getattr(c, larger) >= getattr(c, smaller) + gap

    def rule(above: bool) -> Rule:
        good = above == (COLUMNS[name].better is Better.HIGHER)
        return Rule(
            POSITIVE if good else NEGATIVE,
            exceeds(name, peer) if above else exceeds(peer, name),
            f"Its {label} of {{{name}}} is {'above' if above else 'below'} its peers' {{{peer}}}.",
            f"{name} {'<' if above else '>'} {peer}",
            merit if good else fault,
            confidence,
        )

    return rule(above=True), rule(above=False)


RULES = (
    *_both_ways(
        "roe_pct",
        2,
        0.55,
        "It compounds its owners' capital faster than the companies most like it.",
        "The companies most like it compound their owners' capital faster.",
    ),
    *_both_ways(
        "pe",
        None,
        0.5,
        "The same earnings cost more at its nearest rivals.",
        "The same earnings cost less at its nearest rivals.",
    ),
    *_both_ways(
        "revenue_growth_pct",
        4,
        0.45,
        "It is probably taking share from its rivals.",
        "It is probably losing share to its rivals.",
    ),
    *_both_ways(
        "pretax_margin_pct",
        3,
        0.4,
        "It could stay in profit through a price war that its rivals could not.",
        "A price war would hurt it before its rivals.",
    ),
    *_both_ways(
        "profit_growth_pct",
        8,
        0.35,
        "Its year was better than the industry's conditions explain.",
        "Its year was worse than the industry's conditions explain.",
    ),
    *_both_ways(
        "pb",
        None,
        0.3,
        "The same book value costs more at its nearest rivals.",
        "The same book value costs less at its nearest rivals.",
    ),
)
