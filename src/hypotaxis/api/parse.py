"""parse: sentences, words, tags, lemmas and trees."""

from dataclasses import replace
from itertools import chain

from hypotaxis.core.arrays import chunks
from hypotaxis.core.atomic import Outputs, output_paths, writing_text
from hypotaxis.core.errors import InputError
from hypotaxis.core.language import HAN
from hypotaxis.core.segment import cell_text
from hypotaxis.core.sentence import Sentence
from hypotaxis.io.formats.conllu import format_comments, format_conllu
from hypotaxis.io.glossaries import GlossaryInput, read_glossary
from hypotaxis.io.lines import Text
from hypotaxis.io.parallel import ParallelText
from hypotaxis.parsing.domain import Domain
from hypotaxis.pipeline.loading import Model, ModelName, load_model
from hypotaxis.pipeline.stream import Progress, SideParser, Stream, Task
from hypotaxis.pipeline.workers import Workers


def learn_domain(model: Model, workers: Workers, *texts: ParallelText) -> Domain:
    lines = (cell_text(row.cells[0]) for own in texts for row in own)
    chinese = chunks(filter(HAN.search, lines), len, model.chunk)
    return Domain.learn(chain.from_iterable(workers.map(lambda own: model.parser.engine("zh").words(own), chinese)))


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
    jobs: int | None = None,
    ray: bool = False,
    gpu: bool = False,
    progress: Progress | None = None,
) -> list[Sentence]:
    """Finds the sentences of a text, and their words, tags, lemmas and trees.

    `text` is a string, a list of lines or a `Path`. With `lines`, each line is exactly one sentence; with
    `pretokenized`, it is one sentence whose words have spaces between. With `adapt`, the Chinese
    words of its field are first learned from it, and from any further raw text given there. `output` is a file
    for CoNLL-U. Without `keep`, nothing is returned, and memory stays flat.
    """
    workers = Workers(jobs, ray, gpu)
    loaded, texts, kept = load_model(model, gpu), ParallelText(text, encoding=encoding, pairs=False), list[Sentence]()
    if texts.trees != "parsed":
        raise InputError(f"{texts.name} is CoNLL-U, so it is parsed already. Give it to analyze.")
    if not (lines or pretokenized):
        texts.check_wrapped()
    raw = texts if isinstance(adapt, bool) else ParallelText(adapt, encoding=encoding, pairs=False)
    domain = None if adapt is False or pretokenized else learn_domain(loaded, workers, *dict.fromkeys([texts, raw]))
    reading, written = (
        SideParser(loaded, read_glossary(glossary, encoding), lines, pretokenized, False, domain),
        output_paths(output),
    )
    stream = Stream(texts, reading, workers, progress)

    def work(task: Task) -> list[tuple[Sentence | None, str]]:
        found = []
        for line, (row, side) in enumerate(zip(task.rows, reading(task.columns[0]), strict=True), task.done + 1):
            given = {key: str(own) for key, own in (("line", line), ("document", row.document), ("id", row.id)) if own}
            found += [
                (replace(own, line=line) if keep else None, format_conllu(own, given) if written else "")
                for own in side.sentences
            ]
        return found

    with writing_text(written, stream.paths + raw.paths, "CoNLL-U") as write:
        head = {"signature": stream.signature(), "lines": str(texts.count)} if write else {}
        parts = stream.run(work, ((task.done, task) for task in stream.tasks()))
        for count, (sentence, conllu) in enumerate(chain.from_iterable(parts), 1):
            kept += [sentence] if sentence else []
            if write:
                write(format_comments((head if count == 1 else {}) | {"sent_id": str(count)}) + conllu)
    return kept
