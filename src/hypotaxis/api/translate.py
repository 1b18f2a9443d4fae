"""translate: drafts that keep the paragraphs, the glossary's terms and the reference numerals."""

import os
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import BinaryIO

from hypotaxis.api.arguments import as_text_list
from hypotaxis.core.arrays import chunks
from hypotaxis.core.atomic import Outputs, open_output, output_paths
from hypotaxis.core.cores import limit_threads
from hypotaxis.core.errors import InputError, InputWarning, requiring_extra
from hypotaxis.core.language import LANGUAGE_NAMES, OTHER_LANGUAGE, Language
from hypotaxis.core.options import ModelName
from hypotaxis.core.segment import cell_text
from hypotaxis.io.glossaries import GlossaryInput, read_glossary
from hypotaxis.io.layout.table import Columns
from hypotaxis.io.lines import Text
from hypotaxis.io.parallel import ParallelText
from hypotaxis.io.reader import language_of
from hypotaxis.parsing.domain import with_vocabulary
from hypotaxis.pipeline.loading import load_model
from hypotaxis.pipeline.stream import Progress
from hypotaxis.tasks.translation.drafting import NOTES, Draft, Drafter, memory_key
from hypotaxis.tasks.translation.loading import open_translator
from hypotaxis.tasks.translation.model_folder import DEFAULT
from hypotaxis.tasks.translation.piecewise import Piecewise

CHUNK = 8_000  # characters
WIDEST_BEAM = 32
MOST_NAMED = 20  # lines in a warning
_XLIFF, _REFUSED = (
    (".xlf", ".xliff"),
    (".html", ".xlsx", ".csv", ".jsonl", ".parquet", ".tmx", ".doc", ".pdf", ".sdlxliff", ".srt", ".po"),
)


def _memory(memories: Sequence[ParallelText], to: Language) -> dict[str, str]:
    """Either of a memory's languages may be the source. Of two translations the later wins, as the newer."""
    found: dict[str, str] = {}
    for memory in memories:
        if to not in memory.languages or OTHER_LANGUAGE[to] not in memory.languages:
            raise InputError(f"{memory.name} has no Chinese with English. Give a translation memory, such as TMX.")
        for row in memory:
            source, target = (
                cell_text(row.cells[memory.languages.index(own)]).strip() for own in (OTHER_LANGUAGE[to], to)
            )
            found |= {memory_key(source): target} if source and target and source != target else {}
    return found


@contextmanager
def _writer(file: BinaryIO, suffix: str, name: str, to: Language) -> Iterator[Callable[[str, str, Draft, str], object]]:
    """The function takes a segment's id, its source, its draft, and why that is settled, if it is."""
    if suffix in _XLIFF:
        from hypotaxis.io.formats.xliff import writing_xliff

        with writing_xliff(file, name, OTHER_LANGUAGE[to], to) as unit:
            yield (
                lambda key, source, draft, settled: (
                    source.strip()
                    and unit(
                        key, source, draft.text, " ".join(NOTES[own] for own in NOTES if own in draft.notes), settled
                    )
                )
            )
    elif suffix == ".docx":
        from hypotaxis.io.formats.docx import writing_docx

        with (
            requiring_extra("translate"),
            writing_docx(file, (LANGUAGE_NAMES[OTHER_LANGUAGE[to]], LANGUAGE_NAMES[to])) as row,
        ):
            yield lambda key, source, draft, _: source.strip() and row(source, draft.text)
    else:
        yield lambda key, source, draft, _: file.write(" ".join(draft.text.splitlines()).encode() + b"\n")


def _warn(name: str, marked: dict[str, list[int]]) -> None:
    for note, lines in marked.items():
        if lines and note != "memory":
            named = ", ".join(map(str, lines[:MOST_NAMED])) + f" and {len(lines) - MOST_NAMED:,} more" * (
                len(lines) > MOST_NAMED
            )
            warnings.warn(f"{name}, line {named}: {NOTES[note]}", InputWarning, stacklevel=3)


def translate(
    text: Text,
    *,
    translator: str | os.PathLike[str] = DEFAULT,
    to: str | None = None,
    glossary: GlossaryInput | None = None,
    memory: Text | Sequence[Text] | None = None,
    split: bool = False,
    beam: int = 4,
    served_model: str | None = None,
    model: ModelName = "fast",
    encoding: str | None = None,
    columns: Columns | None = None,
    output: Outputs = None,
    keep: bool = True,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> list[str]:
    """A draft for each line or segment, in the language `to`: by default, the one that most of the text is not in.

    `translator` is `opus-mt`, a folder, a Marian model's name on the Hugging Face hub, or the URL of an
    OpenAI-compatible server with its `served_model`. Only a URL sends the text anywhere. Exact matches come from each
    `memory`. With `split`, hard sentences are also tried in pieces. `output` is one or more text, .xlf or .docx files.
    """
    if (to is not None and not language_of(to)) or not 1 <= beam <= WIDEST_BEAM:
        raise InputError(f"Give --to as zh or en, and a --beam from 1 to {WIDEST_BEAM}.")
    if refused := [path for path in output_paths(output) if path.suffix.lower() in _REFUSED]:
        raise InputError(f"Cannot write {refused[0]}: a draft is text, .xlf or .docx. Choose another extension.")
    texts, terms = (
        ParallelText(text, encoding=encoding, columns=columns, pairs=bool(columns)),
        read_glossary(glossary, encoding),
    )
    texts.check_wrapped()
    target = language_of(to or "") or OTHER_LANGUAGE[texts.languages[0] or "zh"]
    memories = [
        ParallelText(Path(own) if isinstance(own, str) else own, encoding=encoding) for own in as_text_list(memory)
    ]
    paths, kept, ids = (
        [*texts.paths, *(path for own in memories for path in own.paths), *(terms.paths if terms else ())],
        [],
        set[str](),
    )
    marked, changed = {note: list[int]() for note in NOTES}, False
    with limit_threads(jobs), ExitStack() as stack:
        files = {path: stack.enter_context(open_output(path, paths)) for path in output_paths(output)}
        writers = [
            stack.enter_context(_writer(file, path.suffix.lower(), Path(texts.name).name, target))
            for path, file in files.items()
        ]
        remembered, loaded = _memory(memories, target), load_model(model)
        backend = open_translator(translator, target, loaded, served_model, terms)
        if split:
            backend = Piecewise(
                backend, loaded, with_vocabulary(loaded.parser, terms.terms if terms else []), loaded.recognizer
            )
        drafter, done = Drafter(backend, target, loaded, terms, remembered, beam), 0
        for rows in chunks(texts, lambda row: len(cell_text(row.cells[0])) + 8, CHUNK):
            sources = [cell_text(row.cells[0]) for row in rows]
            drafts = drafter.lines(["" if row.settled else own for row, own in zip(rows, sources, strict=True)])
            for row, source, made in zip(rows, sources, drafts, strict=True):
                settled, draft = (row.settled[0], Draft(row.settled[1])) if row.settled else ("", made)
                changed = changed or bool(draft.notes) or memory_key(draft.text) != memory_key(source)
                done, source, draft = done + 1, row.labelled(source), draft._replace(text=row.labelled(draft.text))
                ids.add(key := row.id if row.id and row.id not in ids else f"{row.id}#{done}" if row.id else str(done))
                kept += [draft.text] if keep else []
                for note in draft.notes:
                    marked[note].append(row.line)
                for write in writers:
                    write(key, source, draft, settled)
            if progress:
                progress(done, texts.count)
    if not changed and texts.languages[0] == target:
        message = f"{texts.name} is in {LANGUAGE_NAMES[target]} already, so it was only copied. Did you mean --to {OTHER_LANGUAGE[target]}?"
        warnings.warn(message, InputWarning, stacklevel=2)
    _warn(texts.name, marked)
    return kept
