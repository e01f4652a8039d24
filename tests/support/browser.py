"""A real browser that may reach only the server under test, and the two commands that serve pages."""

import os
import shutil
import signal
import socket
import subprocess
import time
from contextlib import contextmanager, suppress

import httpx
import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.runs import STOCKPICKER

PATIENCE_SECONDS = 180


@contextmanager
def serving(command, home, log, env=None):
    """Run `stockpicker dashboard` or `stockpicker dagster`, and give its address once it answers."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    variables = {**os.environ, "STOCKPICKER_HOME": str(home), **(env or {})}
    with log.open("wb") as out:
        server = subprocess.Popen(
            [STOCKPICKER, command, "--port", str(port)],
            env=variables,
            stdout=out,
            stderr=out,
            start_new_session=True,
        )
    try:
        _wait_for(f"http://127.0.0.1:{port}", server, log)
        yield f"http://127.0.0.1:{port}"
    finally:
        server.send_signal(signal.SIGINT)
        with suppress(subprocess.TimeoutExpired):
            server.wait(30)
        with suppress(ProcessLookupError):
            os.killpg(server.pid, signal.SIGKILL)
        server.wait()


def _wait_for(address, server, log):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while server.poll() is None and time.monotonic() < deadline:
        with suppress(httpx.TransportError):
            if httpx.get(address, trust_env=False).is_success:
                return
        time.sleep(0.3)
    pytest.fail(f"The server did not start:\n{log.read_text()}")


@contextmanager
def chromium():
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if program is None:
        pytest.skip("chromium is not on PATH")
    expect.set_options(timeout=1000 * PATIENCE_SECONDS)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program)
        yield browser
        browser.close()


@contextmanager
def page_at(browser, address, width=1440, height=1100):
    """`page.blocked` lists the requests that tried to go anywhere but `address`."""
    with browser.new_context(base_url=address, viewport={"width": width, "height": height}) as context:
        context.set_default_timeout(1000 * PATIENCE_SECONDS)
        page = context.new_page()
        page.blocked = []

        def block(route):
            page.blocked.append(route.request.url)
            route.abort()

        context.route(lambda url: not url.startswith(address), block)
        yield page
