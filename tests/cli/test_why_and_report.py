import csv
import io

import pytest

from tests.support.prices_only import HEADLINE, write_folder
from tests.support.runs import DATE
from tests.support.sample import AMPERSAND


def test_why_agrees_with_the_dossier(command, sample_home):
    dossier = command("show", "--json", home=sample_home).json
    first = dossier["companies"][0]

    why = command("why", first["symbol"].lower(), "--json", home=sample_home).json

    assert (why["run_id"], why["call"], why["company"]) == (dossier["run_id"], first["call"], first)
    assert first["claims"][0]["id"] in command("why", first["symbol"], home=sample_home).out


def test_why_keeps_a_symbol_whole_and_labels_the_sample_market(command, sample_home):
    printed = command("why", AMPERSAND, home=sample_home).out

    assert printed.startswith(AMPERSAND)
    assert "Fictional" in printed


def test_why_follows_a_real_rename_and_suggests_a_near_miss(command, real_home):
    found = command("why", "ZOMATO", "--date", DATE, "--json", home=real_home)

    assert (found.json["symbol"], found.json["date"]) == ("ETERNAL", DATE)
    assert "ZOMATO now trades as ETERNAL" in found.err
    assert "BAJAJ-AUTO" in command("why", "BAJAJAUTO", home=real_home, status=2).err


def test_a_report_takes_its_format_from_the_file_name_and_has_every_claim(command, sample_home, tmp_path):
    dossier = command("show", "--json", home=sample_home).json

    command("report", "--out", tmp_path / "picks.csv", home=sample_home)

    rows = list(csv.DictReader(io.StringIO((tmp_path / "picks.csv").read_text("utf-8-sig"))))
    assert {row["symbol"] for row in rows} == {company["symbol"] for company in dossier["companies"]}
    claims = [claim["id"] for company in dossier["companies"] for claim in company["claims"]]
    assert [row["claim_id"] for row in rows if row["claim_id"]] == claims


def test_a_report_into_a_folder_is_named_for_its_run(command, sample_home, tmp_path):
    written = command("report", "--format", "md", "--out", tmp_path, "--json", home=sample_home).json

    (file,) = tmp_path.glob(f"dossier-{DATE}-{written['run_id'][:8]}.md")
    assert "₹ crore" in file.read_text()


@pytest.mark.parametrize(
    ("arguments", "told"),
    [
        (("report", "--format", "docx"), "html|pdf|csv|md"),
        (("report", "--format", "pdf", "--out", "a.csv"), "make them agree"),
        (("report",), "stockpicker run"),
        (("why", "TCS"), "stockpicker run"),
    ],
)
def test_bad_input_gets_one_clear_message(command, arguments, told):
    assert told in command(*arguments, status=2).err


@pytest.mark.full
def test_prices_alone_give_a_technical_dossier_once_the_errors_advice_is_followed(command, tmp_path):
    run = ("run", "--source", "files", "--data", write_folder(tmp_path / "data"), "--date", DATE, "--json")

    advice = command(*run, status=2).err.split("`--set ")[1].partition("`")[0]
    dossier = command(*run, "--set", advice).json

    assert len(dossier["companies"]) == 4
    assert {claim["lane"] for each in dossier["companies"] for claim in each["claims"]} == {
        "technical",
        "news",
    }
    assert "buy" not in {company["call"] for company in dossier["companies"]}
    sheet = csv.DictReader(io.StringIO(command("report", "--format", "csv", "--out", "-").out))
    assert f"'{HEADLINE}" in [row["headline"] for row in sheet]
