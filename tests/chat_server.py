"""A chat server and a SOCKS proxy for tests, both on the loopback address."""

import json
import os
import select
import socket
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from socketserver import BaseRequestHandler, ThreadingTCPServer
from typing import NamedTuple

LOOPBACK = "127.0.0.1"
ANSWERS = {
    "门开了。": "<think>Hm.</think>\nThe door opened.",
    "压板很重。": "The platen is heavy.",
    "水开了。": "<think>The user wants",
}
REFUSED_WORD = "拒绝"


class Request(NamedTuple):
    path: str
    authorization: str | None
    body: dict

    @property
    def prompt(self):
        return self.body["messages"][0]["content"]

    @property
    def text(self):
        return self.body["messages"][-1]["content"].rpartition("\n")[2]


def completion(content, finish_reason="stop", **fields):
    return 200, {"choices": [{"message": {"content": content, **fields}, "finish_reason": finish_reason}]}


def usual_response(request):
    if REFUSED_WORD in request.prompt + request.text:
        return 400, {"error": {"message": "The prompt was filtered.", "code": "content_filter"}}
    return completion(ANSWERS.get(request.text))


class ChatHandler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def answer(self, status, body, headers=None):
        self.send_response(status)
        for name, value in {"Location": "/elsewhere", **(headers or {})}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body if isinstance(body, bytes) else json.dumps(body).encode())

    def do_GET(self):
        if self.path.endswith("/v1/models"):
            self.answer(200, {"data": [{"id": name} for name in self.server.models]})
        else:
            self.answer(503, {})

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        request = Request(self.path, self.headers["Authorization"], body)
        self.server.requests.append(request)
        trouble = self.server.troubles.pop(0) if self.server.troubles else None
        if trouble == "silence":
            self.server.ended.wait()
        elif trouble:
            self.answer(trouble, {"error": f"You sent {request.authorization}"})
        else:
            self.answer(*self.server.respond(request))


class ChatServer(ThreadingHTTPServer):
    def __init__(self):
        super().__init__((LOOPBACK, 0), ChatHandler)
        self.url = f"http://{LOOPBACK}:{self.server_port}/v1"
        self.models = ["small"]
        self.respond = usual_response  # from a request to a status, a body and perhaps headers
        self.troubles = []  # a status, or "silence", for each of the next requests
        self.requests = []
        self.waits = []  # the seconds that the client would have slept
        self.ended = threading.Event()


class SocksHandler(BaseRequestHandler):
    def handle(self):
        client = self.request
        client.recv(256)
        if self.server.is_silent:
            client.recv(1)
            return
        client.sendall(b"\5\0")  # version 5, without a password
        port = int.from_bytes(client.recv(256)[-2:])
        self.server.asked_ports.append(port)
        client.sendall(b"\5\0\0\1" + bytes(6))
        with socket.create_connection((LOOPBACK, self.server.target_port)) as target:
            while True:
                (sender, *_), _, _ = select.select([client, target], [], [])
                if not (data := sender.recv(1 << 16)):
                    return
                (target if sender is client else client).sendall(data)


class SocksProxy(ThreadingTCPServer):
    """Whatever it is asked for, it connects only to the port that it is given."""

    daemon_threads = True

    def __init__(self, target_port):
        super().__init__((LOOPBACK, 0), SocksHandler)
        self.address = f"{LOOPBACK}:{self.server_address[1]}"
        self.target_port = target_port
        self.asked_ports = []
        self.is_silent = False


@contextmanager
def serving(server):
    with server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


def set_only_proxy(monkeypatch, proxy):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("ALL_PROXY", proxy)
