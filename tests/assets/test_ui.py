"""Dagster's own UI in a browser, on a run that the command line began."""

import json
import re
from collections import Counter
from contextlib import suppress

import pytest
from playwright.sync_api import TimeoutError as BrowserTimeoutError
from playwright.sync_api import expect

from resources.stores.dossiers import load_dossier
from schemas.graph import assets_of
from stockpicker_assets.audit.verify import verify
from tests.support.browser import chromium, page_at, serving
from tests.support.model_server import Act, ModelServer
from tests.support.runs import DATE, stockpicker, stockpicker_json

pytestmark = pytest.mark.full
_ENDED = re.compile("^(Success|Failure|Canceled)$")


def test_a_failed_paid_run_is_finished_audited_and_not_republished_under_another_rule(
    home, small_folder, tmp_path
):
    down = [True]

    def auditor_is_down(request):
        return Act(status=529) if down and request.call.lane == "audit" else None

    quick = ("--set", "models.retry_seconds=0.01", "--set", "rank.candidates=3")
    options = ("--data", small_folder, "--date", DATE, "--model", "anthropic", *quick)
    with ModelServer(home=home, script=auditor_is_down) as model:
        plan = stockpicker_json("plan", *options, env=model.environment)["hash"]
        stockpicker("run", *options, "--approve", plan, env=model.environment, status=4)
        failed = home.runs.all()[0]
        down.clear()

        dagster = serving("dagster", home.path, tmp_path / "dagster.log", model.environment)
        with dagster as address, chromium() as browser, page_at(browser, address) as page:
            page.add_init_script("localStorage.setItem('communityNux', '1')")
            page.goto(f"/runs/{failed.id}")
            page.get_by_role("button", name="arrow_drop_down").first.click()
            page.get_by_text("From failure", exact=True).click()
            page.wait_for_url(lambda url: "/runs/" in url and failed.id not in url)
            expect(page.get_by_text(_ENDED).first).to_have_text("Success")

            finished = home.runs.select("dossier")
            assert all(map(finished.has, assets_of("full")))
            billed = Counter(request.prompt for request in model.requests if request.usage)
            assert set(billed.values()) == {1}

            claim = load_dossier(finished).companies[0].claims[0]
            page.goto(f"/assets/dossier?view=partitions&partition={DATE}")
            route = page.get_by_role("row").filter(has_text=claim.id).last
            expect(route).to_contain_text(claim.statement)
            expect(route).to_contain_text(str(home.path / "raw"))

            asked = len(model.requests)
            _materialize(page, home, "dossier", {"set": ["gate.roe_min=35"]})
            expect(page.get_by_text(_ENDED).first).to_have_text("Failure")
            assert re.search("gate.roe_min.*may cost up to", home.runs.all()[0].failure().message)
            assert len(model.requests) == asked

    assert home.runs.select("dossier").id == finished.id
    assert verify(home).problems == ()


def _materialize(page, home, asset, config):
    before = home.runs.all()[0].id
    page.goto(f"/assets/{asset}")
    page.get_by_role("button", name="Materialize").first.click(modifiers=["Shift"])
    launchpad = page.get_by_role("dialog")
    expect(launchpad.get_by_text("No errors")).to_be_visible()
    box = launchpad.get_by_placeholder("Partition", exact=True)
    for _ in range(12):  # Its list of dates does not always stay open.
        box.blur()
        box.click()
        box.fill("")
        box.press_sequentially(DATE)
        with suppress(BrowserTimeoutError):
            page.get_by_role("menuitem").filter(has_text=DATE).click(timeout=15_000)
            break
    expect(launchpad.get_by_text(f"partition: {DATE}")).to_be_visible()
    text = json.dumps({"resources": {"request": {"config": config}}})
    launchpad.locator(".CodeMirror").evaluate("(box, text) => box.CodeMirror.setValue(text)", text)
    launchpad.get_by_role("button", name="Materialize").click()
    for _ in range(180):  # The UI's link to the new run cannot be relied on to be there.
        if (latest := home.runs.all()[0].id) != before:
            break
        page.wait_for_timeout(1000)
    assert latest != before
    page.goto(f"/runs/{latest}")
