import pandas as pd
import pytest

from resources.sources.files.folder import DataFolder
from resources.sources.files.rows import file_rows
from resources.sources.files.source import FilesSource, check_files
from resources.sources.files.universe import read_universe
from schemas.errors import InputError
from schemas.hashing import sha256
from schemas.runs import Cutoff, RunRecord, RunRequest
from schemas.settings.files import FileSettings
from schemas.tables import source
from tests.support.market_data import real_data

CANDLES = "symbol,date,open,high,low,close,volume\n"
FILES = {
    "universe.csv": "symbol,name,kind,isin\nETERNAL,Eternal,general,INE758T01015\nJ&KBANK,J&K Bank,Bank,\n",
    "candles/a.csv": CANDLES + "ETERNAL,2026-06-18,1,2,1,2,10\nJ&KBANK,2026-06-18,3,4,3,4,20\n",
    "candles/b.CSV": CANDLES + "OTHER,2026-06-18,5,6,5,6,30\nREUSED,2026-06-18,5,6,5,6,30\n",
    "candles/.~lock.a.csv": "left by a spreadsheet",
    "Key Ratios.csv": "symbol,as_of,pe,ROE %\nETERNAL,2026-06-11,300,\nJ&KBANK,2026-06-11,6,15%\n",
    "symbol_changes.csv": "date,old,new\n2025-04-09,ZOMATO,ETERNAL\n2020-01-01,REUSED,OTHER\n",
}


@pytest.fixture
def folder(tmp_path):
    for name, text in FILES.items():
        (tmp_path / "data" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "data" / name).write_text(text)
    return DataFolder(tmp_path / "data", FileSettings())


def source_for(home, folder, **request):
    cutoff = Cutoff.at_close(pd.Timestamp("2026-06-19").date())
    request = RunRequest(source="files", data=str(folder.path), **request)
    return FilesSource(
        home, home.runs.create(RunRecord(run_id="r", started_at=cutoff.at, cutoff=cutoff, request=request))
    )


def symbols(loaded):
    return list(loaded.table["symbol"])


def test_every_table_has_its_schema_whether_or_not_the_folder_holds_it(home, folder):
    files = source_for(home, folder)
    companies = source.SOURCE_UNIVERSE.schema.validate(files.universe().table)

    assert len(source.SOURCE_CANDLES.schema.validate(files.candles(companies).table)) == 2
    assert source.SOURCE_NEWS.schema.validate(files.news(companies).table).empty
    ratios = source.SOURCE_FUNDAMENTALS.schema.validate(files.fundamentals(companies).table)
    assert ratios[["symbol", "item", "value", "raw_row"]].values.tolist() == [
        ["ETERNAL", "pe", 300, 2],
        ["J&KBANK", "pe", 6, 3],
        ["J&KBANK", "roe_pct", 15, 3],
    ]


def test_a_row_is_traced_to_its_line_after_the_file_has_changed(home, folder):
    files = source_for(home, folder)
    candle = files.candles(files.universe().table).table.iloc[1]
    (folder.path / "candles/a.csv").write_text(CANDLES + "ETERNAL,2026-06-18,9,9,9,9,9\n")

    (row,) = file_rows(home, candle["raw_id"], candle["raw_path"], [candle["raw_row"]])

    assert (row.row, row.values["symbol"], row.values["close"]) == (3, "J&KBANK", "4")
    assert [entry["data"] for entry in home.ledger.entries()][1:] == [
        {"name": "a.csv", "raw_id": sha256(FILES["candles/a.csv"].encode())}
    ]
    assert list(folder.candles(["ETERNAL", "J&KBANK"]).table["close"]) == [9]


def test_a_dirty_cell_is_missing_and_reported_and_the_rest_is_kept(folder):
    (folder.path / "candles/b.CSV").write_text(
        CANDLES + "X,2026-06-17,5,6,5,#REF!,3\nX,2026-06-18,5,6,5,6,3\n"
    )

    candles = folder.candles(["X"])

    assert candles.table["close"].isna().tolist() == [True, False]
    assert "b.CSV, line 2: close is '#REF!'" in candles.notes[0].text


@pytest.mark.parametrize(
    ("choice", "expected"),
    [
        (None, ["ETERNAL", "J&KBANK"]),
        ("all", ["ETERNAL", "J&KBANK", "OTHER", "REUSED"]),
        ("j&kbank, other,OTHER", ["J&KBANK", "OTHER"]),
        ("ZOMATO,ETERNAL", ["ETERNAL"]),
        ("REUSED", ["REUSED"]),
    ],
)
def test_the_universe_is_the_folders_list_everything_or_the_named_symbols(folder, choice, expected):
    assert symbols(read_universe(choice, folder, FileSettings())) == expected


def test_a_list_keeps_series_be_follows_renames_and_takes_details_from_the_folder(folder, tmp_path):
    (tmp_path / "list.csv").write_text(
        "Company Name,Symbol,Series,ISIN Code\n"
        "Foodie,FOODIEBAY,EQ,INE758T01015\nJK,J&KBANK,BE,\nDummy,DUMMYJK,N1,\nTrust,EMBASSY,RR,\n"
    )

    listed = read_universe(str(tmp_path / "list.csv"), folder, FileSettings())

    assert symbols(listed) == ["ETERNAL", "J&KBANK", "DUMMYJK"]
    assert listed.table["kind"][1] == "bank"
    assert [note.code for note in listed.notes] == ["other_series", "renamed"]


def test_a_bare_list_needs_no_header(tmp_path):
    (tmp_path / "mine.txt").write_text("# favourites\nm&m\n\nBAJAJ-AUTO\n")

    assert symbols(read_universe(str(tmp_path / "mine.txt"), None, FileSettings())) == ["M&M", "BAJAJ-AUTO"]


def test_a_company_in_focus_joins_the_universe_if_it_has_prices(home, folder):
    assert symbols(source_for(home, folder, focus=("OTHER", "NOBODY")).universe())[2:] == ["OTHER"]


@pytest.mark.parametrize(
    ("change", "request_fields", "message"),
    [
        ({}, {"data": None}, "needs a data folder"),
        ({}, {"data": "/no/such/folder"}, "There is no folder"),
        ({}, {"universe": "ETERNL"}, "Did you mean ETERNAL"),
        ({}, {"universe": "<b>"}, "not a symbol"),
        ({"universe.csv": "symbol\n"}, {}, "lists no company"),
        ({"universe.csv": "symbol,kind\nA,shop\n"}, {}, "kind 'shop'.*general, bank"),
        ({"candles/a.csv": CANDLES.replace(",close", "")}, {}, "a.csv has no column close"),
    ],
)
def test_a_folder_or_list_that_cannot_be_used_is_refused_before_the_run(
    folder, change, request_fields, message
):
    for name, text in change.items():
        (folder.path / name).write_text(text)

    with pytest.raises(InputError, match=message):
        check_files(RunRequest(**{"source": "files", "data": str(folder.path), **request_fields}))


def test_real_parquet_rows_are_numbered_across_skipped_row_groups():
    real = DataFolder(real_data("nse"), FileSettings())
    candles = real.candles(["ZYDUSWELL"]).table
    whole = pd.read_parquet(real_data("nse/candles/nifty500.parquet"), columns=["symbol", "close"])

    assert list(candles["raw_row"] - 1) == list(whole.index[whole["symbol"] == "ZYDUSWELL"])
    assert list(candles["close"]) == list(whole["close"][candles["raw_row"] - 1])


def test_the_list_of_all_equities_takes_its_industries_from_the_real_folder():
    real = DataFolder(real_data("nse"), FileSettings())

    listed = read_universe(str(real_data("nse-extra/listed_equities.csv")), real, FileSettings()).table

    assert len(listed) == 2337
    assert listed.set_index("symbol").loc["HDFCBANK", "kind"] == "bank"
