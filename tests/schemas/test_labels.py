import pandas as pd
import pyarrow as pa

from schemas.tables.table import Field, Table

TABLE = Table("labels", "", (Field("name", "label", "", nullable=True),))


def conformed(values, categories):
    return TABLE.conform(pd.DataFrame({"name": pd.Categorical(values, categories)}))["name"]


def test_a_label_keeps_only_the_categories_in_use_in_order():
    found = conformed(["c", None, "a", "c"], ["c", "b", "a"])

    assert found.cat.categories.tolist() == ["a", "c"]
    assert found.cat.codes.tolist() == [1, -1, 0, 1]


def test_a_label_with_no_value_is_still_stored_as_text():
    assert pa.array(conformed([None, None], ["a"])).type.value_type == pa.large_string()
