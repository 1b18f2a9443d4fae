"""`train_classifier`: learns to label texts."""

from pathlib import Path
from typing import Unpack

from hypotaxis.core.atomic import Output
from hypotaxis.core.errors import requiring_extra
from hypotaxis.core.options import LocalOptions
from hypotaxis.io.glossaries import GlossaryInput, read_glossary
from hypotaxis.io.labelled_texts import Labelled
from hypotaxis.pipeline.runtime import start_run
from hypotaxis.pipeline.stream import Progress
from hypotaxis.tasks.classification.hierarchy import Concepts, load_hierarchy
from hypotaxis.tasks.texts import read_splits


def train_classifier(
    texts: Labelled,
    *,
    output: Output,
    test: Labelled | None = None,
    concepts: Concepts = None,
    glossary: GlossaryInput | None = None,
    progress: Progress | None = None,
    **options: Unpack[LocalOptions],
) -> Path:
    """Learns to label texts, from their concepts, their word forms and their vectors.

    Args:
        texts: The `Path` of a table with `text` and `label` or of a folder with a subfolder for each label; a mapping
            from labels to texts; or (text, label) pairs.
        output: A new or empty folder. It gets all that `classify` needs, and `learning-curve.html`, which sets the
            classifier beside one that sees word forms alone.
        test: The texts on which the curve is measured. By default they are a table's rows whose `split` is test, or
            else every fifth text.
        concepts: WordNet's folder, thesauri in the format of Cilin, or both. An installed WordNet is used unless one
            is given. It warns if they know few of the words.
        glossary: Terms that the parser keeps whole, here and in `classify`.
        progress: Called with the number of texts parsed and their total.
        **options: See `Options`.

    Returns:
        The folder `output`, which `classify` takes as its `classifier`.

    Raises:
        InputError: If there are fewer than two labels, or no label has two texts.
    """
    with requiring_extra("fit"):
        from hypotaxis.training.classifier.run import build_classifier

    model, workers, encoding = start_run(train_classifier, options)
    training_texts, test_texts = read_splits(texts, test, encoding)
    term_list = read_glossary(glossary, encoding)
    folder = Path(output)
    build_classifier(
        training_texts,
        test_texts,
        folder,
        hierarchy=load_hierarchy(concepts, encoding),
        terms=term_list.terms if term_list else [],
        model=model.without_links,
        workers=workers,
        progress=progress,
    )
    return folder
