"""Trees as flat columns, from which training batches are cut."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

import numpy as np
import torch

from hypotaxis.core.arrays import Array, chunks, lengths, row_offsets
from hypotaxis.core.batching import Ragged
from hypotaxis.core.sentence import Sentence
from hypotaxis.parsing.atoms import find_atoms, spans_of, word_edges, word_keys
from hypotaxis.parsing.dictionary import GAP, network_rows, padded_positions
from hypotaxis.parsing.encoder import tokenize
from hypotaxis.parsing.engine import VECTOR_WIDTH
from hypotaxis.parsing.labels import Labels, inflection_key, lemma_rule
from hypotaxis.parsing.networks.device import DEVICE, Batch
from hypotaxis.parsing.networks.network import ParsingNetwork

IGNORED_LABEL = -100  # a label that the loss skips
_WORD_COLUMNS = "first", "last", "keys", "heads", "tags", "lemmas", "relations"


def labels_of(sentence: Sentence) -> tuple[Iterable[str], ...]:
    """The words' tags, lemma rules and relations."""
    tags = map(" ".join, zip(sentence.upos, sentence.xpos, sentence.features, strict=True))
    return tags, map(lemma_rule, sentence.words, sentence.lemmas), sentence.relations


def _inflected(sentences: Sequence[Sentence]) -> dict[str, str]:
    """The lemmas of inflected words, where the treebank nearly always agrees. Rules miss the irregular ones."""
    seen: dict[str, Counter[str]] = defaultdict(Counter)
    for sentence in sentences:
        for word, upos, xpos, lemma in zip(sentence.words, sentence.upos, sentence.xpos, sentence.lemmas, strict=True):
            if word.isascii() and upos in ("NOUN", "VERB", "ADJ", "ADV", "AUX"):
                seen[inflection_key(word, upos, xpos)][lemma] += 1
    usual = {key: lemma for key, own in seen.items() for lemma, n in own.items() if n >= 0.8 * own.total()}
    return {key: lemma for key, lemma in usual.items() if lemma.islower() and not key.startswith(f"{lemma} ")}


def inventory(sentences: Sequence[Sentence], least: int) -> Labels:
    """Every relation, and the tags and lemma rules that occur at least so often."""
    counts: list[Counter[str]] = [Counter(), Counter(), Counter()]
    for sentence in sentences:
        for count, labels in zip(counts, labels_of(sentence), strict=True):
            count.update(labels)
    tags, lemmas = ([label for label, n in count.most_common() if n >= least] for count in counts[:2])
    return Labels(tags, lemmas, list(counts[2]), _inflected(sentences))


def _encode(sentences: list[Sentence], model: ParsingNetwork) -> dict[str, tuple[Array, Array]]:
    atoms, counts = find_atoms([sentence.text for sentence in sentences], spans_of(sentences)), lengths(sentences)
    first, last = word_edges(atoms.begins > 0)
    origin = np.repeat(row_offsets(atoms.counts)[:-1], counts)
    heads = np.concatenate([np.where(s.heads < 0, np.arange(len(s)), s.heads) for s in sentences])
    words = [first - origin, last - origin, word_keys(atoms.features[:, 0], first, last), heads]
    known = model.labels.tags, model.labels.lemmas, model.labels.relations
    for names, given in zip(known, zip(*map(labels_of, sentences), strict=True), strict=True):
        codes = {name: code for code, name in enumerate(names)}
        words.append(np.array([codes.get(label, IGNORED_LABEL) for row in given for label in row]))
    rows = network_rows(atoms, model.dictionary)
    columns = {"atoms": (rows, atoms.counts + GAP), "words": (np.column_stack(words), counts)}
    if not model.encoder:
        vectors = [np.zeros((len(s), VECTOR_WIDTH)) if s.vectors is None else s.vectors * 127 for s in sentences]
        columns["vectors"] = np.concatenate(vectors).round().astype(np.int8), counts
    else:
        pieces, covers = tokenize(model.encoder.tokenizer, atoms)
        spread = np.zeros((len(rows), 2), np.int64)
        spread[padded_positions(atoms.counts)] = covers
        columns |= {"pieces": (np.concatenate(pieces), lengths(pieces)), "covers": (spread, atoms.counts + GAP)}
    return columns


class Corpus:
    def __init__(self, sentences: Iterable[Sentence], model: ParsingNetwork) -> None:
        parts, chinese = [], []
        for chunk in chunks(sentences, len, 100_000):
            parts.append(_encode(chunk, model))
            chinese += [sentence.language == "zh" for sentence in chunk]
        self.chinese = np.array(chinese)
        self.columns = {
            key: Ragged.of(*map(np.concatenate, zip(*(part[key] for part in parts), strict=True))) for key in parts[0]
        }
        self.sizes = self.columns["pieces" if model.encoder else "words"].counts

    def take(self, chosen: Array) -> Batch:
        """Atoms end to end; words and pieces padded, a sentence a row, each with a mask."""
        atoms = self.columns["atoms"]
        words, mask = self.columns["words"].padded(chosen)
        words[..., :2] += row_offsets(atoms.counts[chosen])[:-1, None, None]
        batch = dict(zip(_WORD_COLUMNS, np.moveaxis(words, -1, 0), strict=True))
        batch |= {"atoms": atoms.packed(chosen).astype(np.int64), "mask": mask}
        if "vectors" in self.columns:
            batch["vectors"] = self.columns["vectors"].padded(chosen)[0]
        else:
            batch["pieces"], batch["piece_mask"] = self.columns["pieces"].padded(chosen)
            rows = np.repeat(np.arange(len(chosen)) * batch["pieces"].shape[1], atoms.counts[chosen])
            batch["covers"] = self.columns["covers"].packed(chosen) + rows[:, None]
        return {key: torch.from_numpy(np.ascontiguousarray(value)).to(DEVICE) for key, value in batch.items()}
