import pytest
from openpyxl import Workbook

from resources.holdings import read_holdings
from schemas.errors import InputError
from schemas.settings.files import FileSettings
from tests.support.market_data import real_data

CONSOLE = (
    *("Symbol", "ISIN", "Sector", "Quantity Available", "Quantity Discrepant", "Quantity Long Term"),
    *("Quantity Pledged (Margin)", "Quantity Pledged (Loan)", "Average Price", "Previous Closing Price"),
)


def read(path):
    return [(each.symbol, each.quantity, each.cost) for each in read_holdings(path, FileSettings())]


@pytest.fixture
def saved(tmp_path):
    def save(text, encoding="utf-8"):
        (tmp_path / "holdings.csv").write_text(text, encoding=encoding)
        return tmp_path / "holdings.csv"

    return save


def test_kites_export_is_read():
    holdings = read_holdings(real_data("raw/holdings.csv"), FileSettings())

    assert len(holdings) == 8
    assert dict(holdings[3]) == {"symbol": "M&M", "quantity": 10, "cost": 2152.36, "price": 3074.8} | {
        "isin": None,
        "indian": True,
    }


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Instrument,Qty.,Avg. cost,LTP,Cur. val,P&L\nM&M,10,2152.5,3074.8,30748,9224\n", "utf-8"),
        ("symbol,quantity,cost\nm&m,10,2152.5\n", "utf-8-sig"),
        ("Symbol;Qty;Buy price\nNSE:M&M;10;2152,5\n", "utf-16"),
        ('My shares\n\nTicker,Shares,Average cost\nM&M.NS,10,"₹2,152.50"\nTotal,10,\n', "utf-8"),
        ("symbol,quantity,cost\nM&M,5,2000\nSOLD,0,10\nM&M-BE,5,2305\n", "utf-8"),
    ],
)
def test_other_ways_of_saving_the_same_holding_read_alike(saved, text, encoding):
    assert read(saved(text, encoding)) == [("M&M", 10, 2152.5)]


def test_consoles_workbook_counts_pledged_shares_and_nothing_twice(tmp_path):
    book = Workbook()
    for title in ("Equity", "Combined"):
        sheet = book.create_sheet(title)
        for row in ([], ["Client ID", "AB1234"], [], CONSOLE):
            sheet.append([None, *row])
        sheet.append([None, "INFY", "INE009A01021", "IT", 10, 1, 8, 4, 0, 1400.5, 1051.4])
    book.save(tmp_path / "holdings.xlsx")

    assert read(tmp_path / "holdings.xlsx") == [("INFY", 15, 1400.5)]


def test_a_cost_that_is_absent_or_zero_is_unknown(saved):
    assert read(saved("symbol,quantity,cost\nTCS,5,0\nINFY,5,\n")) == [("TCS", 5, None), ("INFY", 5, None)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("symbol,quantity,cost\nTCS,-5,100\n", "row 2: the quantity of TCS is -5"),
        ("symbol,quantity,cost\nTCS,5,-100\n", "row 2: the avg cost of TCS is -100"),
        ("symbol,quantity,cost\nINFY,1,1\nTCS,,100\n", "row 3: TCS has no quantity"),
        ("symbol,quantity,cost\nINFY,1,1\n,5,100\nTCS,1,1\n", "row 3 has figures but no symbol"),
        ("symbol,quantity,cost\nINFY,1,1\nTCS,many,100\n", "not a number"),
        ("symbol,cost\nTCS,100\n", "no column quantity"),
        ("symbol,quantity,cost\n", "lists no holdings"),
        ("symbol,quantity\n" + "TCS,1\n" * 2001, "over 2,000 rows"),
    ],
    ids=lambda value: value[:24],
)
def test_a_file_that_cannot_be_trusted_is_refused_with_its_cause(saved, text, message):
    with pytest.raises(InputError, match=message):
        read(saved(text))
