"""A loopback Telegram that refuses what the real one refuses, and keeps what it accepted."""

import html
import json
import re
import threading
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from email import message_from_bytes
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

TOKEN = "123456:AAH-telegram_SECRET-0123456789"
CHAT = "-100200300"


@dataclass
class Request:
    method: str
    fields: dict
    at: float


class Telegram:
    """`script(request)` may return a status with a JSON body, or "drop" to accept it and then hang up."""

    def __init__(self):
        self.script = None
        self.requests, self.messages, self.documents = [], [], []

    def answer(self, token, request):
        self.requests.append(request)
        scripted = self.script and self.script(request)
        if scripted and scripted != "drop":
            return scripted
        if token != TOKEN:
            return refusal(401, "Unauthorized")
        if request.fields["chat_id"] != CHAT:
            return refusal(400, "Bad Request: chat not found")
        if request.method == "sendMessage":
            text = shown(request.fields["text"])
            if text is None:
                return refusal(400, "Bad Request: can't parse entities")
            if not text.strip() or len(text.encode("utf-16-le")) > 2 * 4096:
                return refusal(400, "Bad Request: message is empty or too long")
            self.messages.append(text)
        if request.method == "sendDocument":
            self.documents.append(request.fields["document"])
        return scripted or (200, {"ok": True, "result": {}})


def refusal(status, description, **parameters):
    return status, {"ok": False, "error_code": status, "description": description, "parameters": parameters}


def shown(markup):
    """The text that a reader sees, or None if the markup is broken."""
    bare = re.sub(r"<([bi])>([^<>]*)</\1>", r"\2", markup)
    return None if re.search(r"[<>]|&(?!amp;|lt;|gt;|quot;)", bare) else html.unescape(bare)


@contextmanager
def serving(monkeypatch):
    """Sets the bot's token, the chat and the address for as long as the test lasts."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.telegram = telegram = Telegram()
        address = f"http://127.0.0.1:{server.server_port}"
        for name, value in (
            ("TELEGRAM_BOT_TOKEN", TOKEN),
            ("TELEGRAM_CHAT_ID", CHAT),
            ("STOCKPICKER_TELEGRAM_URL", address),
        ):
            monkeypatch.setenv(name, value)
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield telegram
        finally:
            server.shutdown()


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_POST(self):
        token, method = self.path.removeprefix("/bot").split("/")
        answer = self.server.telegram.answer(token, Request(method, self._fields(), time.monotonic()))
        if answer != "drop":
            body = json.dumps(answer[1]).encode()
            with suppress(OSError):
                self.send_response(answer[0])
                self.send_header("content-length", str(len(body)))
                self.end_headers()
                self.wfile.write(body)

    def _fields(self):
        body, kind = self.rfile.read(int(self.headers["content-length"])), self.headers["content-type"]
        if kind == "application/json":
            return json.loads(body)
        fields = {}
        for part in message_from_bytes(f"content-type: {kind}\r\n\r\n".encode() + body).get_payload():
            data, name = part.get_payload(decode=True), part.get_param("name", header="content-disposition")
            fields[name] = (part.get_filename(), data) if part.get_filename() else data.decode()
        return fields
