import pytest
from hypothesis import given
from hypothesis import strategies as st

from stockpicker_assets.core.claims.falsifier import FalsifierError, FalsifierTooLargeError, parse
from stockpicker_assets.core.claims.wording import describe

VALUES = {"pe": 20.0, "pb": 4.0, "roe_pct": -3.0, "close": 1309.22, "is_bank": 0.0}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("pe > 2 + 3 * 5", True),
        ("pe > (2 + 3) * 5", False),
        ("pe - 5 - 5 == 10", True),
        ("pe / pb / 5 == 1", True),
        ("abs(roe_pct) >= 3 AND Min(pe, pb, 9) == 4 and MAX(pe, pb) != pb", True),
        ("pe < 5 and pb > 1 or pe > 10", True),
        ("NOT pe < 5 and pb > 9", False),
        ("10 < pe <= 20", True),
        ("10 < pb < 30", False),
        ("roe_pct ≤ −2.5 and pe = 2e1", True),
        ("not is_bank and -roe_pct > .5", True),
    ],
)
def test_a_falsifier_follows_the_usual_precedence(text, expected):
    assert parse(text).is_true(VALUES) is expected


@pytest.mark.parametrize(
    "text",
    [
        *(
            "",
            "pe",
            "pe +",
            "pe > ",
            "(pe > 1",
            "pe > 1)",
            "pe > 15%",
            "pe > 1,000",
            "pe ** 2 > 1",
            "pe > 1e999",
        ),
        *(
            "pe > 1 and 2",
            "(pe > 1) + 1 > 0",
            "abs(pe, pb) > 1",
            "min(pe) > 1",
            "pe > ٣",
            "pe > 1.2.3",
            "True",
        ),
        *("__import__('os').getcwd() > 0", "pe.real > 1", "[pe][0] > 1", "pe > 1; pb > 1", "pe > nan"),
    ],
)
def test_anything_outside_the_language_is_refused(text):
    with pytest.raises(FalsifierError):
        parse(text)


@pytest.mark.parametrize(
    "text",
    [
        "(" * 40 + "pe > 1" + ")" * 40,
        "not " * 30 + "pe > 1",
        "-" * 50 + "pe > 1",
        "1+" * 90 + "1>pe",
        "x" * 10**6,
    ],
)
def test_a_falsifier_past_a_size_limit_is_refused(text):
    with pytest.raises(FalsifierTooLargeError):
        parse(text)


def test_a_misspelt_column_gets_a_suggestion():
    with pytest.raises(FalsifierError, match="is it roce_pct"):
        parse("roce_pc < 12")


@pytest.mark.parametrize("text", ["pe > 5 or rsi14 > 70", "pe / (pb - 4) > 1", "pe * 1e308 * 1e308 > 0"])
def test_a_missing_value_or_an_undefined_sum_is_never_an_answer(text):
    with pytest.raises(FalsifierError):
        parse(text).is_true(VALUES)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("roe_pct < -5", "Wrong if ROE (-3.0%) is below -5%."),
        (
            "close <= 1200 or pe > 30",
            "Wrong if close (₹1,309.22) is at most 1,200 or P/E (20.0) is above 30.",
        ),
        ("(pe - pb) * 2 > 50", "Wrong if [P/E (20.0) less P/B (4.00)] times 2 is above 50."),
        ("rsi14 > 70", "Wrong if RSI (missing) is above 70."),
    ],
)
def test_the_test_is_put_in_plain_words_with_its_values(text, words):
    assert describe(parse(text), VALUES) == words


def _joined(parts, operators):
    return st.tuples(parts, st.sampled_from(operators), parts).map(" ".join)


QUANTITIES = st.recursive(
    st.sampled_from(["pe", "pb", "roe_pct", "0", "2", "7.5"]),
    lambda inner: (
        _joined(inner, "+-*/")
        | inner.map("({})".format)
        | inner.map("- {}".format)
        | inner.map("abs({})".format)
        | st.tuples(st.sampled_from(["min", "max"]), inner, inner).map(
            lambda call: "{}({}, {})".format(*call)
        )
    ),
    max_leaves=4,
)
CONDITIONS = st.recursive(
    _joined(QUANTITIES, ["<", "<=", ">", ">=", "==", "!="]),
    lambda inner: _joined(inner, ["and", "or"]) | inner.map("not {}".format) | inner.map("({})".format),
    max_leaves=3,
)


@given(CONDITIONS)
def test_the_language_means_what_python_would_make_of_it(text):
    try:
        ours = parse(text).is_true(VALUES)
    except FalsifierError as error:
        assert isinstance(error, FalsifierTooLargeError) or "divides by zero" in str(error)
    else:
        assert ours == eval(text, {}, VALUES)


@given(
    st.text(max_size=40)
    | st.lists(st.sampled_from([*"()<>=+-*/,.1e", "pe", "not", "or", "abs"])).map(" ".join)
)
def test_any_text_parses_or_is_refused_with_a_reason(text):
    try:
        falsifier = parse(text)
    except FalsifierError as error:
        assert str(error)
    else:
        assert describe(falsifier, VALUES).startswith("Wrong if ")
