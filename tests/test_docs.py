import re
from pathlib import Path

import pytest
import typer

from scripts.write_reference import DOCS, PAGES
from stockpicker_assets.cli.main import build_app

README = Path(__file__).parents[1] / "README.md"


@pytest.mark.parametrize("name", PAGES)
def test_a_generated_page_is_current(name):
    assert (DOCS / name).read_text() == PAGES[name](), "Run `make docs`."


def test_every_command_is_in_the_command_reference():
    page = (DOCS / "commands.md").read_text()

    assert [name for name in typer.main.get_command(build_app()).commands if f"`{name}" not in page] == []


def test_the_readme_lists_every_page_and_no_link_is_broken():
    assert [page.name for page in DOCS.glob("*.md") if f"docs/{page.name}" not in README.read_text()] == []
    for page in (README, *DOCS.glob("*.md")):
        for target in re.findall(r"\]\((?!https?:|#)([^)#\s]+)", page.read_text()):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"
