"""Sends requests to a server, through any proxy, and keeps its key secret."""

import ipaddress
import os
import socket
import threading
from contextlib import suppress
from typing import Any

import httpx
import regex
import socksio
import tenacity

from hypotaxis.core.errors import InputError
from hypotaxis.core.network import naming_socks_version
from hypotaxis.tasks.translation.servers.errors import KEY_VARIABLE, ServerError, find_error

TIMEOUT_SECONDS = 120.0
SOCKS_TIMEOUT_SECONDS = 20.0
MAX_ATTEMPTS = 5
MAX_RETRY_AFTER_SECONDS = 60
MAX_MESSAGE_LENGTH = 600

_MIN_SECRET_LENGTH = 4  # a shorter parameter, as in ?v=1, would be blanked out all over a message
_NAMED_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "+": " ", " ": r"\+"}


def _seconds_to_wait(state: tenacity.RetryCallState) -> float:
    """Returns the time that the server names, within a limit, and else 1, 2, 4 and 8 seconds in turn."""
    error = state.outcome.exception() if state.outcome else None
    if isinstance(error, ServerError) and error.retry_after is not None:
        return min(error.retry_after, MAX_RETRY_AFTER_SECONDS)
    return tenacity.wait_exponential()(state)


def _any_spelling(character: str) -> str:
    """Returns a pattern for a character as it is, and as JSON, a URL or HTML may escape it, even twice."""
    code = ord(character)
    by_code = [rf"\\+u{code:04x}", f"%(?:25)*{code:02x}", f"&#x0*{code:x};", f"&#0*{code};"]
    spellings = [rf"\\*{regex.escape(character)}", f"(?i:{'|'.join(by_code)})"]
    if character in _NAMED_ESCAPES:
        spellings.append(_NAMED_ESCAPES[character])
    return f"(?:{'|'.join(spellings)})"


def _is_local(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _base_url(address: str) -> httpx.URL:
    try:
        url = httpx.URL(address)
    except httpx.InvalidURL:
        raise InputError("The translator's URL is not valid. Write it like http://localhost:8000/v1.") from None
    if url.userinfo:
        raise InputError(f"The translator's URL holds a password. Put the key in {KEY_VARIABLE} instead.")
    return url.copy_with(path=url.path.rstrip("/").removesuffix("/chat/completions") or "/v1")


def _read_key(host: str) -> str:
    key = os.environ.get(KEY_VARIABLE, "")
    if not key and host == "api.openai.com":
        key = os.environ.get("OPENAI_API_KEY", "")
    key = key.strip()
    if not regex.fullmatch(r"[!-~]*", key):
        raise InputError(f"{KEY_VARIABLE} has a space or an odd character in it. Copy the key again.")
    return key


class _SocksDeadline:
    """Traces a request, and hangs up on a SOCKS proxy that stays silent. httpx would wait for ever."""

    def __init__(self) -> None:
        self._timer: threading.Timer | None = None

    def __call__(self, event: str, details: dict[str, Any]) -> None:
        if self._timer:
            self._timer.cancel()
        if event == "socks.setup_socks5_connection.started":
            connection = details["stream"].get_extra_info("socket")
            self._timer = threading.Timer(SOCKS_TIMEOUT_SECONDS, self._hang_up, [connection])
            self._timer.start()

    @staticmethod
    def _hang_up(connection: socket.socket) -> None:
        with suppress(OSError):
            connection.shutdown(socket.SHUT_RDWR)


class Server:
    """Makes requests. The key goes only to the named server, never in the clear over a network or into a message.

    Attributes:
        public_url: The URL without its parameters, which may be secret.
        stopping: Once it is set, no request is repeated.
    """

    def __init__(self, address: str) -> None:
        self._url = _base_url(address)
        self.public_url = str(self._url.copy_with(query=None, fragment=None))
        self.stopping = threading.Event()
        self._key = _read_key(self._url.host)
        is_local = _is_local(self._url.host)
        if self._key and self._url.scheme != "https" and not is_local:
            raise InputError(
                f"{self.public_url} is not encrypted, so anyone on the way could read the key. "
                f"Use https, or unset {KEY_VARIABLE}."
            )
        headers = {"Authorization": f"Bearer {self._key}"} if self._key else {}
        try:
            with naming_socks_version():
                self._client = httpx.Client(headers=headers, timeout=TIMEOUT_SECONDS, trust_env=not is_local)
        except (ValueError, httpx.InvalidURL):
            raise InputError(
                "A proxy in HTTPS_PROXY, HTTP_PROXY or ALL_PROXY, or a host in NO_PROXY, cannot be used. "
                "Write a proxy as http://HOST:PORT or socks5://HOST:PORT."
            ) from None

    def describe(self, message: str) -> str:
        """Returns a line that names the server, and shows neither the key nor a parameter of the URL."""
        parameters = [value for value in self._url.params.values() if len(value) >= _MIN_SECRET_LENGTH]
        for secret in filter(None, [self._key, *parameters]):
            message = regex.sub("".join(map(_any_spelling, secret)), "…", message)
        one_line = " ".join(message.split())
        return f"{self.public_url}: {one_line[:MAX_MESSAGE_LENGTH]}"

    def failure(self, error: ServerError) -> InputError:
        """Returns the error that ends a run."""
        tries = f", after {MAX_ATTEMPTS} tries" if error.is_transient else ""
        return InputError(f"{self.describe(str(error)).rstrip('.。')}{tries}. {error.remedy}")

    def retrying(self) -> tenacity.Retrying:
        """Returns a loop that repeats what meets a busy or silent server."""
        return tenacity.Retrying(
            retry=tenacity.retry_if_exception(lambda error: isinstance(error, ServerError) and error.is_transient),
            stop=tenacity.stop_after_attempt(MAX_ATTEMPTS) | tenacity.stop_when_event_set(self.stopping),
            wait=_seconds_to_wait,
            reraise=True,
        )

    def request(self, path: str, body: object = None) -> Any:
        """Posts the body once, or gets the path if there is none. Returns the answer's JSON, or None if it is none.

        Raises:
            ServerError: If there is no answer, or it is an error.
        """
        url = self._url.copy_with(path=f"{self._url.path}/{path}")
        method = "POST" if body else "GET"
        try:
            response = self._client.request(method, url, json=body, extensions={"trace": _SocksDeadline()})
        except httpx.HTTPError as error:
            raise ServerError(None, f"{type(error).__name__}: {error}".rstrip(": ")) from None
        except socksio.SOCKSError:
            raise ServerError(None, "the proxy does not answer in SOCKS5") from None
        try:
            content = response.json()
        except (ValueError, RecursionError):
            content = None
        if failure := find_error(response, content):
            raise failure
        return content
