"""The checker's error rates on model-labelled claims. docs/claims.md reports them."""

import random

from schemas.claims import Verdict
from stockpicker_assets.core.claims.check import check_claim
from tests.support.claim_corpus import CORPUS, frozen_market, labelled_claims, measure

TUNING = sorted(CORPUS.glob("tuning_*.txt"))


def test_the_claims_that_it_was_tuned_on_are_nearly_all_judged_as_labelled():
    rates = measure(*TUNING)

    assert min(rates.honest, rates.faulty) >= 600
    assert len(rates.honest_dropped) <= 2, [checked.text for checked in rates.honest_dropped]
    assert len(rates.faulty_upheld) <= 2, [checked.text for checked in rates.faulty_upheld]
    assert rates.exact >= 0.97 * rates.faulty


def test_statements_spliced_from_scraps_of_others_all_get_a_verdict():
    facts, _ = frozen_market()
    claims = [claim for path in TUNING for _, claim in labelled_claims(path)]
    words = [claim["statement"].split() for claim in claims]
    oddities = [
        "0",
        "0%",
        "0-day",
        "9" * 400,
        "0." + "0" * 330,
        "31 February",
        "2026-13-45",
        "{close}",
        "FY00",
    ]
    chance = random.Random(0)

    def scrap():
        source = chance.choice(words) if chance.random() < 0.9 else [chance.choice(oddities)]
        start = chance.randrange(len(source))
        return " ".join(source[start : start + chance.randint(1, 4)])

    spliced = [claim | {"statement": " ".join(scrap() for _ in range(4))[:500]} for claim in claims[::2]]

    verdicts = {check_claim(claim, facts).verdict for claim in spliced}
    assert verdicts >= {Verdict.UPHELD, Verdict.INVENTED_FIGURE, Verdict.MISMATCHED}
