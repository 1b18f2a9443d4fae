"""OpenAI's chat API, as the many servers that imitate it speak it."""

from enum import Enum, Flag, auto
from typing import Any, NamedTuple

import regex

from hypotaxis.core.errors import InputError
from hypotaxis.tasks.translation.servers.connection import MAX_ATTEMPTS, Server
from hypotaxis.tasks.translation.servers.errors import ServerError
from hypotaxis.tasks.translation.servers.prompts import Prompt

# Finish reasons, in lower case. Some servers give none.
_NORMAL_STOPS = "", "stop", "eos", "eos_token", "end_turn", "stop_sequence", "complete"
_FILTER_STOPS = "content_filter", "refusal", "safety", "sensitive", "prohibited_content", "blocklist", "recitation"
_TEMPLATE_ERROR_STATUS = 500  # with which llama.cpp reports that a model's chat template refuses a role


class _Feature(Flag):
    """What a request has that some models refuse."""

    NONE = 0
    TEMPERATURE = auto()
    SYSTEM_MESSAGE = auto()


_COMPLAINTS = {
    _Feature.TEMPERATURE: regex.compile(r"(?i)temperature"),
    _Feature.SYSTEM_MESSAGE: regex.compile(r"(?i)\bsystem\b|\broles?\b|developer instruction"),
}


class Ending(Enum):
    COMPLETE = auto()
    CUT_OFF = auto()
    REFUSED = auto()


class Reply(NamedTuple):
    ending: Ending
    text: str  # the answer if it is complete, and else what is wrong with it


class Chat:
    """Asks one model, and learns from its errors which features to leave out."""

    def __init__(self, server: Server, model: str | None) -> None:
        self._server = server
        self.model = model or self._only_model()
        self._features = ~_Feature.NONE
        self._has_answered = False

    def ask(self, prompt: Prompt, temperature: float) -> Reply:
        """Returns the model's reply, or raises a `ServerError`."""
        for attempt in self._server.retrying():
            with attempt:
                # Some servers crash on a feature without naming it, so the last try has none.
                is_last_resort = attempt.retry_state.attempt_number == MAX_ATTEMPTS and not self._has_answered
                completion = self._negotiate(prompt, temperature, _Feature.NONE if is_last_resort else self._features)
        try:
            return _read_completion(completion)
        except (LookupError, TypeError, AttributeError):
            problem = "the answer is no chat completion. Check the URL; it often ends in /v1."
            evidence = "It is not JSON." if completion is None else f"The server says: {completion}"
            raise InputError(self._server.describe(f"{problem} {evidence}")) from None

    def _only_model(self) -> str:
        try:
            listing = self._server.retrying()(self._server.request, "models")
        except ServerError as error:
            raise self._server.failure(error) from None
        try:
            names = [str(model["id"]) for model in (listing if isinstance(listing, list) else listing["data"])]
        except (LookupError, TypeError):
            problem = "it gives no list of models. Check the URL, which often ends in /v1, or give --served-model."
            raise InputError(self._server.describe(problem)) from None
        if len(names) != 1:
            problem = f"name its model with --served-model. It has: {', '.join(names) or 'none'}"
            raise InputError(self._server.describe(problem))
        return names[0]

    def _negotiate(self, prompt: Prompt, temperature: float, features: _Feature) -> Any:
        """Drops features until the server answers. Only an answer proves that they were the cause."""
        while True:
            try:
                completion = self._server.request("chat/completions", self._body(prompt, temperature, features))
            except ServerError as error:
                remaining = self._features_to_try(features, error)
                if remaining == features:
                    raise
                features = remaining
            else:
                self._features &= features
                self._has_answered = True
                return completion

    def _features_to_try(self, features: _Feature, error: ServerError) -> _Feature:
        if not error.is_rejection and error.status != _TEMPLATE_ERROR_STATUS:
            return features
        remaining = features & self._features  # of which another thread may have learned more meanwhile
        for feature, complaint in _COMPLAINTS.items():
            if complaint.search(error.body):
                remaining &= ~feature
        if remaining == features and error.is_rejection and not self._has_answered:
            return _Feature.NONE
        return remaining

    def _body(self, prompt: Prompt, temperature: float, features: _Feature) -> dict[str, Any]:
        if _Feature.SYSTEM_MESSAGE in features:
            messages = [{"role": "system", "content": prompt.instructions}, {"role": "user", "content": prompt.text}]
        else:
            messages = [{"role": "user", "content": prompt.as_one_message()}]
        body: dict[str, Any] = {"model": self.model, "messages": messages}
        if _Feature.TEMPERATURE in features:
            body["temperature"] = temperature
        return body


def _read_completion(completion: Any) -> Reply:
    if completion["choices"] == []:  # as Gemini answers a prompt that it blocks
        return Reply(Ending.REFUSED, "the answer has no choices")
    choice = completion["choices"][0]
    reason = (choice.get("finish_reason") or "").lower()
    if reason not in _NORMAL_STOPS or choice.get("error"):
        ending = Ending.REFUSED if reason in _FILTER_STOPS else Ending.CUT_OFF
        return Reply(ending, f"finish reason {reason or 'error'} {choice.get('error') or ''}")

    message = choice["message"]
    content = message.get("content") or ""
    parts = [{"type": "text", "text": content}] if isinstance(content, str) else content
    refusals = [part["refusal"] for part in (message, *parts) if part.get("refusal")]
    if refusals:
        return Reply(Ending.REFUSED, str(refusals[0]))
    text = "".join(part["text"] for part in parts if part.get("type") == "text")
    return Reply(Ending.COMPLETE, text.encode(errors="replace").decode())  # JSON can hold half of a surrogate pair
