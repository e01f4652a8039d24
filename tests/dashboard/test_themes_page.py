import pytest
from playwright.sync_api import expect

from tests.support.browser import chromium, page_at, serving

pytestmark = pytest.mark.full

SETTINGS = """
collect.sample_companies = 16
themes.topics = ["power grid equipment"]
"""


def test_themes_are_searched_for_read_and_replayed_in_a_browser(home, tmp_path):
    home.path.mkdir()
    (home.path / "settings.toml").write_text(SETTINGS)
    with (
        chromium() as browser,
        serving("dashboard", home.path, tmp_path / "dashboard.log") as address,
        page_at(browser, address) as page,
    ):
        page.goto("/themes")
        expect(page.get_by_text("No themes yet")).to_be_visible()

        page.get_by_role("button", name="Search now").click()
        expect(page.get_by_text("Every axis is at 7 or more")).to_be_visible(timeout=300_000)
        expect(page.get_by_text("Lead times have reached 38 months")).to_be_visible()

        page.get_by_role("slider", name="Confirmed: every axis").press("ArrowRight")
        expect(page.get_by_text("1 of 2 themes would change")).to_be_visible()
        assert page.blocked == []
