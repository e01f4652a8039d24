import pytest

from tests.support.model_server import KEY, ModelServer


@pytest.fixture
def server(home, monkeypatch):
    """A provider on loopback, with every provider's address and key pointing at it."""
    with ModelServer(home=home) as running:
        for name, value in (running.environment | {"GROQ_API_KEY": KEY, "GEMINI_API_KEY": KEY}).items():
            monkeypatch.setenv(name, value)
        yield running
