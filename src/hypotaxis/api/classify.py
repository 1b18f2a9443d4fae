"""`classify`: labels texts with a classifier that the user trained."""

from pathlib import Path
from typing import Unpack

from hypotaxis.core.atomic import Output, Outputs
from hypotaxis.core.options import FixedModelOptions, Options
from hypotaxis.io.glossaries import GlossaryInput, read_glossary
from hypotaxis.io.lines import Text
from hypotaxis.io.writer import writing_rows
from hypotaxis.pipeline.stream import Progress
from hypotaxis.pipeline.workers import Workers
from hypotaxis.tasks.classification.features import parse_into_bags
from hypotaxis.tasks.classification.labelling import Classification, check_language, label_texts
from hypotaxis.tasks.classification.stored import StoredClassifier
from hypotaxis.tasks.texts import paths_of, read_texts


def classify(
    *texts: Text,
    classifier: Output,
    lines: bool = False,
    glossary: GlossaryInput | None = None,
    output: Outputs = None,
    progress: Progress | None = None,
    **options: Unpack[FixedModelOptions],
) -> list[Classification]:
    """Labels each text. One in a language that the classifier did not learn from gets no label, and a warning.

    Args:
        *texts: A string or the `Path` of a file is one text. A list has a text an item, a table one a row, and a
            folder one a file.
        classifier: A folder from `train_classifier`.
        lines: Whether each line of a string or a file is a text.
        glossary: Terms that the parser keeps whole, besides those that it was given in training.
        output: One or more tables to write.
        progress: Called with the number of texts done and their total.
        **options: See `Options`.

    Returns:
        A dict for each text, with its `file`, `line` and `id`, its `label`, and its `margin` over the `runner_up`.
        A margin near 0 is unsure. For a text with no word or in such a language, the last three are None.

    Raises:
        InputError: If the folder holds no classifier, its parser has been changed, or it knows the language of no text.
    """
    settings = Options.of(classify, options)
    term_list = read_glossary(glossary, settings.encoding)
    stored = StoredClassifier.load(Path(classifier))
    documents = read_texts(texts, settings.encoding, lines)
    check_language(stored.classifier, documents)

    terms = list(stored.terms)
    input_paths = paths_of(documents)
    if term_list:
        terms += term_list.terms
        input_paths += term_list.paths
    classifications = []
    with writing_rows(output, input_paths, list(Classification.__annotations__)) as add_row:
        bags = parse_into_bags(documents, stored.model, terms, Workers.of(settings), progress)
        for classification in label_texts(stored.classifier, documents, bags):
            add_row(classification)
            classifications.append(classification)
    return classifications
