"""The training functions. Each reads and checks all that a run needs, and then starts or resumes it."""

import hashlib
import json
import logging
import shutil
from collections.abc import Sequence
from pathlib import Path

from hypotaxis.errors import InputError, needing
from hypotaxis.formats.atomic import Output
from hypotaxis.formats.cedict import read_cedict
from hypotaxis.formats.conllu import format_conllu
from hypotaxis.formats.lines import Text, open_lines
from hypotaxis.formats.parallel import Parallel
from hypotaxis.formats.treebank import read_gold_links, read_treebank
from hypotaxis.loading import MANIFEST, ModelName, load
from hypotaxis.parsing.ends import sentence_spans
from hypotaxis.recognition.corpus import read_corpus
from hypotaxis.text.segment import cell_text

log = logging.getLogger(__name__)
WORK = "work"
PARTS = "vectors", "features", "attention", "guidance", "window", "auxiliary", "constraints"
HELD_OUT = 10  # without development trees, one sentence in so many is held out, if that makes at least five


def _sentences(text: Text, encoding: str | None) -> list[str]:
    lines = (cell_text(row.cells[0]) for row in Parallel(text, encoding=encoding, pairs=False))
    return [line[start:end] for line in lines for start, end in sentence_spans(line)]


def _pairs(table: Text, encoding: str | None) -> list[tuple[str, str]]:
    """Chinese first."""
    texts = Parallel(table, encoding=encoding)
    if texts.languages not in (["en", "zh"], ["zh", "en"]):
        raise InputError(f"{texts.name} is no table of pairs. Give a Chinese column and an English one.")
    chinese = texts.languages.index("zh")
    rows = ((cell_text(row.cells[chinese]), cell_text(row.cells[1 - chinese])) for row in texts)
    return [row for row in rows if all(sentence_spans(side, False) for side in row)]


def _claim(folder: Path, settings: Sequence[object]) -> None:
    """The folder is new or empty, or holds an unfinished run with the same data and settings."""
    stamp, run = folder / WORK / "run.txt", hashlib.sha256(json.dumps(settings, default=sorted).encode()).hexdigest()
    if stamp.exists():
        if stamp.read_text() != run:
            raise InputError(
                f"{folder} holds a run with other data or settings. Repeat its command, or name a new folder."
            )
    elif folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        found = "a finished model" if (folder / MANIFEST).exists() else "something else"
        raise InputError(f"{folder} holds {found}, which is not overwritten. Name a new folder.")
    else:
        try:
            stamp.parent.mkdir(parents=True)
            stamp.write_text(run)
        except OSError as error:
            raise InputError(
                f"Cannot write {folder}: {error.strerror}. Choose a folder that you can write to."
            ) from None


def train_parser(
    *treebanks: Text,
    output: Output,
    dev: Sequence[Text] = (),
    text: Sequence[Text] = (),
    pairs: Sequence[Text] = (),
    dictionary: Text | None = None,
    links: Text | None = None,
    minutes: float = 60,
    model: ModelName = "fast",
    teachers: ModelName = "accurate",
    encoder: str | None = None,
    encoding: str | None = None,
) -> Path:
    """Fine-tunes `model` on the treebanks or, given raw `text`, trains teachers and distils them into it.

    Returns the folder `output`, which `model=` takes. A call that was stopped goes on when it is made again.
    """
    if not treebanks or not 0 < minutes < float("inf"):
        raise InputError("Training needs a treebank, and a number of --minutes above 0.")
    if bool(pairs) != (dictionary is not None):
        raise InputError("A new lexicon is counted from --pairs and a --dictionary. Give both, or neither.")
    if not text and (encoder or teachers != "accurate"):
        raise InputError(
            "Teachers label raw text, and there is none. Give --text, or leave out --teachers and --encoder."
        )
    start, tutors = load(model), load(teachers)
    if text and (start.manifest["aligning"] or not tutors.manifest["aligning"]):
        raise InputError("With --text, --model is the student, like fast, and --teachers are like accurate.")
    gold = [sentence for treebank in treebanks for sentence in read_treebank(treebank, encoding)]
    held = [sentence for treebank in dev for sentence in read_treebank(treebank, encoding)]
    if not held and len(gold) >= 5 * HELD_OUT:
        held, gold = gold[::HELD_OUT], [sentence for at, sentence in enumerate(gold) if at % HELD_OUT]
        log.info("Holding out %d sentences to report on. With --dev, all are learnt from.", len(held))
    entries = [] if dictionary is None else list(read_cedict(open_lines(dictionary, "dictionary", encoding)))
    if pairs and not any(entry.glosses for entry in entries):
        raise InputError("The dictionary has no entry. Give it in the format of CC-CEDICT.")
    raw, paired = [_sentences(own, encoding) for own in text], [row for own in pairs for row in _pairs(own, encoding)]
    linked = [] if links is None else [own for own in read_gold_links(links, encoding) if all(own[:2])]
    with needing("train"):
        from hypotaxis.training.recipe import Run

    trees = [[format_conllu(sentence, {}) for sentence in part] for part in (gold, held)]
    settings = [start.digest, tutors.digest if text else "", encoder, minutes, trees, raw, paired, entries, linked]
    folder = Path(output)
    _claim(folder, settings)
    run = Run(start, folder, folder / WORK, gold, held, paired, entries, linked)
    if text:
        run.distil(tutors, encoder, raw, minutes)
    else:
        run.fine_tune(minutes)
    shutil.rmtree(folder / WORK)
    return folder


def train_recognizer(
    *corpora: Text,
    output: Output,
    preset: str = "fast",
    without: Sequence[str] = (),
    minutes: float = 60,
    model: ModelName = "fast",
    encoding: str | None = None,
) -> Path:
    """Trains a recogniser on what `label` wrote, and returns the folder `output`: a copy of `model` that has it.

    `without` switches parts off. A call that was stopped goes on when it is made again.
    """
    parts = frozenset(
        part.strip() for own in ([without] if isinstance(without, str) else without) for part in own.split(",")
    )
    if preset not in ("fast", "paper") or not 0 < minutes < float("inf"):
        raise InputError("Give a --preset of fast or paper, and a number of --minutes above 0.")
    if parts - set(PARTS):
        raise InputError(f"There is no part {min(parts - set(PARTS))!r}. Use {', '.join(PARTS)}.")
    start, rows = load(model), read_corpus(corpora, encoding)
    held = {row["text"] for row in rows if row["split"] != "train"}
    learnt = [row for row in rows if row["split"] == "train" and row["text"] not in held]
    dev = [row for row in rows if row["split"] == "dev"]
    if not learnt or not dev:
        raise InputError(
            "Training needs train and dev sentences. Label five documents or more, or some with --split dev."
        )
    with needing("train"):
        from hypotaxis.training import recognize

    folder = Path(output)
    _claim(folder, [start.digest, preset, parts, minutes, learnt, dev])
    network, settings = recognize.train(start, learnt, dev, preset, parts, minutes, folder / WORK)
    recognize.install(network, settings, start, folder)
    shutil.rmtree(folder / WORK)
    return folder
