"""A loopback proxy before a real node. It adds what the node lacks: passwords, TLS, and faults on demand."""

import base64
import json
import ssl
import subprocess
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

import requests


def ask(method, url, **options):
    with requests.Session() as session:
        session.trust_env = False
        return session.request(method, url, timeout=120, **options)


def self_signed(folder, name):
    """The files of a certificate for 127.0.0.1, which is its own authority, and of its key."""
    certificate, key = folder / f"{name}.pem", folder / f"{name}.key"
    command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -addext"
    files = ["-subj", f"/CN={name}", "-out", certificate, "-keyout", key]
    subprocess.run([*command.split(), "subjectAltName=IP:127.0.0.1", *files], check=True, capture_output=True)
    return certificate, key


class Call(NamedTuple):
    method: str
    path: str
    body: bytes

    @property
    def is_bulk(self):
        return "/_bulk" in self.path

    @property
    def is_read(self):
        return self.method == "POST" and "/_search" in self.path

    def items(self):
        """Each bulk item, as the path of the notebook that it writes (or None) and its lines."""
        lines = iter(self.body.splitlines(keepends=True))
        for action in lines:
            document = b"" if "delete" in json.loads(action) else next(lines)
            yield json.loads(document or "{}").get("path"), action + document


class Proxy:
    def __init__(self, node, *, login=None, tls=None, client_authority=None):
        self.calls = []
        # Given a call, this may answer (status, JSON) in the node's place, or give one of the two below.
        self.interfere = lambda call: None
        self._node, self._ending = node, threading.Event()
        self._expected = login and "Basic " + base64.b64encode(":".join(login).encode()).decode()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.proxy = self
        self._server.handle_error = lambda *_: None
        if tls:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(*tls)
            if client_authority:
                context.verify_mode = ssl.CERT_REQUIRED
                context.load_verify_locations(client_authority)
            self._server.socket = context.wrap_socket(self._server.socket, server_side=True)
        self.url = f"http{'s' if tls else ''}://127.0.0.1:{self._server.server_port}"

    HANG_UP, SILENCE = "hang up", "silence"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._ending.set()
        self._server.shutdown()
        self._server.server_close()

    def written(self):
        return [path for call in self.calls if call.is_bulk for path, _ in call.items() if path]

    def forward(self, call):
        reply = ask(
            call.method, self._node + call.path, data=call.body, headers={"Content-Type": "application/json"}
        )
        return reply.status_code, reply.content and reply.json()

    def fail_items(self, call, fault):
        """Forward a bulk call without the items for which `fault(path)` gives (status, error type)."""
        items = [(path and fault(path), lines) for path, lines in call.items()]
        body = b"".join(lines for failure, lines in items if not failure)
        applied = iter(self.forward(call._replace(body=body))[1]["items"] if body else ())
        results = [
            {"index": {"status": failure[0], "error": {"type": failure[1]}}} if failure else next(applied)
            for failure, _ in items
        ]
        return 200, {"errors": True, "items": results}

    def answer(self, call, authorization):
        if self._expected and authorization != self._expected:
            # As a careless gateway might, it quotes what it was sent.
            sent = base64.b64decode((authorization or "").removeprefix("Basic ")).decode()
            return 401, {"error": f"{sent} ({authorization}) is not known"}
        self.calls.append(call)
        outcome = self.interfere(call) or self.forward(call)
        if outcome == self.SILENCE:
            self._ending.wait()
        return None if isinstance(outcome, str) else outcome


class _Handler(BaseHTTPRequestHandler):
    def relay(self):
        call = Call(self.command, self.path, self.rfile.read(int(self.headers.get("Content-Length", 0))))
        if outcome := self.server.proxy.answer(call, self.headers.get("Authorization")):
            status, content = outcome
            body = json.dumps(content).encode() if content else b""
            with suppress(OSError):
                self.send_response(status)
                self.send_header("Content-Type", "application/json")
                self.send_header("Content-Length", str(len(body)))
                self.end_headers()
                self.wfile.write(body)

    do_GET = do_HEAD = do_POST = do_PUT = relay

    def log_message(self, *_):
        pass
