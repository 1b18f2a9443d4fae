"""train parser."""

import logging
import shutil
from collections.abc import Sequence
from itertools import chain, islice, pairwise
from pathlib import Path

import regex

from hypotaxis.core.arrays import chunks, lengths
from hypotaxis.core.atomic import Output
from hypotaxis.core.errors import InputError, requiring_extra
from hypotaxis.core.language import HAN
from hypotaxis.core.normalization import normalize
from hypotaxis.core.segment import cell_text
from hypotaxis.core.sentence import Sentence
from hypotaxis.io.cedict import read_cedict
from hypotaxis.io.formats.conllu import format_conllu, is_conllu
from hypotaxis.io.formats.delimited import SAMPLE_ROWS
from hypotaxis.io.gold import read_gold_links, read_treebank
from hypotaxis.io.lines import Text, open_lines
from hypotaxis.io.parallel import ParallelText
from hypotaxis.parsing.sentence_boundaries import sentence_spans
from hypotaxis.pipeline.loading import Model, ModelName, load_model
from hypotaxis.pipeline.workers import Workers
from hypotaxis.training.runs import WORK_FOLDER, claim_folder

log = logging.getLogger(__name__)
_APART = regex.compile(r"[A-Za-z]{2}|\d{2}")  # two words that unsegmented text would have a space between
HELD_OUT = 10  # without development trees, one sentence in so many is held out, if that makes at least five


def _sentences(text: Text, encoding: str | None) -> list[str]:
    lines = (cell_text(row.cells[0]) for row in ParallelText(text, encoding=encoding, pairs=False))
    return [line[start:end] for line in lines for start, end in sentence_spans(line)]


def _trees(treebank: Text, model: Model, encoding: str | None) -> list[Sentence]:
    """Segmented text gets the model's own trees over its words, and its vectors, which a treebank lacks."""
    lines = open_lines(treebank, "treebank", encoding)
    if is_conllu(islice(lines, SAMPLE_ROWS), lines.suffix) or any("\t" in line for line in islice(lines, SAMPLE_ROWS)):
        return read_treebank(lines)
    rows = [line.split() for line in lines if sentence_spans(line, False)]
    if not any(HAN.search(word) for row in rows for word in row[1:]) or sum(map(len, rows)) * 4 < sum(
        map(len, chain(*rows))
    ):
        raise InputError(f"{lines.name} is no treebank. Give CoNLL-U, or Chinese with spaces between its words.")
    found = []
    for chunk in chunks(rows, len, model.chunk // 2):
        spaced = [
            [
                " " * bool(_APART.fullmatch(normalize(before[-1:] + word[0]))) + word
                for before, word in pairwise(["", *row])
            ]
            for row in chunk
        ]
        ends = [lengths(row).cumsum() for row in spaced]
        found += model.parser.sentences(
            list(map("".join, spaced)), [(own - lengths(row), own) for own, row in zip(ends, chunk, strict=True)]
        )
    return found


def _pairs(table: Text, encoding: str | None) -> list[tuple[str, str]]:
    """Chinese first."""
    texts = ParallelText(table, encoding=encoding)
    if texts.languages not in (["en", "zh"], ["zh", "en"]):
        raise InputError(f"{texts.name} is no table of pairs. Give a Chinese column and an English one.")
    chinese = texts.languages.index("zh")
    rows = ((cell_text(row.cells[chinese]), cell_text(row.cells[1 - chinese])) for row in texts)
    return [row for row in rows if all(sentence_spans(side, False) for side in row)]


def train_parser(
    *treebanks: Text,
    output: Output,
    dev: Sequence[Text] = (),
    second: Sequence[Text] = (),
    text: Sequence[Text] = (),
    pairs: Sequence[Text] = (),
    dictionary: Text | None = None,
    links: Text | None = None,
    minutes: float = 60,
    model: ModelName = "fast",
    teachers: ModelName = "accurate",
    encoder: str | None = None,
    encoding: str | None = None,
    jobs: int | None = None,
) -> Path:
    """Fine-tunes `model` on the treebanks or, given raw `text`, trains teachers and distils them into it.

    Text with spaces between its words serves as a treebank of words. `second` treebanks follow other conventions, and
    are converted first.
    Returns the folder `output`, which `model=` takes. A call that was stopped goes on when it is made again.
    """
    workers = Workers(jobs)
    if not treebanks or not 0 < minutes < float("inf"):
        raise InputError("Training needs a treebank, and a number of --minutes above 0.")
    if bool(pairs) != (dictionary is not None):
        raise InputError("A new lexicon is counted from --pairs and a --dictionary. Give both, or neither.")
    if not text and (encoder or teachers != "accurate"):
        raise InputError(
            "Teachers label raw text, and there is none. Give --text, or leave out --teachers and --encoder."
        )
    start, tutors = load_model(model), load_model(teachers)
    if text and (start.manifest["aligning"] or not tutors.manifest["aligning"]):
        raise InputError("With --text, --model is the student, like fast, and --teachers are like accurate.")
    gold = [sentence for treebank in treebanks for sentence in _trees(treebank, start, encoding)]
    held = [sentence for treebank in dev for sentence in _trees(treebank, start, encoding)]
    other = [sentence for treebank in second for sentence in read_treebank(treebank, encoding)]
    if not held and len(gold) >= 5 * HELD_OUT:
        held, gold = gold[::HELD_OUT], [sentence for at, sentence in enumerate(gold) if at % HELD_OUT]
        log.info("Holding out %d sentences to report on. With --dev, all are learnt from.", len(held))
    entries = [] if dictionary is None else list(read_cedict(open_lines(dictionary, "dictionary", encoding)))
    if pairs and not any(entry.glosses for entry in entries):
        raise InputError("The dictionary has no entry. Give it in the format of CC-CEDICT.")
    raw, paired = [_sentences(own, encoding) for own in text], [row for own in pairs for row in _pairs(own, encoding)]
    linked = [] if links is None else [own for own in read_gold_links(links, encoding) if all(own[:2])]
    with requiring_extra("train"):
        from hypotaxis.parsing.networks.device import torch_threads
        from hypotaxis.training.parser.recipe import Run

    trees = [[format_conllu(sentence, {}) for sentence in part] for part in (gold, held, other)]
    settings = [start.digest, tutors.digest if text else "", encoder, minutes, trees, raw, paired, entries, linked]
    folder = Path(output)
    claim_folder(folder, settings)
    run = Run(
        start,
        folder,
        folder / WORK_FOLDER,
        gold,
        held,
        paired,
        entries,
        linked,
        all(own.vectors is not None for own in gold),
    )
    with torch_threads(workers.asked):
        if other:
            run, minutes = run.with_second(other, minutes / 3), 2 * minutes / 3
        if text:
            run.distil(tutors, encoder, raw, minutes)
        else:
            run.fine_tune(minutes)
    shutil.rmtree(folder / WORK_FOLDER)
    return folder
