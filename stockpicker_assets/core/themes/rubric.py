"""The fixed rubric. On every axis, a higher level is better for the thesis."""

from schemas.themes import Axis

LEVELS = (0, 3, 5, 7, 10)
NEEDS_TWO_SOURCES = 7
"""From this level up. With one source, the level counts as the next one down."""
UNCROWDED, CONSENSUS = 7, 3
"""Crowding scores at or above, and at or below."""

RUBRIC: dict[Axis, tuple[str, str, str, str, str]] = {
    Axis.DEMAND: (
        "demand is falling, or is a one-off",
        "demand rests on hopes or forecasts",
        "demand is growing, but buyers could put it off",
        "law, contracts or physical need commit most of the demand",
        "the demand is committed and funded, and several sources confirm it",
    ),
    Axis.SUPPLY: (
        "there is spare capacity now",
        "supply can be added within a year",
        "supply takes one to two years to add",
        "supply takes more than two years to add",
        "supply is sold out for years, and no new capacity is on its way",
    ),
    Axis.CROWDING: (
        "it is the consensus, and prices already show it",
        "it is widely covered by brokers and funds",
        "specialists know it, and generalists are starting to",
        "few brokers or funds follow it",
        "investors ignore it, and several sources say so",
    ),
    Axis.VEHICLE: (
        "no listed company is exposed to it",
        "it is a small part of a listed company",
        "it is a large part of a listed company",
        "it is most of a listed company's business",
        "a sound, liquid, listed pure play exists, and several sources confirm it",
    ),
    Axis.TIME: (
        "no date can be put on it",
        "it is more than two years from showing in results",
        "it should show in one to two years",
        "a dated event should show it within a year",
        "it is showing now, or a fixed date falls within months, and several sources confirm it",
    ),
}


def described(axis: Axis, level: int) -> str:
    return RUBRIC[axis][LEVELS.index(level)]
