"""clean: keeps the sound pairs of a corpus, and says why it dropped the others."""

import warnings
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack

from hypotaxis.core.atomic import Output, Outputs, open_output, output_paths
from hypotaxis.core.errors import InputError, InputWarning
from hypotaxis.core.normalization import fingerprint
from hypotaxis.io.glossaries import GlossaryInput, read_glossary
from hypotaxis.io.layout.table import Columns
from hypotaxis.io.lines import Text
from hypotaxis.io.parallel import ParallelText
from hypotaxis.io.writer import MESSAGES, writing_rows
from hypotaxis.metrics.quality.flags import FLAGS
from hypotaxis.pipeline.analyzer import map_records
from hypotaxis.pipeline.describe import Record
from hypotaxis.pipeline.loading import ModelName, load_model
from hypotaxis.pipeline.stream import Progress, SideParser, Stream
from hypotaxis.pipeline.workers import Workers

_HARMLESS = "no_reference", "no_edit_distance", "inconsistent"
REASONS = [*(flag for flag in FLAGS if flag not in _HARMLESS), "reversed", "duplicate"]


def _judged(stream: Stream) -> Iterator[tuple[Record, list[str]]]:
    """Each pair as a row, and the reasons to drop it."""
    languages, seen = stream.texts.languages, dict[bytes, int]()

    def work(record: Record) -> tuple[Record, list[str], bytes]:
        source, (side,) = record["source"], record["translations"]
        reasons = [flag for flag in side["flags"] if flag in REASONS]
        reasons += ["empty"] * (not source["counts"]["words"] + side["counts"]["words"])
        reasons += ["reversed"] * ([side["language"], source["language"]] == languages != languages[::-1])
        row = {"line": record["line"], "id": record["id"], "source": source["text"], "translation": side["text"]}
        return row, reasons, fingerprint(source["text"], side["text"])

    for row, reasons, key in map_records(stream, work):
        repeats = seen.get(key)
        seen.setdefault(key, row["line"])
        yield row | {"repeats": repeats}, reasons + ["duplicate"] * (repeats is not None)


def clean(
    source: Text,
    translation: Text | None = None,
    *,
    output: Outputs,
    dropped: Output | None = None,
    allow: str | Sequence[str] = (),
    documents: bool = False,
    glossary: GlossaryInput | None = None,
    model: ModelName = "fast",
    encoding: str | None = None,
    columns: Columns | None = None,
    jobs: int | None = None,
    ray: bool = False,
    gpu: bool = False,
    progress: Progress | None = None,
) -> dict[str, int]:
    """Writes the pairs that have no flag and repeat no earlier pair, and counts `kept`, `dropped` and each reason.

    The others go to `dropped` with their reasons: by default, `NAME.dropped.EXT` beside the output.
    `allow` names reasons for which nothing is dropped.
    """
    workers = Workers(jobs, ray, gpu)
    allowed = {own.strip() for own in (allow.split(",") if isinstance(allow, str) else allow)} - {""}
    if allowed - set(REASONS):
        raise InputError(f"There is no reason {min(allowed - set(REASONS))!r}. Use {', '.join(REASONS)}.")
    loaded, texts, outputs = (
        load_model(model, gpu),
        ParallelText.of_two(source, translation, encoding, columns, documents),
        output_paths(output),
    )
    files = [path for path in outputs if str(path) != "-" and (path.is_file() or not path.exists())]
    aside = output_paths(dropped) or [path.with_suffix(f".dropped{path.suffix or '.tsv'}") for path in files[:1]]
    if len(output_paths([*outputs, *aside])) < len(outputs) + len(aside):
        raise InputError(f"{aside[0]} is named for both the kept pairs and the dropped. Name two files.")
    stream, sides = (
        Stream(texts, SideParser(loaded, read_glossary(glossary, encoding)), workers, progress),
        ["source", "translation"],
    )
    memory = texts.parts[0].inputs[0].reader.copy if len(texts.paths) == 1 and not documents else None
    copies = [path for path in (*outputs, *aside) if memory and path.suffix.lower() == ".tmx"]
    if texts.parts[0].inputs[0].reader.tagged and not set(outputs) <= set(copies):
        message = f"Only the text of {texts.name} is written, without its inline tags and notes. TMX to TMX keeps them."
        warnings.warn(message, InputWarning, stacklevel=2)
    tally, why = Counter(kept=0, dropped=0), dict[int, str]()
    with ExitStack() as stack:
        keep = stack.enter_context(
            writing_rows([own for own in outputs if own not in copies], stream.paths, ["id", *sides], sides, bare=True)
        )
        keys = ["line", "id", "reasons", *sides, "repeats"]
        drop = stack.enter_context(
            writing_rows([own for own in aside or [MESSAGES] if own not in copies], stream.paths, keys, sides)
        )
        opened = {path: stack.enter_context(open_output(path, stream.paths)) for path in copies}
        for row, reasons in _judged(stream):
            reasons = [own for own in reasons if own not in allowed]
            tally.update(["dropped", *reasons] if reasons else ["kept"])
            (drop if reasons else keep)(row | {"reasons": " ".join(reasons)})
            why |= {row["line"]: " ".join(reasons)} if reasons and copies else {}
        for path, file in opened.items():
            assert memory
            memory(file, why.get if path in aside else lambda number: None if number in why else "")
    return dict(tally)
