import pandas as pd
import pytest

from tests.support.market_data import real_data
from tests.support.runs import DATE, stockpicker_json


@pytest.mark.full
def test_every_listed_company_is_screened_and_only_liquid_ones_are_shortlisted(command):
    listed = real_data("nse-extra/listed_equities.csv")

    dossier = stockpicker_json(
        "run", "--source", "files", "--data", real_data("nse"), "--universe", listed, "--date", DATE
    )

    rows = pd.DataFrame(command("export", "indicator_rows", "--json").json).set_index("symbol")
    picks = rows.loc[[company["symbol"] for company in dossier["companies"]]]
    assert dossier["funnel"]["universe"] == len(rows) > 2000
    assert len(picks) == 15
    assert picks["traded_value_mn"].min() >= 10
    assert rows.loc[rows["industry"].isna() & rows["pe"].notna(), "sector_pe"].between(5, 80).all()
