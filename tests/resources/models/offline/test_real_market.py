import subprocess
import sys
from collections import Counter
from functools import cache
from itertools import product

from resources.models.offline.analyst import RULES
from resources.models.offline.auditor import OBJECTIONS
from resources.models.offline.rules import Rule
from schemas.claims import Verdict
from schemas.columns import COLUMNS, CORE_LANES
from schemas.settings import Settings
from stockpicker_assets.core.claims.check import check_claim
from stockpicker_assets.core.screen import screen, shortlisted
from tests.support.arguing import ScriptedDoor, hear
from tests.support.claims import claim, facts_with
from tests.support.frozen import real_snapshot

SETTINGS = Settings()


@cache
def shortlist_hearing():
    symbols = shortlisted(screen(real_snapshot().table("indicator_rows"), SETTINGS).table)
    return hear(ScriptedDoor(), real_snapshot(), symbols, SETTINGS)


def test_on_the_real_shortlist_every_lane_argues_both_sides():
    sides = {(one.claim.lane, one.claim.direction) for one in shortlist_hearing().claims if one.standing}
    assert sides == {(lane, side) for lane in CORE_LANES for side in ("positive", "negative")}


def test_on_the_real_shortlist_the_auditor_strikes_some_claims_and_not_most():
    claims = shortlist_hearing().claims
    positive = [one for one in claims if one.target is None and one.claim.direction == "positive"]
    assert 0 < sum(one.struck_by is not None for one in positive) < len(positive) / 2
    assert [one.reason for one in claims if one.verdict is not Verdict.UPHELD] == []


def test_across_the_real_market_and_all_lanes_the_checker_upholds_nearly_every_claim():
    settings = Settings(research={"lanes": ["peers", "macro", "risk"]})
    symbols = real_snapshot().table("indicator_rows")["symbol"].tolist()[::8]
    verdicts = Counter(one.verdict for one in hear(ScriptedDoor(), real_snapshot(), symbols, settings).claims)
    assert verdicts[Verdict.UPHELD] > 0.99 * verdicts.total() > 500
    assert set(verdicts) <= {Verdict.UPHELD, Verdict.UNFALSIFIABLE}


def figures_for(rule: Rule):
    """Some values under which the rule speaks, for those that the real market seldom sets off."""
    levels = (-30, -12, -5, -2, 0.3, 0.65, 1.5, 2.6, 5, 7, 14, 26, 45, 55, 75, 115, 2000)
    rising = {"is_financial": 0, "price_vs_sma200_pct": 6, "price_vs_sma50_pct": 3, "close": 100}
    falling = {"is_financial": 1, "price_vs_sma200_pct": -6, "price_vs_sma50_pct": -4, "close": 100}
    tested, *others = rule.columns
    for company, other, level in product((rising, falling), (20.3, 3.3), sorted(levels, key=abs)):
        figures = (
            company
            | {"cross_age_days": 10, "inflation_delta_pp": 0}
            | dict.fromkeys(others, other)
            | {tested: level + 0.04}
        )
        in_range = COLUMNS[tested].low <= figures[tested] <= COLUMNS[tested].high
        if in_range and rule.holds({"figures": figures, "cite": figures}):
            yield figures


def test_the_wording_of_every_rule_passes_the_checker():
    refused = []
    for rule in (*(rule for lane in RULES.values() for rule in lane), *(one.rule for one in OBJECTIONS)):
        item = claim(rule.statement, rule.falsifier, rule.direction, lane="technical")
        checks = (check_claim(item, facts_with(("M&M",), **one), any_lane=True) for one in figures_for(rule))
        if not any(check.verdict is Verdict.UPHELD for check in checks):
            refused.append(rule.statement)
    assert refused == []


def test_the_offline_analyst_needs_nothing_that_the_sealed_process_lacks():
    code = "import sys, resources.models.offline; print(*{'pandas', 'pydantic', 'numpy'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout.strip() == b""
