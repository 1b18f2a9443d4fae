"""Sentence alignment against people's: accuracy, false omissions, very unequal sides, and speed beside LaBSE's."""

import json
import subprocess
import time
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from data import COMMAND, arguments, row
from gold_beads import CHINESE, ENGLISH, SIDES, Bead, GoldText, beads_of, character_offsets, damaged, strict_scores

from hypotaxis.alignment.evidence import Evidence
from hypotaxis.alignment.sentences import align_sentences
from hypotaxis.core.arrays import ragged_ranges
from hypotaxis.core.sentence import Sentence
from hypotaxis.parsing.parser import Parser
from hypotaxis.pipeline.loading import load_model

EXCERPT_START = 40  # beads into a text
EXCERPT_BEADS = 3, 20
UNEQUAL_TEXT_STEP = 3  # every third text is tried

LABSE = "sentence-transformers/LaBSE"
LABSE_SENTENCES = 240
LABSE_BATCH = 8  # of like length, so that little is padding


@dataclass(frozen=True)
class TextSet:
    name: str
    lines: list[str]
    parser: Parser
    evidence: Evidence

    @cached_property
    def texts(self) -> list[GoldText]:
        return [GoldText.parse(line, self.parser) for line in self.lines]

    @cached_property
    def sentences(self) -> list[list[str]]:
        """Those of all its texts, for each side."""
        records = list(map(json.loads, self.lines))
        return [[sentence for record in records for sentence in record[language]] for language in ("zh", "en")]

    def align(self, sides: Sequence[Sequence[Sentence]]) -> list[Bead]:
        return beads_of(align_sentences(sides[CHINESE], sides[ENGLISH], self.evidence))


def one_sided(beads: Sequence[Bead], side: int) -> list[tuple[int, ...]]:
    return [bead[side] for bead in beads if not bead[1 - side]]


def count_false_one_sided(predicted: Sequence[Bead], gold: Sequence[Bead], side: int) -> int:
    """Counts the beads that have only this side, although people found a counterpart for some of it."""
    unpaired = set(chain.from_iterable(one_sided(gold, side)))
    return sum(not unpaired.issuperset(items) for items in one_sided(predicted, side))


def report(name: str, predicted: list[list[Bead]], gold: list[Sequence[Bead]], *further_cells: str) -> None:
    counts = []
    for side in SIDES:
        false = sum(count_false_one_sided(*pair, side) for pair in zip(predicted, gold, strict=True))
        counts.append(f"{false} of {sum(len(one_sided(beads, side)) for beads in predicted)}")
    row(name, *(f"{score:.3f}" for score in strict_scores(predicted, gold)), *counts, *further_cells)


def header(*further_cells: str) -> None:
    row("Set", "Precision", "Recall", "F1", "False, Chinese alone", "False, English alone", *further_cells)


def given(text_set: TextSet) -> None:
    header()
    predicted = [text_set.align(text.sides) for text in text_set.texts]
    report(text_set.name, predicted, [text.beads for text in text_set.texts])


def dropped(text_set: TextSet) -> None:
    header()
    texts = [damaged(text, seed) for seed, text in enumerate(text_set.texts[::UNEQUAL_TEXT_STEP], 1_000)]
    predicted = [text_set.align(text.sides) for text in texts]
    report(f"{text_set.name}, passages dropped", predicted, [text.beads for text in texts])


def in_characters(beads: Sequence[Bead], sides: Sequence[Sequence[Sentence]]) -> list[Bead]:
    """Returns each bead as its visible characters, which do not depend on where sentences were cut."""
    starts = list(map(character_offsets, sides))
    sizes = list(map(np.diff, starts))

    def characters(bead: Bead, side: int) -> tuple[int, ...]:
        indices = np.array(bead[side], np.int64)
        return tuple(ragged_ranges(starts[side][indices], sizes[side][indices]).tolist())

    return [tuple(characters(bead, side) for side in SIDES) for bead in beads]


def is_made_of(bead: Bead, gold: Sequence[Bead]) -> bool:
    """Tells whether it is one gold bead or several whole ones."""
    characters = list(map(set, bead))
    touched = [other for other in gold if any(not characters[side].isdisjoint(other[side]) for side in SIDES)]
    return all(sum(len(other[side]) for other in touched) == len(bead[side]) for side in SIDES)


def running(text_set: TextSet) -> None:
    """Each side of a text is one paragraph, whose sentences we must find ourselves."""
    header("Segments of whole gold beads")
    predicted = []
    gold: list[Sequence[Bead]] = []
    for text in text_set.texts:
        sides = text.as_running_text(text_set.parser).sides
        predicted.append(in_characters(text_set.align(sides), sides))
        gold.append(in_characters(text.beads, text.sides))
    sound = [is_made_of(bead, gold_beads) for beads, gold_beads in zip(predicted, gold, strict=True) for bead in beads]
    report(f"{text_set.name}, running text", predicted, gold, f"{np.mean(sound):.3f}")


def unequal(text_set: TextSet) -> None:
    """Aligns an excerpt of one side with the whole other side, and with the part of that which comes after it."""
    row("Set", "Beads in the excerpt", "Precision of pairs", "Recall", "Pairs with unrelated text")
    for size in EXCERPT_BEADS:
        excerpt = range(EXCERPT_START, EXCERPT_START + size)
        predicted = []
        gold = []
        unrelated_pairs = 0
        for index, text in enumerate(text_set.texts[::UNEQUAL_TEXT_STEP]):
            order = -1 if index % 2 else 1  # the excerpt is Chinese and English in turn
            whole = text.excerpt(*[excerpt, range(len(text.beads))][::order])
            predicted.append(list(filter(all, text_set.align(whole.sides))))
            gold.append(list(filter(all, whole.beads)))
            unrelated = text.excerpt(*[excerpt, range(excerpt.stop, len(text.beads))][::order])
            unrelated_pairs += sum(map(all, text_set.align(unrelated.sides)))
        precision, recall, _ = strict_scores(predicted, gold)
        row(text_set.name, size, f"{precision:.2f}", f"{recall:.2f}", f"{unrelated_pairs} of {size * len(gold)}")


def labse_seconds(sentences: Sequence[str]) -> float:
    """Times all 12 layers in float32 on one core, on an even sample, and scales that to all the sentences."""
    import torch
    from transformers import AutoModel, AutoTokenizer

    torch.set_num_threads(1)
    tokenizer = AutoTokenizer.from_pretrained(LABSE)
    network = AutoModel.from_pretrained(LABSE).float().eval()
    sample = [sentences[index] for index in np.linspace(0, len(sentences) - 1, LABSE_SENTENCES).astype(int)]
    sample.sort(key=lambda sentence: len(tokenizer.tokenize(sentence)))
    batches = [
        tokenizer(sample[start : start + LABSE_BATCH], padding=True, truncation=True, return_tensors="pt")
        for start in range(0, len(sample), LABSE_BATCH)
    ]
    with torch.inference_mode():
        network(**batches[0])  # reads the weights in
        began = time.process_time()
        for batch in batches:
            network(**batch)
    padded_pieces = sum(batch["input_ids"].numel() for batch in batches)
    all_pieces = sum(map(len, tokenizer(list(sentences), truncation=True)["input_ids"]))
    return (time.process_time() - began) * all_pieces / padded_pieces


def speed(text_set: TextSet) -> None:
    row("Set", "Parsing, CPU s", "Aligning", "LaBSE", "Ratio")
    GoldText.parse(text_set.lines[0], text_set.parser)  # loads the model
    began = time.process_time()
    texts = [GoldText.parse(line, text_set.parser) for line in text_set.lines]
    parsed = time.process_time()
    for text in texts:
        text_set.align(text.sides)
    aligned = time.process_time()
    embedding = labse_seconds(list(chain.from_iterable(text_set.sentences)))
    row(text_set.name, parsed - began, aligned - parsed, embedding, embedding / (aligned - began))


def book(text_set: TextSet) -> None:
    """Times the whole command on the set's texts end to end, with the peak memory of its largest process."""
    command = ["time", "-f", "%M", *COMMAND, "analyze", "zh.txt", "en.txt", "--documents", "-o", "report.html"]
    with TemporaryDirectory() as scratch:
        for sentences, name in zip(text_set.sentences, ["zh.txt", "en.txt"], strict=True):
            Path(scratch, name).write_text("\n".join(sentences), "utf-8")
        began = time.perf_counter()
        peak_kib = subprocess.run(command, cwd=scratch, check=True, capture_output=True).stderr.split()[-1]
    row(text_set.name, f"{time.perf_counter() - began:.1f} s", f"{int(peak_kib) * 1024 / 1e6:.0f} MB")


PARTS = {part.__name__: part for part in (given, running, dropped, unequal, speed, book)}


def main(options: Namespace) -> None:
    model = load_model(options.model)
    parser = replace(model.parser, engine=load_model("fast").parser.engine) if options.fast_words else model.parser
    for name in options.sets:
        lines = options.data.lines(f"beads/{name}.jsonl")[:: options.step]
        text_set = TextSet(name, lines, parser, model.aligner.evidence)
        for part in options.only:
            PARTS[part](text_set)


if __name__ == "__main__":
    command_line = arguments(__doc__, *PARTS)
    command_line.add_argument("--sets", nargs="+", default=["mac-test"], help="also mac-dev and academic")
    command_line.add_argument("--step", type=int, default=1, help="take one text in so many")
    command_line.add_argument("--model", default="fast")
    command_line.add_argument("--fast-words", action="store_true", help="parse with fast, and take only the vectors")
    main(command_line.parse_args())
