"""`translate`: drafts that keep the paragraphs, the glossary's terms and the reference numerals."""

import os
from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Unpack

from hypotaxis.api.arguments import as_text_list
from hypotaxis.core.atomic import Outputs, output_paths
from hypotaxis.core.cores import limit_threads
from hypotaxis.core.errors import InputError
from hypotaxis.core.language import OTHER_LANGUAGE, language_of_code
from hypotaxis.core.options import LocalOptions, Options
from hypotaxis.io.format import DraftHeader, InputFile
from hypotaxis.io.glossaries import GlossaryInput, read_glossary
from hypotaxis.io.layout.table import Columns
from hypotaxis.io.lines import Text
from hypotaxis.io.original import DraftRequest, Original
from hypotaxis.io.parallel import ParallelText
from hypotaxis.io.prose import PROSE_UNITS
from hypotaxis.io.registry import input_format, list_alternatives, output_format
from hypotaxis.io.writer import check_draft_outputs, same_file_outputs, writing_drafts, writing_original
from hypotaxis.pipeline.loading import load_model
from hypotaxis.pipeline.reading import open_source, open_texts
from hypotaxis.pipeline.stream import Progress
from hypotaxis.tasks.translation.drafting import Drafter
from hypotaxis.tasks.translation.loading import open_translator
from hypotaxis.tasks.translation.memory import index_memories
from hypotaxis.tasks.translation.model_folder import DEFAULT_TRANSLATOR
from hypotaxis.tasks.translation.piecewise import Piecewise
from hypotaxis.tasks.translation.servers.saved_answers import SavedAnswers
from hypotaxis.tasks.translation.text_drafting import REPLACEABLE, Checklist, draft_rows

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
    lines: bool = False,
    output: Outputs = None,
    bilingual: bool = False,
    overwrite: str = "none",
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
        columns: The column of a table that holds the source, and in a docx then the one to fill.
        lines: Whether each line of a file is translated alone, even if the lines are wrapped.
        output: One or more files to write, each in the format that its suffix names. `-` is standard output.
            A docx, XLIFF, PO or subtitle file comes back as itself under a suffix of its kind.
        bilingual: Whether a docx is written as a table of two columns, and subtitles with both languages.
        overwrite: Which of the translations that a file has are replaced: `none`, those that are `unconfirmed`, or
            `all` that are not locked.
        keep: Whether to return the drafts. Without it, a long text is only written.
        progress: Called with the number of segments done and their total.
        **options: See `Options`.

    Returns:
        A draft for each line or segment, or an empty list without `keep`. Where a docx comes back as itself,
        its notes, headers and footers follow its body.

    Raises:
        InputError: If an argument, a file or the translator cannot be used.

    Warns:
        InputWarning: With the lines to check: those that were repaired, are doubtful, or are left untranslated.
    """
    shared = Options.of(translate, options)
    if (to is not None and not language_of_code(to)) or not 1 <= beam <= MAX_BEAM:
        raise InputError(f"Give --to as zh or en, and a --beam from 1 to {MAX_BEAM}.")
    if overwrite not in REPLACEABLE:
        raise InputError(f"Give --overwrite as {list_alternatives(REPLACEABLE)}.")

    source = ParallelText(text, encoding=shared.encoding, columns=columns, pairs=bool(columns), keep_markup=True)
    all_outputs = output_paths(output)
    request = DraftRequest(language_of_code(to or ""), bilingual)
    original, same_files = _open_original(source, all_outputs, request)
    file = _lone_file(source)
    if file and not original and (columns or source.parts[0].inputs[0].reader.unit in PROSE_UNITS):
        source = open_source(file.file, shared.encoding, columns, lines, keep_markup=True)
    outputs = [path for path in all_outputs if path not in same_files]
    check_draft_outputs(outputs)
    if bilingual and not same_files and not any(map(_holds_both_languages, outputs)):
        raise InputError("--bilingual needs an output that can hold both languages. Give one that ends in .docx.")
    terms = read_glossary(glossary, shared.encoding)
    memories = _open_memories(memory, shared.encoding)
    inputs = [path for reader in (source, *memories, terms) if reader for path in reader.paths]
    target_language = original.to if original else request.to or OTHER_LANGUAGE[source.languages[0] or "zh"]
    count = len(original.rows) if original else source.count
    listed_count = count - original.repeats if original else count
    header = DraftHeader(Path(source.name).name, OTHER_LANGUAGE[target_language], target_language)

    drafts = []
    checklist = Checklist(source, target_language)
    with (
        SavedAnswers() as answers,
        limit_threads(shared.jobs),
        writing_drafts(outputs, inputs, header) as write,
        writing_original(same_files, inputs, original) if original else nullcontext() as write_back,
    ):
        matches = index_memories(memories, target_language)
        model = load_model(shared.model)
        backend = open_translator(translator, target_language, model, served_model, terms, answers)
        if split:
            backend = Piecewise.with_glossary(backend, model, terms)
        drafter = Drafter(backend, target_language, model, terms, matches, beam)
        segments = draft_rows(original.rows if original else source, count, drafter, overwrite, progress)
        for index, segment in enumerate(segments):
            if write_back:
                write_back(segment.unit)
            if index >= listed_count:
                continue
            write(segment.unit)
            checklist.add(segment)
            if keep:
                drafts.append(segment.unit.target)
        checklist.refuse_mere_copy()
    checklist.warn()
    return drafts


def _lone_file(source: ParallelText) -> InputFile | None:
    part = source.parts[0]
    return None if part.document else part.inputs[0].file


def _open_original(source: ParallelText, output: Outputs, request: DraftRequest) -> tuple[Original | None, list[Path]]:
    """Opens a lone file to be written back, if any output is of its kind, and returns it with those outputs."""
    file = _lone_file(source)
    format = input_format(file) if file else None
    same_files = same_file_outputs(output, format, request.bilingual)
    if not (file and format and format.open_original and same_files):
        return None, []
    return format.open_original(file, request), same_files


def _holds_both_languages(path: Path) -> bool:
    format = output_format(path)
    return bool(format and format.write_drafts and not format.holds_any_lines)


def _open_memories(memory: Text | Sequence[Text] | None, encoding: str | None) -> list[ParallelText]:
    """A string is a path here, since one line cannot be a memory."""
    texts = [Path(text) if isinstance(text, str) else text for text in as_text_list(memory)]
    return [open_texts(text, encoding=encoding, keep_markup=True).in_one_direction() for text in texts]
