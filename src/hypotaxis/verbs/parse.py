"""parse: sentences, words, tags, lemmas and trees."""

from dataclasses import replace

from hypotaxis.errors import InputError
from hypotaxis.formats.atomic import Outputs, writing_text
from hypotaxis.formats.conllu import format_conllu
from hypotaxis.formats.glossary import GlossaryInput, read_glossary
from hypotaxis.formats.lines import Text
from hypotaxis.formats.parallel import Parallel
from hypotaxis.loading import Loaded, ModelName, load
from hypotaxis.parsing.domain import Domain
from hypotaxis.text.arrays import chunks
from hypotaxis.text.language import HAN
from hypotaxis.text.segment import cell_text
from hypotaxis.text.sentence import Sentence
from hypotaxis.verbs.stream import Progress, Stream


def learn_domain(model: Loaded, *texts: Parallel) -> Domain:
    lines = (cell_text(row.cells[0]) for own in texts for row in own)
    chinese = chunks(filter(HAN.search, lines), len, model.chunk)
    return Domain.learn(words for chunk in chinese for words in model.parser.engine("zh").words(chunk))


def parse(
    text: Text,
    *,
    lines: bool = False,
    pretokenized: bool = False,
    adapt: bool | Text = False,
    glossary: GlossaryInput | None = None,
    model: ModelName = "fast",
    encoding: str | None = None,
    output: Outputs = None,
    keep: bool = True,
    progress: Progress | None = None,
) -> list[Sentence]:
    """Finds the sentences of a text, and their words, tags, lemmas and trees.

    `text` is a string, a list of lines or a `Path`. With `lines`, each line is exactly one sentence; with
    `pretokenized`, it is one sentence whose words have spaces between. With `adapt`, the Chinese
    words of its field are first learned from it, and from any further raw text given there. `output` is a file
    for CoNLL-U. Without `keep`, nothing is returned, and memory stays flat.
    """
    loaded, texts, kept, count, line = load(model), Parallel(text, encoding=encoding, pairs=False), [], 0, 0
    if texts.trees != "parsed":
        raise InputError(f"{texts.name} is CoNLL-U, so it is parsed already. Give it to analyze.")
    raw = texts if isinstance(adapt, bool) else Parallel(adapt, encoding=encoding, pairs=False)
    domain = None if adapt is False or pretokenized else learn_domain(loaded, *dict.fromkeys([texts, raw]))
    stream = Stream(texts, loaded, progress, lines, pretokenized, False, read_glossary(glossary, encoding), domain)
    with writing_text(output, stream.paths + raw.paths, "CoNLL-U") as write:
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
