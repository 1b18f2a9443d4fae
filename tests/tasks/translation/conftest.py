from types import SimpleNamespace

import pytest
from chat_server import ChatServer, SocksProxy, serving


@pytest.fixture
def cache(tmp_path_factory, monkeypatch):
    """The folder in which a server's answers are saved."""
    folder = tmp_path_factory.mktemp("cache")
    monkeypatch.setattr("platformdirs.user_cache_path", lambda *_, **__: folder)
    return folder / "answers"


@pytest.fixture
def server(monkeypatch, cache):
    with serving(ChatServer()) as server:
        monkeypatch.setattr("tenacity.nap.time", SimpleNamespace(sleep=server.waits.append))
        monkeypatch.setenv("HYPOTAXIS_API_KEY", "s3cret")
        yield server
        server.ended.set()


@pytest.fixture
def proxy(server):
    with serving(SocksProxy(server.server_port)) as proxy:
        yield proxy
