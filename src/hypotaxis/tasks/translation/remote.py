"""Translates through a server that speaks OpenAI's chat API."""

import warnings
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from hypotaxis.core.errors import InputError, InputWarning
from hypotaxis.core.language import OTHER_LANGUAGE, Language, weighted_length
from hypotaxis.core.normalization import fingerprint
from hypotaxis.parsing.glossary import Glossary
from hypotaxis.parsing.sentence_boundaries import sentence_spans
from hypotaxis.pipeline.loading import Model
from hypotaxis.tasks.translation.backend import Search
from hypotaxis.tasks.translation.context import Context
from hypotaxis.tasks.translation.reranking import USUAL_LENGTH_RATIO
from hypotaxis.tasks.translation.servers.answers import extract_translation, without_reasoning
from hypotaxis.tasks.translation.servers.chat import Chat, Ending, Reply
from hypotaxis.tasks.translation.servers.connection import Server
from hypotaxis.tasks.translation.servers.errors import ServerError
from hypotaxis.tasks.translation.servers.prompts import Prompt, build_prompt, outline_hard_sentences
from hypotaxis.tasks.translation.servers.refusals import is_refusal
from hypotaxis.tasks.translation.servers.saved_answers import SavedAnswers

CONCURRENT_REQUESTS = 4
MAX_REJECTIONS = 8  # sentences, before any has been answered
MAX_WARNINGS = 5  # that pass on what the server says
RETRY_TEMPERATURE = 0.7
OVERRUN_RATIO = 1.5  # to the usual length, above which an answer of several sentences may include a neighbour's


def _is_led_astray(source: str, translation: str, to: Language, context: Context) -> bool:
    """Tells whether a model may have copied an example that says something else, or translated the neighbours too."""
    copied = [example for example in context.examples if fingerprint(example.target) == fingerprint(translation)]
    if any(fingerprint(example.source) != fingerprint(source) for example in copied):
        return True
    usual_length = USUAL_LENGTH_RATIO[OTHER_LANGUAGE[to]] * weighted_length(source)
    is_long = weighted_length(translation) > OVERRUN_RATIO * usual_length
    return bool(context.before or context.after) and is_long and len(sentence_spans(translation)) > 1


class Remote:
    """A backend that asks a chat model for one translation of each sentence."""

    def __init__(
        self,
        address: str,
        served_model: str | None,
        glossary: Glossary | None,
        model: Model,
        answers: SavedAnswers | None,
    ) -> None:
        self._server = Server(address)
        self._chat = Chat(self._server, served_model)
        self._glossary = glossary
        self._model = model
        self._answers = answers
        self._has_answered = False
        self._rejections: list[ServerError] = []  # before the first answer
        self._failures: list[InputError] = []
        self._warnings: set[str] = set()

    def candidates(self, texts: Sequence[str], to: Language, search: Search) -> list[list[str]]:
        """A sentence that is refused has no candidate, and one whose answer is cut off has an empty one."""
        outlines = outline_hard_sentences(texts, self._model)
        contexts = [search.context_of(text) if search.context_of else Context() for text in texts]
        translate = partial(self._translate_or_stop, to=to, retry=search.retry, outlines=outlines)
        with ThreadPoolExecutor(CONCURRENT_REQUESTS) as pool:
            try:
                replies = list(pool.map(translate, texts, contexts))
            except BaseException:  # such as Ctrl-C. The requests under way end, and their answers are saved.
                self._server.stopping.set()
                raise
        if self._failures:
            raise self._failures[0]
        if self._rejections and not self._has_answered:
            raise self._server.failure(self._rejections[0])

        for reply in replies:
            if reply.ending is Ending.REFUSED:
                self._warn(f"a sentence was refused: {reply.text}")
            elif reply.ending is Ending.CUT_OFF and search.retry:
                self._warn(f"an answer was cut off: {reply.text}")
        return [
            [] if ending is Ending.REFUSED else [text if ending is Ending.COMPLETE else ""] for ending, text in replies
        ]

    def _warn(self, message: str) -> None:
        if message not in self._warnings and len(self._warnings) < MAX_WARNINGS:
            self._warnings.add(message)
            warnings.warn(self._server.describe(message), InputWarning, stacklevel=2)

    def _translate_or_stop(
        self, text: str, context: Context, to: Language, retry: bool, outlines: Mapping[str, list[str]]
    ) -> Reply:
        """A failure stops all threads, and is left in `_failures`."""
        try:
            return self._translate(text, context, outlines.get(text, []), to, retry)
        except ServerError as error:
            if error.is_rejection:
                self._count_rejection(error)
                return Reply(Ending.REFUSED, str(error))
            self._stop(self._server.failure(error))
        except InputError as error:
            self._stop(error)
        return Reply(Ending.CUT_OFF, "")

    def _stop(self, failure: InputError) -> None:
        self._failures.append(failure)
        self._server.stopping.set()

    def _count_rejection(self, error: ServerError) -> None:
        if self._answers:
            self._answers.is_unfinished = True
        if not self._has_answered:
            self._rejections.append(error)
            if len(self._rejections) >= MAX_REJECTIONS:
                self._stop(self._server.failure(self._rejections[0]))

    def _translate(self, text: str, context: Context, clauses: Sequence[str], to: Language, retry: bool) -> Reply:
        prompt = build_prompt(text, to, self._glossary, context, clauses)
        temperature = RETRY_TEMPERATURE if retry else 0.0
        request = self._server.public_url, self._chat.model, prompt, temperature
        if self._answers and (translation := self._answers.get(request)):
            self._has_answered = True
            return Reply(Ending.COMPLETE, translation)

        bare_prompt = build_prompt(text, to, self._glossary, Context(), [])
        reply = self._ask_in_context(prompt, temperature, to, context) if prompt != bare_prompt else None
        reply = reply or self._ask(bare_prompt, temperature)
        if self._answers and reply.ending is Ending.COMPLETE and reply.text:
            self._answers.save(request, reply.text)
        return reply

    def _ask_in_context(self, prompt: Prompt, temperature: float, to: Language, context: Context) -> Reply | None:
        """Returns None where the context may be at fault: a filter may object to a neighbour, or to the length."""
        try:
            reply = self._ask(prompt, temperature)
        except ServerError as error:
            if error.is_rejection:
                return None
            raise
        is_astray = reply.ending is Ending.COMPLETE and _is_led_astray(prompt.text, reply.text, to, context)
        return None if is_astray or reply.ending is Ending.REFUSED else reply

    def _ask(self, prompt: Prompt, temperature: float) -> Reply:
        """Returns a reply whose text, if it is complete, is the translation alone."""
        if self._server.stopping.is_set():
            return Reply(Ending.CUT_OFF, "")
        reply = self._chat.ask(prompt, temperature)
        self._has_answered = True
        if reply.ending is not Ending.COMPLETE:
            return reply
        translation = extract_translation(prompt.text, reply.text)
        for answer in without_reasoning(prompt.text, reply.text).strip(), translation:
            if is_refusal(prompt.text, answer):
                return Reply(Ending.REFUSED, answer)
        return Reply(Ending.COMPLETE, translation)
