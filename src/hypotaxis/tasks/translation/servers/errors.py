"""What a server says when it fails, and what that means for the run."""

import email.utils
import time
from dataclasses import dataclass
from typing import Any

import httpx
import regex

KEY_VARIABLE = "HYPOTAXIS_API_KEY"

_UNAUTHORIZED_STATUSES = 401, 403
_REJECTION_STATUSES = 400, 413, 422, 451
_TRANSIENT_STATUSES = 408, 409, 429, 500, 502, 503, 504, *range(520, 530)  # the last are Cloudflare's and Anthropic's
_ERROR_STATUSES = range(400, 600)
_PAYMENT_REQUIRED = 402
_FORBIDDEN = 403
_BAD_GATEWAY = 502

_MESSAGE_KEYS = "error", "message", "msg", "detail", "metadata", "raw"
_MAX_MESSAGE_DEPTH = 6
_NO_CREDIT = regex.compile(
    r"""
      insufficient [_ ] (?: user [_ ] )? (?: quota | credit | balance | funds )
    | credit [ ] balance | arrearage | 余额不足 | 欠费
    """,
    regex.VERBOSE | regex.IGNORECASE,
)
_MODERATION = regex.compile(r"(?i)moderation|flagged|guardrail|content[_ ](?:filter|policy)")


@dataclass
class ServerError(Exception):
    """A request that failed. Its texts are the server's, and may hold the key: `Server.describe` hides that."""

    status: int | None  # None if there was no answer
    message: str
    body: str = ""
    retry_after: float | None = None  # in seconds

    @property
    def is_out_of_credit(self) -> bool:
        """Servers say so with 400, 402, 403 or 429, so the status does not tell."""
        return self.status == _PAYMENT_REQUIRED or bool(_NO_CREDIT.search(self.body))

    @property
    def is_transient(self) -> bool:
        """Whether the server is busy or silent, so that the request is worth repeating."""
        return self.status in (None, *_TRANSIENT_STATUSES) and not self.is_out_of_credit

    @property
    def is_rejection(self) -> bool:
        """Whether the server will not take this request, and may take the next."""
        is_moderated = self.status == _FORBIDDEN and bool(_MODERATION.search(self.body))
        return (self.status in _REJECTION_STATUSES or is_moderated) and not self.is_out_of_credit

    @property
    def remedy(self) -> str:
        if self.is_out_of_credit:
            return "Add credit to the account."
        if self.is_transient:
            return "Check that the server runs, and any proxy."
        if self.status in _UNAUTHORIZED_STATUSES and not self.is_rejection:
            return f"Set {KEY_VARIABLE}."
        return "Check the URL and --served-model."

    def __str__(self) -> str:
        if self.status is None:
            return f"no answer ({self.message})"
        return f"status {self.status}. The server says: {self.message or 'nothing'}"


def _messages(node: Any, depth: int = 0) -> list[str]:
    """Returns the messages in an error's JSON. OpenAI nests them, vLLM does not, and Gemini and FastAPI list them."""
    if isinstance(node, str):
        return [node]
    if depth == _MAX_MESSAGE_DEPTH:
        return []
    if isinstance(node, dict):
        node = [node.get(key) for key in _MESSAGE_KEYS]
    if not isinstance(node, list):
        return []
    return [message for child in node for message in _messages(child, depth + 1)]


def _retry_after(response: httpx.Response) -> float | None:
    """The header holds seconds or a date."""
    header = response.headers.get("Retry-After", "")
    if regex.fullmatch(r"[0-9]+(\.[0-9]+)?", header):
        return float(header)
    date = email.utils.parsedate_tz(header)
    return max(email.utils.mktime_tz(date) - time.time(), 0) if date else None


def find_error(response: httpx.Response, content: Any) -> ServerError | None:
    """Returns the error that a response holds, if any. `content` is its JSON, or None.

    A gateway that has already sent the status 200 puts the error, and the status that it meant, in the body.
    """
    status = response.status_code
    if response.is_success:
        if not isinstance(content, dict) or not content.get("error") or content.get("choices"):
            return None
        code = content["error"].get("code") if isinstance(content["error"], dict) else None
        status = code if isinstance(code, int) and code in _ERROR_STATUSES else _BAD_GATEWAY
    message = " ".join(dict.fromkeys(_messages(content))) or response.text
    return ServerError(status, message, response.text, _retry_after(response))
