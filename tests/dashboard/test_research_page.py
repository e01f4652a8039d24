import pytest
from playwright.sync_api import expect

from resources.home import Home
from tests.support import sample
from tests.support.browser import chromium, page_at, serving
from tests.support.runs import copy_of

pytestmark = pytest.mark.full


def test_a_company_is_researched_put_on_paper_and_reviewed_in_a_browser(sample_home, tmp_path):
    home = copy_of(sample_home, tmp_path)
    buy = Home(home).runs.select("desk").table("desk").dropna(subset="entry")["symbol"].iloc[0]
    (home / "settings.toml").write_text("[research]\nrisk_gate = false\n")
    holdings = tmp_path / "holdings.csv"
    holdings.write_text(f"symbol,quantity,cost\n{sample.AMPERSAND},10,100\n<b>NOPE</b>,1,1\n")

    with (
        serving("dashboard", home, tmp_path / "log") as address,
        chromium() as browser,
        page_at(browser, address) as page,
    ):
        page.goto("/research")
        page.get_by_label("Symbol").fill("<i>")
        page.get_by_role("button", name="Research").click()
        expect(page.get_by_text("'<i>' is not a symbol")).to_be_visible()

        page.get_by_label("Symbol").fill(buy)
        page.get_by_role("button", name="Research").click()
        expect(page.get_by_text("Reasons to buy")).to_be_visible()
        page.get_by_role("button", name="Add the plan to the paper portfolio").click()
        expect(page.get_by_text("Recorded as paper order 1")).to_be_visible()

        page.get_by_text("Paper portfolio", exact=True).click()
        expect(page.get_by_role("cell", name="waiting")).to_be_visible()

        page.get_by_text("Holdings", exact=True).click()
        page.locator("input[type=file]").set_input_files(holdings)
        expect(page.get_by_text("holdings.csv")).to_be_visible()
        page.get_by_role("button", name="Review").click()
        expect(page.get_by_text("<B>NOPE</B> was not reviewed")).to_be_visible()
        assert not page.blocked
