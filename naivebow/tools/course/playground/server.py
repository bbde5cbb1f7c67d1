"""Serve the page to this machine alone. It reads no file, and runs nothing that the page sends."""

from __future__ import annotations

import json
import sys
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from urllib.parse import parse_qs

from naivebow.render.phrases import LANGUAGES
from naivebow.tools.course.playground.answers import Model, answer
from naivebow.tools.course.playground.page import page
from naivebow.tools.course.playground.script import SCRIPT

HOST = "127.0.0.1"
MAX_BYTES = 100_000  # Of a request's body.
MAX_DISCARDED = 1 << 24  # Bytes.
POLICY = (
    "default-src 'none'; script-src 'self'; connect-src 'self'; style-src 'unsafe-inline'; "
    "img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)


class Server(ThreadingTCPServer):
    """`model` is a saved one to explain with, and `name` is what the page calls it."""

    daemon_threads = True
    request_queue_size = 64
    allow_reuse_address = sys.platform != "win32"  # There it would let two servers share a port.

    def __init__(self, port: int, lang: str, model: Model | None, name: str | None) -> None:
        super().__init__((HOST, port), _Handler)
        self.lang, self.model, self.name = lang, model, name
        self.port = self.server_address[1]
        self.address = f"http://{HOST}:{self.port}/"


class _Handler(BaseHTTPRequestHandler):
    server: Server
    timeout = 30  # Seconds.

    def handle(self) -> None:
        with suppress(ConnectionError):  # The browser has moved on.
            super().handle()

    def do_GET(self) -> None:
        path, _, query = self.path.partition("?")
        if not self._is_from_the_page():
            self.send_error(HTTPStatus.FORBIDDEN)
        elif path == "/":
            lang = parse_qs(query).get("lang", [""])[0]
            lang = lang if lang in LANGUAGES else self.server.lang
            self._send(page(lang, self.server.model, self.server.name), "text/html")
        elif path == "/script.js":
            self._send(SCRIPT, "text/javascript")
        else:
            self.send_error(HTTPStatus.NOT_FOUND)

    def do_POST(self) -> None:
        length = self.headers.get("Content-Length", "")
        size = int(length) if length.isdecimal() and len(length) < 20 else None
        if not self._is_from_the_page():
            self._refuse(HTTPStatus.FORBIDDEN, size)
        elif size is None:
            self.send_error(HTTPStatus.LENGTH_REQUIRED)
        elif size > MAX_BYTES:
            self._refuse(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, size)
        elif self.path != "/answer":
            self._refuse(HTTPStatus.NOT_FOUND, size)
        else:
            self._answer(self.rfile.read(size))

    def _answer(self, body: bytes) -> None:
        try:
            typed = json.loads(body)
        except (ValueError, RecursionError):
            typed = None
        if not isinstance(typed, dict) or typed.get("lang", "en") not in LANGUAGES:
            self.send_error(HTTPStatus.BAD_REQUEST)
        elif "model" in typed and typed["model"] != (self.server.name or ""):
            self.send_error(HTTPStatus.CONFLICT)  # The page is from an earlier start.
        else:
            self._send(json.dumps(answer(typed, self.server.model)), "application/json")

    def _is_from_the_page(self) -> bool:
        """Another site can make a browser call this server, but not with our Host and Origin."""
        names = HOST, "localhost"
        hosts = [f"{name}:{self.server.port}" for name in names]
        if self.server.port == 80:
            hosts += names
        host, origin = self.headers.get("Host", "").lower(), self.headers.get("Origin")
        return host in hosts and origin in (None, *(f"http://{each}" for each in hosts))

    def _refuse(self, status: HTTPStatus, unread: int | None) -> None:
        """Answer first. Then take the body, or a client that is still sending would miss that."""
        self.send_error(status)
        left = min(unread or 0, MAX_DISCARDED)
        self.connection.settimeout(1)
        with suppress(OSError):
            while left > 0 and (block := self.rfile.read(min(left, 1 << 16))):
                left -= len(block)

    def _send(self, text: str, kind: str) -> None:
        content = text.encode()
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", f"{kind}; charset=utf-8")
        self.send_header("Content-Length", str(len(content)))
        self.send_header("Content-Security-Policy", POLICY)
        self.send_header("X-Content-Type-Options", "nosniff")
        self.send_header("Cache-Control", "no-store")
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, format: str, *args: object) -> None:
        """A line for every key that is pressed would help no one."""
