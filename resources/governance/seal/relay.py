"""The relay: a second process that connects to one address, and hands each connection to the sealed one.

It is asked for a connection with a single byte, so the sealed process has no way to name another address.
TLS runs inside the sealed process, and the relay sees none of the traffic.
"""

import os
import socket
import threading
from contextlib import suppress
from urllib.parse import urlsplit

_CONNECT_SECONDS = 10
_ANSWER_BYTES = 200
_HIGHEST_DESCRIPTOR = 4096


class Relay:
    """Make it before the seal and before any thread. It ends as soon as this process does."""

    def __init__(self, url: str) -> None:
        parts = urlsplit(url)
        self._address = (parts.hostname or "", parts.port or (443 if parts.scheme == "https" else 80))
        self._channel, far_end = socket.socketpair()
        self._turn = threading.Lock()
        self._pid = os.fork()
        if self._pid == 0:
            try:
                _serve(far_end, self._address)
            finally:
                os._exit(0)
        far_end.close()
        # httpx and the Anthropic SDK open every connection through this function.
        socket.create_connection = self._connect  # type: ignore[assignment]

    def close(self) -> None:
        self._channel.close()
        os.waitpid(self._pid, 0)

    def _connect(self, address: tuple[str, int], timeout: object = None, **_: object) -> socket.socket:
        if tuple(address) != self._address:
            raise PermissionError(f"This process is sealed, and may reach {self._address[0]} only.")
        self._channel.send(b"?")
        with self._turn:  # Connections are alike, so it does not matter whose request this one answers.
            problem, handles, _flags, _sender = socket.recv_fds(self._channel, _ANSWER_BYTES, 1)
        if not handles:
            raise ConnectionError(problem.decode(errors="replace").strip() or "the relay has ended")
        connection = socket.socket(fileno=handles[0])
        connection.settimeout(timeout if isinstance(timeout, int | float) else None)
        return connection


def _serve(channel: socket.socket, address: tuple[str, int]) -> None:
    # Holding the parent's pipes or its lease would keep them open after the sealed process has gone.
    os.closerange(0, channel.fileno())
    os.closerange(channel.fileno() + 1, _HIGHEST_DESCRIPTOR)
    while channel.recv(1):
        threading.Thread(target=_hand_over, args=(channel, address), daemon=True).start()


def _hand_over(channel: socket.socket, address: tuple[str, int]) -> None:
    with suppress(BrokenPipeError):
        try:
            connection = socket.create_connection(address, _CONNECT_SECONDS)
        except (OSError, UnicodeError) as error:
            channel.sendall(str(error).encode()[:_ANSWER_BYTES].ljust(_ANSWER_BYTES))
            return
        with connection:
            socket.send_fds(channel, [b" " * _ANSWER_BYTES], [connection.fileno()])
