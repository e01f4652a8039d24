"""Messages between a parent and its child: one line of JSON, then the bytes that it announces."""

import os
import sys
import threading
from typing import IO, Any

import orjson

Header = dict[str, Any]
_answering = threading.Lock()


def send(stream: IO[bytes], header: Header, body: bytes = b"") -> None:
    stream.write(orjson.dumps(header | {"bytes": len(body)}) + b"\n" + body)
    stream.flush()


def tell_parent(header: Header, body: bytes = b"") -> None:
    """From any thread of a child. If the parent is gone, the child ends here without a word."""
    with _answering:
        try:
            send(sys.stdout.buffer, header, body)
        except BrokenPipeError:
            os._exit(0)


def receive(stream: IO[bytes]) -> tuple[Header, bytes] | None:
    """The next message, or None once the other end is gone."""
    line = stream.readline()
    if not line.endswith(b"\n"):
        return None
    header = orjson.loads(line)
    size = header.pop("bytes")
    body = stream.read(size)
    return (header, body) if len(body) == size else None
