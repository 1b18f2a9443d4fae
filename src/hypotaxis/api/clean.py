"""`clean`: keeps the sound pairs of a corpus, and says why it dropped the others."""

from collections.abc import Sequence
from numbers import Real
from pathlib import Path
from typing import Unpack

from hypotaxis.core.atomic import Output, Outputs, output_paths
from hypotaxis.core.errors import InputError
from hypotaxis.core.options import RunOptions
from hypotaxis.io.glossaries import GlossaryInput, read_glossary
from hypotaxis.io.layout.table import Columns
from hypotaxis.io.lines import Text
from hypotaxis.pipeline.reading import open_pairs
from hypotaxis.pipeline.runtime import start_run
from hypotaxis.pipeline.stream import Progress, SideParser, Stream
from hypotaxis.tasks.cleaning import REASONS, clean_corpus, loses_tags


def _allowed_reasons(allow: str | Sequence[str]) -> set[str]:
    names = allow.split(",") if isinstance(allow, str) else allow
    allowed = {name.strip() for name in names} - {""}
    unknown = allowed - set(REASONS)
    if unknown:
        raise InputError(f"There is no reason {min(unknown)!r}. Use {', '.join(REASONS)}.")
    return allowed


def _default_dropped_paths(kept_paths: Sequence[Path]) -> list[Path]:
    """Returns `NAME.dropped.EXT` beside the first output that is an ordinary file, if there is one."""
    for path in kept_paths:
        if str(path) != "-" and (path.is_file() or not path.exists()):
            return [path.with_suffix(f".dropped{path.suffix or '.tsv'}")]
    return []


def clean(
    source: Text,
    translation: Text | None = None,
    *,
    output: Outputs,
    dropped: Output | None = None,
    allow: str | Sequence[str] = (),
    min_estimate: float | None = None,
    strip_tags: bool = False,
    documents: bool = False,
    glossary: GlossaryInput | None = None,
    columns: Columns | None = None,
    progress: Progress | None = None,
    **options: Unpack[RunOptions],
) -> dict[str, int]:
    """Writes the pairs of a corpus that have no flag and repeat no earlier pair, and the others with their reasons.

    Args:
        source: A string, a list of lines, or the `Path` of a file or folder. A line is a segment.
        translation: A text with a line for every line of the source. Without it, `source` holds both sides.
        output: One or more files for the kept pairs, each in the format that its suffix names.
        dropped: A file for the others. By default it is `NAME.dropped.EXT` beside the output.
        allow: Reasons for which nothing is dropped: flags, `no_text`, `reversed` or `duplicate`. A string has commas
            between.
        min_estimate: A pair whose estimated MQM score is lower is dropped too. It is 0 or less, such as -10.
        strip_tags: Whether to write only the text of XLIFF, TMX and PO, without its inline tags.
        documents: The texts are not aligned: align their sentences first.
        glossary: Terms and their translations. A pair that renders a term otherwise is dropped.
        columns: A table's source and translation, by name or by number from 1.
        progress: Called with the number of segments done and their total.
        **options: See `Options`.

    Returns:
        The numbers of pairs `kept` and `dropped`, and of those dropped for each reason.
    """
    model, workers, encoding = start_run(clean, options)
    allowed = _allowed_reasons(allow)
    if min_estimate is not None and not (isinstance(min_estimate, Real) and min_estimate <= 0):
        raise InputError(f"An estimate is a number of 0 or less, and {min_estimate!r} is not. Give one such as -10.")
    texts = open_pairs(source, translation, encoding, columns, documents)
    kept_paths = output_paths(output)
    dropped_paths = output_paths(dropped) or _default_dropped_paths(kept_paths)
    all_paths = [*kept_paths, *dropped_paths]
    if len(output_paths(all_paths)) < len(all_paths):
        raise InputError(f"{dropped_paths[0]} is named for both the kept pairs and the dropped. Name two files.")
    stream = Stream(texts, SideParser(model, read_glossary(glossary, encoding)), workers, progress)
    if not strip_tags and loses_tags(texts):
        raise InputError(
            f"{texts.name} has inline tags, which --documents cannot keep. Add --strip-tags to write only its text."
        )
    return clean_corpus(stream, allowed, kept_paths, dropped_paths, keep_tags=not strip_tags, min_estimate=min_estimate)
