"""classify and similarity: texts and words by their concepts."""

import os
import warnings
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import regex

from hypotaxis.core.arrays import Array, chunks, l2_normalize
from hypotaxis.core.atomic import Output, Outputs, output_paths
from hypotaxis.core.errors import InputError, InputWarning
from hypotaxis.core.language import HAN, LANGUAGE_NAMES, detect_language
from hypotaxis.core.normalization import normalize
from hypotaxis.core.word_frequency import UNSEEN_ZIPF, zipf
from hypotaxis.io.glossaries import GlossaryInput, read_glossary
from hypotaxis.io.labelled_texts import Item, read_items
from hypotaxis.io.lines import Text
from hypotaxis.io.writer import writing_rows
from hypotaxis.parsing.glossary import Glossary
from hypotaxis.parsing.graphs import read_config
from hypotaxis.parsing.parser import Parser
from hypotaxis.pipeline.loading import Model, ModelName, load_model
from hypotaxis.pipeline.stream import Progress, SideParser, parse_texts
from hypotaxis.pipeline.workers import IN_PROCESS, Workers
from hypotaxis.tasks.classification.classifier import Classifier
from hypotaxis.tasks.classification.features import Bag, concept_counts, vectors
from hypotaxis.tasks.classification.hierarchy import Hierarchy, find_wordnet, read_hierarchy

Concepts = str | os.PathLike[str] | Sequence[str | os.PathLike[str]] | None
MANIFEST, MODEL = "classifier.json", "model"  # in a folder from `train classifier`
LEAST_LEARNED = 0.05  # of a classifier's word forms, in a language that it knows
_PROBES = (
    "river,tax,doctor,music,engine,bread,anger,election,tooth,winter,ship,theory,to run,to sell,heavy,quiet,a new law,"
    "an old tree,the blue shirt,cold water,village,software,bird,marriage,iron,football,poem,army,price,illness",
    "河流,税,医生,音乐,发动机,面包,愤怒,选举,牙齿,冬天,船,理论,跑,出售,沉重,安静,新的法律,"
    "一棵老树,蓝色衬衫,冷水,村庄,软件,鸟,婚姻,铁,足球,诗,军队,价格,疾病",
)


def hierarchy_of(concepts: Concepts, encoding: str | None = None) -> Hierarchy:
    """The given ones, and the installed WordNet unless one is given."""
    paths = output_paths(concepts)
    installed = None if any(path.is_dir() for path in paths) else find_wordnet()
    return read_hierarchy([*filter(None, [installed]), *paths], encoding)


def bags_of(
    items: Sequence[Item],
    model: Model,
    terms: Sequence[str] = (),
    workers: Workers = IN_PROCESS,
    progress: Progress | None = None,
) -> Iterator[Bag]:
    lines, reading = (
        (item.lines or [""] for item in items),
        SideParser(model, Glossary({"zh": {own: [] for own in terms}})),
    )
    return map(Bag.joined, parse_texts(lines, len(items), reading, workers, progress, Bag.of))


@lru_cache(2)
def _opened(folder: Path, written: int) -> Classifier:
    return Classifier.load(folder)


def _check_language(trained: Classifier, items: Sequence[Item]) -> None:
    chinese = sum(bool(HAN.search(form)) for form in trained.forms) / max(len(trained.forms), 1)
    if min(chinese, 1 - chinese) < LEAST_LEARNED:
        texts = (text for item in items if any(map(str.isalpha, text := " ".join(item.lines))))
        if count := sum((detect_language(text) == "zh") != (chinese > 0.5) for text in texts):
            ours, theirs = (LANGUAGE_NAMES["zh"], LANGUAGE_NAMES["en"])[:: 1 if chinese > 0.5 else -1]
            message = f"The classifier learned from {ours}, so its labels are unsure for the texts in {theirs}"
            warnings.warn(f"{message}: {count:,} of {len(items):,}.", InputWarning, stacklevel=3)


def classify(
    *texts: Text,
    classifier: Output,
    lines: bool = False,
    glossary: GlossaryInput | None = None,
    encoding: str | None = None,
    output: Outputs = None,
    jobs: int | None = None,
    ray: bool = False,
    progress: Progress | None = None,
) -> list[dict[str, Any]]:
    """Each text's `label`, its `margin` over the `runner_up`, and its `file`, `line` and `id`.

    A string or a file is one text, or with `lines` one a line. A list has one an item, and a table one a row.
    `classifier` is a folder from `train_classifier`. A text with no word has no label.
    """
    workers = Workers(jobs, ray)
    folder, known = Path(classifier), read_glossary(glossary, encoding)
    manifest, items = (
        read_config(folder, MANIFEST, "train classifier"),
        [own for text in texts for own in read_items(text, encoding, lines)],
    )
    if (model := load_model(folder / MODEL)).parser_digest != manifest["parser"]:
        raise InputError(f"The classifier in {folder} learned from another parser. Train it again.")
    with model.reading():
        trained = _opened(folder.absolute(), (folder / MANIFEST).stat().st_mtime_ns)
    _check_language(trained, items)
    paths = [*{Path(item.file) for item in items if item.file}, *(known.paths if known else ())]
    keys, found, stream = ["file", "line", "id", "label", "margin", "runner_up"], [], iter(items)
    with writing_rows(output_paths(output), paths, keys) as write:
        for bags in chunks(
            bags_of(items, model, [*manifest["terms"], *(known.terms if known else ())], workers, progress),
            lambda bag: len(bag.forms) + 1,
            200_000,
        ):
            for bag, scores, item in zip(bags, trained.scores(bags), stream, strict=False):
                second, first = np.argsort(scores)[-2:]
                verdict = trained.labels[first], round(float(scores[first] - scores[second]), 3), trained.labels[second]
                found.append(dict(zip(keys, (*item[:3], *(verdict if bag.forms else [None] * 3)), strict=True)))
                write(found[-1])
    return found


@lru_cache(4)
def _centre(parser: Parser, chinese: bool) -> Array:
    """What the vectors of all short phrases have in common."""
    return vectors(list(map(Bag.of, parser.sides(_PROBES[chinese].split(","), split=False, vectors=True)))).mean(0)


def similarity(a: str, b: str, *, concepts: Concepts = None, model: ModelName = "fast") -> float:
    """How alike two words or phrases are in meaning, up to 1. They may be in different languages.

    It is the mean of the cosine of their vectors and, where the hierarchy knows both, that of their concepts.
    """
    if not all(isinstance(own, str) and any(map(str.isalnum, own)) for own in (a, b)):
        raise InputError("Give two words or phrases, each as a string that is not empty.")
    a, b = a.lower(), b.lower()
    bags = list(map(Bag.of, (loaded := load_model(model)).parser.sides([a, b], split=False, vectors=True)))
    hierarchy = hierarchy_of(concepts)
    for text, bag in zip((a, b), bags, strict=True):
        if (
            word := normalize(text).strip().casefold()
        ) in hierarchy.senses:  # alone, a word is easily cut or tagged wrongly
            bag.lemmas.clear()
            bag.lemmas[word, ""] = 1
    words = regex.findall(r"(?V1)[\p{L}--\p{Han}]+", normalize(f"{a} {b}"))
    words += [own for bag in bags for own, _ in bag.lemmas if HAN.search(own)]
    if unknown := [own for own in words if own not in hierarchy.senses and zipf([own])[0] <= UNSEEN_ZIPF]:
        message = f"Not known as words, so the similarity says little: {', '.join(dict.fromkeys(unknown))}."
        warnings.warn(message, InputWarning, stacklevel=2)
    counts = concept_counts(bags, hierarchy)[0]
    pairs = [vectors(bags) - [_centre(loaded.parser, bag.chinese) for bag in bags]]
    if bags[0].chinese == bags[1].chinese and (rows := counts.toarray()).any(1).all():
        pairs.append(rows)
    return round(float(np.mean([np.prod(l2_normalize(own), 0).sum() for own in pairs])), 4)
