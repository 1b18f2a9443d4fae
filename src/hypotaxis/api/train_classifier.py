"""train classifier."""

import json
import logging
import shutil
import warnings
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from hypotaxis.api.classify import MANIFEST, MODEL, Concepts, bags_of, hierarchy_of
from hypotaxis.core.atomic import Output, atomic_file
from hypotaxis.core.errors import InputError, InputWarning
from hypotaxis.io.glossaries import GlossaryInput, read_glossary
from hypotaxis.io.labelled_texts import Labelled, read_labelled
from hypotaxis.parsing.graphs import MODEL_FORMAT
from hypotaxis.pipeline.loading import ModelName, copy_parser, load_model
from hypotaxis.pipeline.stream import Progress
from hypotaxis.pipeline.workers import Workers
from hypotaxis.results.html.curves import curve_page
from hypotaxis.tasks.classification.classifier import Classifier
from hypotaxis.tasks.classification.curve import learning_curve
from hypotaxis.tasks.classification.features import Bag
from hypotaxis.tasks.classification.hierarchy import Hierarchy
from hypotaxis.training.runs import WORK_FOLDER, claim_folder

log = logging.getLogger(__name__)
CURVE = "learning-curve.html"
LEAST_KNOWN = 0.3  # of the content words, that the hierarchy should know


def _check_known(bags: Sequence[Bag], hierarchy: Hierarchy) -> None:
    lemmas = Counter(lemma for bag in bags for lemma in bag.lemmas)
    if sum(count for lemma, count in lemmas.items() if hierarchy.senses_of(*lemma)) < LEAST_KNOWN * lemmas.total():
        warnings.warn(
            "Few of these words have concepts, so the classifier learns from forms and vectors alone. For English, "
            "install WordNet (Debian: wordnet-base); for Chinese, give a thesaurus such as Cilin with --concepts.",
            InputWarning,
            stacklevel=3,
        )


def train_classifier(
    texts: Labelled,
    *,
    output: Output,
    test: Labelled | None = None,
    concepts: Concepts = None,
    glossary: GlossaryInput | None = None,
    model: ModelName = "fast",
    encoding: str | None = None,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> Path:
    """Learns to label texts, and returns the folder `output`, which `classifier=` takes.

    `texts` is a table, a folder with a subfolder for each label, a mapping from labels to texts, or (text, label)
    pairs. The folder also gets the learning curve beside that of word forms alone: on `test`, on a table's rows whose
    `split` is test, or else on every fifth text.
    """
    workers = Workers(jobs)
    items, loaded, known = read_labelled(texts, encoding), load_model(model), read_glossary(glossary, encoding)
    held = [item for item in items if item.split == "test"] if test is None else read_labelled(test, encoding)
    learnt, hierarchy = [item for item in items if item.split != "test"], hierarchy_of(concepts, encoding)
    counts, terms = Counter(item.label for item in learnt), known.terms if known else []
    if len(counts) < 2 or max(counts.values()) < 2:
        raise InputError(
            f"There are {len(counts):,} labels for {len(learnt):,} texts. Give two labels or more, with several each."
        )
    claim_folder(folder := Path(output), [])
    bags, labels = (
        list(bags_of(learnt + held, loaded, terms, workers, progress)),
        [item.label for item in learnt + held],
    )
    _check_known(bags, hierarchy)
    by_label = sorted(range(len(learnt)), key=labels.__getitem__)
    tested = list(range(len(learnt), len(bags))) or by_label[4::5]
    curve = learning_curve(bags, labels, tested, hierarchy)
    if curve:
        log.info(
            "Accuracy on %s held-out texts: %.3f, and %.3f from word forms alone",
            f"{len(tested):,}",
            curve[-1]["concepts"],
            curve[-1]["forms"],
        )
        (folder / CURVE).write_text(curve_page(curve, len(tested)), "utf-8")
    Classifier.fit(bags[: len(learnt)], labels[: len(learnt)], hierarchy).save(folder)
    copy_parser(loaded, folder / MODEL)
    with atomic_file(folder / MANIFEST) as draft:
        draft.write_text(
            json.dumps(
                {"format": MODEL_FORMAT, "parser": loaded.parser_digest, "terms": terms, "curve": curve}, indent=1
            )
        )
    shutil.rmtree(folder / WORK_FOLDER)
    return folder
