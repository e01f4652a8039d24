import gc
import os

import pytest
from hypothesis import HealthCheck, settings

from tests.support.commands import command  # noqa: F401
from tests.support.runs import real_home, sample_home  # noqa: F401

gc.set_threshold(100_000, 20, 100)  # As the command line does.

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=60,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

# No test may pick up a developer's own home, keys or addresses.
for variable in list(os.environ):
    ours = variable.startswith(
        ("STOCKPICKER_", "UPSTOX_", "ANTHROPIC_", "GROQ_", "GEMINI_", "DAGSTER_", "TELEGRAM_", "BRAVE_")
    )
    if ours and not variable.startswith("STOCKPICKER_TEST_"):
        del os.environ[variable]


@pytest.fixture(autouse=True)
def _own_home(tmp_path, monkeypatch):
    monkeypatch.setenv("STOCKPICKER_HOME", str(tmp_path / "home"))


@pytest.fixture
def home():
    from resources.home import Home

    return Home.from_environment()


_LONGEST = ("test_llama.py", "system/test_", "cluster/test_", "test_browser.py", "test_ui.py")


def pytest_collection_modifyitems(items):
    """The longest files go first, so that no core is left alone with one at the end."""
    items.sort(key=lambda item: [*(part in str(item.path) for part in _LONGEST), True].index(True))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """In CI a skip is a failure, so that absent data or a missing program cannot pass for a green run."""
    report = yield
    if report.skipped and os.environ.get("STOCKPICKER_TEST_NO_SKIPS"):
        report.outcome = "failed"
        report.longrepr = f"Skipped where no skip is allowed: {report.longrepr[-1]}"
    return report
