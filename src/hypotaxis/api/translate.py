"""`translate`: drafts that keep the paragraphs, the glossary's terms and the reference numerals."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Unpack

from hypotaxis.api.arguments import as_text_list
from hypotaxis.core.atomic import Outputs, output_paths
from hypotaxis.core.cores import limit_threads
from hypotaxis.core.errors import InputError
from hypotaxis.core.language import OTHER_LANGUAGE, language_of_code
from hypotaxis.core.options import LocalOptions, Options
from hypotaxis.io.format import DraftHeader
from hypotaxis.io.glossaries import GlossaryInput, read_glossary
from hypotaxis.io.layout.table import Columns
from hypotaxis.io.lines import Text
from hypotaxis.io.parallel import ParallelText
from hypotaxis.io.writer import check_draft_outputs, writing_drafts
from hypotaxis.pipeline.loading import load_model
from hypotaxis.pipeline.stream import Progress
from hypotaxis.tasks.translation.drafting import Drafter
from hypotaxis.tasks.translation.loading import open_translator
from hypotaxis.tasks.translation.memory import index_memories
from hypotaxis.tasks.translation.model_folder import DEFAULT_TRANSLATOR
from hypotaxis.tasks.translation.piecewise import Piecewise
from hypotaxis.tasks.translation.servers.saved_answers import SavedAnswers
from hypotaxis.tasks.translation.text_drafting import Checklist, draft_text

MAX_BEAM = 32


def translate(
    text: Text,
    *,
    translator: str | os.PathLike[str] = DEFAULT_TRANSLATOR,
    to: str | None = None,
    glossary: GlossaryInput | None = None,
    memory: Text | Sequence[Text] | None = None,
    split: bool = False,
    beam: int = 4,
    served_model: str | None = None,
    columns: Columns | None = None,
    output: Outputs = None,
    keep: bool = True,
    progress: Progress | None = None,
    **options: Unpack[LocalOptions],
) -> list[str]:
    """Drafts a translation of each line or segment of a text.

    Args:
        text: A string, a list of lines, or the `Path` of a file in any format that can be read.
        translator: `opus-mt`, a folder from `train_translator`, a Marian model's folder or its name on the Hugging Face
            hub, or the URL of an OpenAI-compatible server. Only a URL sends the text anywhere. A name may end in
            `@REVISION`.
        to: The target language, `zh` or `en`. By default it is the one that most of the text is not in.
        glossary: Terms that the drafts should use. Where one cannot safely be had, the draft is marked.
        memory: One or more files of pairs. Their exact matches are used in place of the translator, and their near
            matches go to XLIFF and to a server.
        split: Whether to try hard sentences in pieces too, and to keep that where it scores better.
        beam: The width of the beam search, from 1 to 32.
        served_model: The model to ask a server for, unless it has only one.
        columns: The column of a table that holds the source.
        output: One or more files to write, each in the format that its suffix names. `-` is standard output.
        keep: Whether to return the drafts. Without it, a long text is only written.
        progress: Called with the number of segments done and their total.
        **options: See `Options`.

    Returns:
        A draft for each line or segment, or an empty list without `keep`.

    Raises:
        InputError: If an argument, a file or the translator cannot be used.

    Warns:
        InputWarning: With the lines to check: those that were repaired, are doubtful, or are left untranslated.
    """
    shared = Options.of(translate, options)
    if (to is not None and not language_of_code(to)) or not 1 <= beam <= MAX_BEAM:
        raise InputError(f"Give --to as zh or en, and a --beam from 1 to {MAX_BEAM}.")
    outputs = output_paths(output)
    check_draft_outputs(outputs)

    source = ParallelText(text, encoding=shared.encoding, columns=columns, pairs=bool(columns))
    terms = read_glossary(glossary, shared.encoding)
    source.check_wrapped()
    memories = _open_memories(memory, shared.encoding)
    inputs = [path for reader in (source, *memories, terms) if reader for path in reader.paths]
    target_language = language_of_code(to or "") or OTHER_LANGUAGE[source.languages[0] or "zh"]
    header = DraftHeader(Path(source.name).name, OTHER_LANGUAGE[target_language], target_language)

    drafts = []
    checklist = Checklist(source, target_language)
    with SavedAnswers() as answers, limit_threads(shared.jobs), writing_drafts(outputs, inputs, header) as write:
        matches = index_memories(memories, target_language)
        model = load_model(shared.model)
        backend = open_translator(translator, target_language, model, served_model, terms, answers)
        if split:
            backend = Piecewise.with_glossary(backend, model, terms)
        for segment in draft_text(source, Drafter(backend, target_language, model, terms, matches, beam), progress):
            write(segment.unit)
            checklist.add(segment)
            if keep:
                drafts.append(segment.unit.target)
    checklist.warn()
    return drafts


def _open_memories(memory: Text | Sequence[Text] | None, encoding: str | None) -> list[ParallelText]:
    """A string is a path here, since one line cannot be a memory."""
    texts = [Path(text) if isinstance(text, str) else text for text in as_text_list(memory)]
    return [ParallelText(text, encoding=encoding) for text in texts]
