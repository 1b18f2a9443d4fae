"""parse: sentences, words, tags, lemmas and trees."""

from dataclasses import replace

from hypotaxis.errors import InputError
from hypotaxis.formats.atomic import Outputs, writing_text
from hypotaxis.formats.conllu import format_conllu
from hypotaxis.formats.lines import Text
from hypotaxis.formats.parallel import Parallel
from hypotaxis.loading import ModelName, load
from hypotaxis.text.sentence import Sentence
from hypotaxis.verbs.stream import Progress, Stream


def parse(
    text: Text,
    *,
    lines: bool = False,
    pretokenized: bool = False,
    model: ModelName = "fast",
    encoding: str | None = None,
    output: Outputs = None,
    keep: bool = True,
    progress: Progress | None = None,
) -> list[Sentence]:
    """Finds the sentences of a text, and their words, tags, lemmas and trees.

    `text` is a string, a list of lines or a `Path`. With `lines`, each line is exactly one sentence; with
    `pretokenized`, it is one sentence whose words have spaces between. `output` is a file for CoNLL-U.
    Without `keep`, nothing is returned, and memory stays flat.
    """
    loaded, texts, kept, count, line = load(model), Parallel(text, encoding=encoding, pairs=False), [], 0, 0
    if texts.trees != "parsed":
        raise InputError(f"{texts.name} is CoNLL-U, so it is parsed already. Give it to analyze.")
    stream = Stream(texts, loaded, progress, lines, pretokenized, vectors=False)
    with writing_text(output, texts.paths, "CoNLL-U") as write:
        head = {"signature": stream.signature(), "lines": str(texts.count)} if write else {}
        for rows, (sides,) in stream:
            for row, side in zip(rows, sides, strict=True):
                line += 1
                kept += [replace(sentence, line=line) for sentence in side.sentences] if keep else []
                for sentence in side.sentences if write else ():
                    given = {key: value for key, value in (("document", row.document), ("id", row.id)) if value}
                    count += 1
                    write(format_conllu(sentence, head | {"sent_id": str(count), "line": str(line)} | given))  # type: ignore[misc]
                    head = {}
    return kept
