import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from schemas.claims import Answer, Hearing, Verdict
from schemas.evidence import Evidence
from schemas.tables.claims import AUDITED_CLAIMS, CLAIMS, VALIDATED_CLAIMS
from stockpicker_assets.core.claims.audit import apply_audits
from stockpicker_assets.core.claims.check import check_answers, check_claim, shape_problem
from stockpicker_assets.core.claims.tables import from_table, to_table
from tests.support.claims import answers, audit, claim, evidence_id, facts_with

FACTS = facts_with()
ROCE = claim(
    "ROCE of {roce_pct} is well above the sector's {sector_roce_pct}.", "roce_pct < sector_roce_pct + 5"
)
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=5), inner, max_size=3),
    max_leaves=5,
)


def verdict(item, facts=FACTS, **options):
    return check_claim(item, facts, **options).verdict


def test_an_upheld_claim_shows_its_filled_text_and_what_was_tested():
    checked = check_claim(ROCE, FACTS)

    assert checked.standing
    assert checked.text == "ROCE of 47.8% is well above the sector's 18.4%."
    assert checked.test == "Wrong if ROCE (47.8%) is below sector ROCE (18.4%) plus 5."
    assert checked.values == {"roce_pct": 47.8, "sector_roce_pct": 18.4}
    assert checked.groups == ("returns",)


def test_an_id_depends_on_the_claim_and_not_on_the_order_of_its_keys():
    checked = check_claim(ROCE, FACTS)

    assert re.fullmatch("cl:[0-9a-f]{16}", checked.id)
    assert check_claim(dict(reversed(ROCE.items())), facts_with()).id == checked.id
    assert check_claim(ROCE | {"confidence": 0.7}, FACTS).id != checked.id


@pytest.mark.parametrize(
    ("statement", "falsifier", "text"),
    [
        ("ROE is {roe_pct}%.", "roe_pct < 15", "ROE is 31.2%."),
        ("The close is ₹{close}.", "close < 1200", "The close is ₹1,309.22."),
        (
            "The stock is {drawdown_52w_pct} below its peak.",
            "drawdown_52w_pct < -15",
            "The stock is 4.3% below its peak.",
        ),
        ("ROE is\n\x1bhigh.", "roe_pct < 15", "ROE is high."),
    ],
)
def test_filled_text_has_no_doubled_unit_or_sign_and_no_control_character(statement, falsifier, text):
    assert check_claim(claim(statement, falsifier), FACTS).text == text


@pytest.mark.parametrize(
    "change",
    [
        *({"confidence": value} for value in (0.96, 0.04, "0.8", True, None)),
        *(
            {"statement": text}
            for text in ("", " \n", "x" * 501, "ROCE is {nothing}.", "ROCE is {roce_pct:.1f}.")
        ),
        {"direction": "up"},
        {"lane": "astrology"},
        {"evidence": "ev:0123456789abcdef"},
        {"falsifier": "(" * 30 + "roce_pct < 5" + ")" * 30},
        {"falsifier": "roce_pct < 5 or " * 30 + "roce_pct < 5"},
        {"verdict": "upheld"},
    ],
)
def test_a_wrong_shape_or_size_is_malformed(change):
    assert verdict(ROCE | change) is Verdict.MALFORMED
    assert shape_problem(ROCE | change)


@pytest.mark.parametrize(
    "change",
    [
        {"evidence": []},
        {"evidence": [*ROCE["evidence"], "ev:0123456789abcdef"]},
        {"symbol": "M&MFIN"},
        {"symbol": "NOBODY"},
    ],
)
def test_no_evidence_unknown_evidence_or_another_company_s_is_bad_evidence(change):
    assert verdict(ROCE | change) is Verdict.BAD_EVIDENCE


def test_a_lane_tests_its_own_columns_but_news_may_test_the_price():
    assert verdict(ROCE | {"falsifier": "roce_pct < 20 or rsi14 > 90"}) is Verdict.OUT_OF_LANE
    assert verdict(claim("Up in a month.", "return_30d_pct < 0", lane="news")) is Verdict.UPHELD
    assert verdict(claim("RSI is low.", "rsi14 > 60", "negative", lane="news")) is Verdict.OUT_OF_LANE


@pytest.mark.parametrize(
    ("item", "changes", "reason"),
    [
        (ROCE | {"falsifier": "roce_pct <"}, {}, "does not parse"),
        (ROCE, {"roce_pct": None, "missing": '{"roce_pct": "a bank"}'}, "missing (a bank)"),
        (ROCE, {"fundamentals_age_days": 461}, "the accounts are 461 days old"),
        (claim("An uptrend.", "close < sma200"), {"last_candle_age_days": 8}, "the last price is 8 days old"),
        (claim("NIM is {nim_pct}, and ROE is high.", "roe_pct < 15"), {}, "nim_pct"),
    ],
)
def test_a_missing_or_stale_value_is_unevaluable(item, changes, reason):
    checked = check_claim(item, facts_with(**changes))

    assert checked.verdict is Verdict.UNEVALUABLE
    assert reason in checked.reason


@pytest.mark.parametrize(
    ("falsifier", "expected"),
    [
        ("rsi14 < 50", Verdict.CONTRADICTED),
        ("rsi14 > 50", Verdict.UPHELD),
        ("rsi14 > 41", Verdict.UPHELD),
        *(
            (text, Verdict.UNFALSIFIABLE)
            for text in (
                *("rsi14 > 40.348574", "rsi14 > 40.35", "rsi14 - 0.001 > 40.348574", "rsi14 == 55"),
                *(
                    "rsi14 > 100",
                    "rsi14 >= 100",
                    "rsi14 > 98",
                    "rsi14 > rsi14",
                    "rsi14 > 70 and rsi14 < 60",
                    "1 > 2",
                ),
            )
        ),
    ],
)
def test_a_falsifier_must_be_false_and_yet_within_reach(falsifier, expected):
    assert verdict(claim("RSI is weak.", falsifier, "negative", lane="technical")) is expected


@pytest.mark.parametrize(
    ("statement", "falsifier", "direction", "expected"),
    [
        (
            "Above its 200-day average, near the 52-week high, RSI-14 steady",
            "close < sma200",
            "positive",
            "upheld",
        ),
        ("The close is ₹1,309.22.", "close < sma200", "positive", "upheld"),
        ("The close is about ₹1,309.", "close < 1200", "positive", "upheld"),
        ("The close is ₹1,390.", "close < 1200", "positive", "invented_figure"),
        ("ROE is 47.8%", "roe_pct < 15", "positive", "invented_figure"),
        ("Cheap against its sector", "pe <= sector_pe", "positive", "mismatched"),
        ("Expensive on book value", "pb < sector_pb", "positive", "mismatched"),
        ("Expensive on book value", "pb < sector_pb", "negative", "upheld"),
        ("Margins are widening", "pe > 80", "positive", "mismatched"),
        ("Margins are widening", "operating_margin_delta_pp < 0", "positive", "upheld"),
        ("Operating margin rose 180 bps to 21.4%.", "operating_margin_pct < 18", "positive", "upheld"),
        ("Operating margin is 1.8%.", "operating_margin_pct < 18", "positive", "invented_figure"),
        ("Revenue was ₹1.14 lakh crore.", "revenue_growth_pct < 5", "positive", "upheld"),
        ("Revenue was ₹1,14,200 crore.", "revenue_growth_pct < 5", "positive", "upheld"),
        ("Revenue was ₹1,00,000 crore.", "revenue_growth_pct < 5", "positive", "invented_figure"),
        ("Profit fell by more than about a tenth.", "profit_growth_pct > 0", "negative", "upheld"),
        ("Profit fell 12%.", "profit_growth_pct > 0", "negative", "upheld"),
        ("Profit rose 12%.", "profit_growth_pct < -20", "positive", "invented_figure"),
    ],
)
def test_the_prose_is_held_to_the_values_and_the_falsifier(statement, falsifier, direction, expected):
    assert verdict(claim(statement, falsifier, direction)) == expected


def test_margins_tested_by_the_p_e_are_mismatched():
    assert verdict(claim("Margins are widening", "pe > 60"), facts_with(pe=45)) is Verdict.MISMATCHED


def test_a_true_figure_counts_only_if_its_record_is_cited():
    typed = claim("ROE is 31.2%.", "roe_pct < 15")

    assert verdict(typed) is Verdict.UPHELD
    assert (
        verdict(typed | {"evidence": [evidence_id("M&M", "fundamental_derived")]}) is Verdict.INVENTED_FIGURE
    )


def test_a_headline_vouches_for_its_own_figures_but_not_for_a_column():
    article = Evidence(
        "ev:1", "M&M", "news_article", {"date": "2026-06-18", "title": "Say the shares rose 80%"}
    )

    def judged(statement):
        item = claim(statement, "return_30d_pct < 0", lane="news", evidence=["ev:1"])
        return verdict(item, probes=[article])

    assert judged("A headline says that the shares rose 80%.") is Verdict.UPHELD
    assert judged("The 30-day return is 80%.") is Verdict.INVENTED_FIGURE
    assert judged("The shares rose 80% in a month.") is Verdict.INVENTED_FIGURE


def test_a_rank_from_a_probe_can_be_quoted():
    ranks = Evidence("ev:1", "M&M", "fundamental_ranks", {"ranks": {"roe_pct": {"rank": 3, "of": 24}}})

    def judged(statement):
        return verdict(claim(statement, "roe_pct < 15", evidence=["ev:1"]), probes=[ranks])

    assert judged("It ranks 3 of 24 on ROE.") is judged("Its ROE is 3rd of 24.") is Verdict.UPHELD
    assert judged("It ranks 2 of 24 on ROE.") is Verdict.INVENTED_FIGURE


def test_an_analyst_is_held_to_its_company_its_lane_and_six_claims():
    items = [claim("ROE is high.", "roe_pct < 15", symbol="M&MFIN"), claim("An uptrend.", "close < sma200")]
    answer = Answer(lane="fundamental", symbols=("M&M",), status="answered", items=[*items, *[ROCE] * 5])

    claims = check_answers([answer], FACTS).claims

    assert [each.verdict for each in claims] == ["malformed", "out_of_lane", *["upheld"] * 4, "malformed"]
    assert {each.symbol for each in claims} == {"M&M"}
    assert len({each.id for each in claims}) == 7


def test_each_table_gives_back_the_hearing_that_it_was_made_from():
    given_ = answers(ROCE, ROCE | {"falsifier": "pe >"}, {"lane": "technical", "x": [None]}, failed=["news"])
    given_[0] = given_[0].model_copy(
        update={"evidence": (Evidence("ev:1", "M&M", "k", {"a": 1}, ({"raw_id": "r"},)),)}
    )
    checked = check_answers(given_, FACTS)
    attack = claim("It is expensive.", "pe < 40", "negative", target=checked.claims[0].id)
    audited = apply_audits(checked, audit(attack, None), FACTS)

    for hearing, table in (
        (Hearing(answers=given_), CLAIMS),
        (checked, VALIDATED_CLAIMS),
        (audited, AUDITED_CLAIMS),
    ):
        restored = from_table(table.schema.validate(to_table(hearing, table)))
        assert restored.to_bytes() == hearing.to_bytes()
    assert to_table(audited).query("author == 'news'")["failure"].tolist() == ["The reply was empty."]


@given(JSON | st.dictionaries(st.sampled_from(sorted(ROCE)), JSON, max_size=2).map(ROCE.__or__))
def test_any_json_gets_a_verdict_with_a_reason(item):
    checked = check_claim(item, FACTS)

    assert checked.reason.isprintable() and checked.reason
