import pytest

from schemas.settings import Settings
from stockpicker_assets.core.themes.exits import exit_signals
from stockpicker_assets.core.themes.repeats import merged, recent_alerts, with_novelty
from tests.support.arguing import ScriptedDoor
from tests.support.themes import DATE, result, theme

BUSHINGS = theme("Shortage of transformer bushings", "ACME", "BELNO")


def novelty(now, *history, verdict=None):
    """What it is found to be, and how many calls that took."""
    door = ScriptedDoor(lambda call: {"pairs": [{"earlier": 0, "verdict": verdict}]} if verdict else "")
    return with_novelty(door, now, recent_alerts(history, DATE, 90), DATE, Settings()).novelty, len(
        door.calls
    )


def test_overlapping_vehicles_merge_into_the_better_theme():
    better, worse, apart = merged([BUSHINGS, theme("Porcelain", "BELNO", "CORVA"), theme("Coolant", "DALRI")])
    assert better.symbols == {"ACME", "BELNO", "CORVA"}
    assert (worse.novelty, worse.related, apart.novelty) == ("merged", BUSHINGS.title, None)
    assert novelty(worse) == ("merged", 0)


def test_clear_pairs_need_no_model():
    assert novelty(theme("Transformer bushing supply", "ACME"), result(7, BUSHINGS)) == ("repeat", 0)
    assert novelty(theme("Coolant", "DALRI"), result(7, BUSHINGS)) == ("new", 0)


@pytest.mark.parametrize(("days_ago", "expected"), [(0, "repeat"), (90, "repeat"), (91, "new"), (-7, "new")])
def test_a_theme_is_compared_with_ninety_days_of_alerts(days_ago, expected):
    assert novelty(BUSHINGS, result(days_ago, BUSHINGS)) == (expected, 0)


@pytest.mark.parametrize(
    ("verdict", "expected"), [("Supersedes", "supersedes"), ("distinct", "new"), (None, "undecided")]
)
def test_a_model_decides_a_borderline_pair_and_its_silence_alerts_nothing(verdict, expected):
    assert novelty(theme("High-voltage insulators", "ACME"), result(7, BUSHINGS), verdict=verdict) == (
        expected,
        1,
    )


def test_a_near_miss_that_is_confirmed_is_news_and_the_reverse_is_not():
    near = BUSHINGS.model_copy(update={"status": "near_miss"})
    assert novelty(BUSHINGS, result(7, near)) == ("new", 0)
    assert novelty(near, result(7, BUSHINGS)) == ("repeat", 0)


def crowded(crowding):
    return theme(BUSHINGS.title, "ACME", status="rejected", crowding=crowding)


def test_a_held_theme_that_goes_from_uncrowded_to_consensus_signals_once():
    history = [result(21, BUSHINGS), result(14, crowded(5))]
    (signal,) = exit_signals([crowded(3)], history, {"BELNO", "OTHER"}, DATE)
    assert (signal.symbols, signal.crowding_before, signal.crowding_now) == (("BELNO",), 7, 3)
    told = result(7, crowded(3), exit_signals=(signal,))
    assert exit_signals([crowded(0)], [*history, told], {"BELNO"}, DATE) == []


@pytest.mark.parametrize(
    ("before", "now", "held"),
    [
        (BUSHINGS, crowded(3), "OTHER"),
        (BUSHINGS, crowded(5), "ACME"),
        (BUSHINGS, crowded(None), "ACME"),
        (crowded(5), crowded(3), "ACME"),
        (theme("Coolant", "ACME", topic="cooling"), crowded(3), "ACME"),
    ],
    ids=["not held", "not yet consensus", "unscored", "never uncrowded", "another theme of the company"],
)
def test_nothing_else_is_an_exit_signal(before, now, held):
    assert exit_signals([now], [result(7, before)], {held}, DATE) == []
