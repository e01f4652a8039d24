from schemas.columns import COLUMNS


def test_a_traded_value_is_in_crore_for_rupees_and_in_millions_otherwise():
    column = COLUMNS["traded_value_mn"]

    assert column.show(27545.1, "INR") == "₹2,754.51 crore"
    assert column.show(27545.1, "USD") == "$27,545.1 million"
