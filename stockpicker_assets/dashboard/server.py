"""Starting Streamlit on loopback only, with its telemetry off."""

import os
import socket
import sys
from pathlib import Path

from resources.home import HOME_VARIABLE, Home
from schemas.errors import InputError

ADDRESS = "127.0.0.1"
SCRIPT = Path(__file__).with_name("script") / "stockpicker_dashboard.py"

# Given as flags, which no Streamlit settings file or variable of the user's can override.
OPTIONS = (
    ("server.address", ADDRESS),
    # The page can spend money, so another site must not reach it through a name that points to loopback.
    ("server.allowedHosts", ADDRESS),
    ("server.allowedHosts", "localhost"),
    ("server.enableCORS", "true"),
    ("server.enableXsrfProtection", "true"),
    ("server.headless", "true"),
    ("server.fileWatcherType", "none"),
    ("browser.serverAddress", ADDRESS),
    ("browser.gatherUsageStats", "false"),
    ("client.toolbarMode", "minimal"),
    ("client.showErrorLinks", "false"),
    ("runner.magicEnabled", "false"),
    ("logger.hideWelcomeMessage", "true"),
    ("theme.base", "light"),
    ("theme.primaryColor", "#1f5fbf"),
    ("theme.textColor", "#1c2430"),
    ("theme.secondaryBackgroundColor", "#f4f5f7"),
)


def serve(home: Home, port: int) -> None:
    """Become the Streamlit server."""
    _require_free(port)
    flags = [f"--{name}={value}" for name, value in (*OPTIONS, ("server.port", port))]
    print(
        f"The dashboard will be at http://{ADDRESS}:{port} in a few seconds. Ctrl-C stops it.",
        file=sys.stderr,
    )
    command = [sys.executable, "-P", "-m", "streamlit", "run", str(SCRIPT), *flags]
    os.execve(sys.executable, command, os.environ | {HOME_VARIABLE: str(home.path)})


def _require_free(port: int) -> None:
    with socket.socket() as probe:
        probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            probe.bind((ADDRESS, port))
        except OSError as error:
            raise InputError(
                f"Port {port} cannot be used ({error.strerror}). Choose another with --port."
            ) from None
