"""label: makes a model-labelled corpus for the recogniser from parallel text."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain

import numpy as np

from hypotaxis.core.arrays import Array, lengths, row_indices
from hypotaxis.core.atomic import Outputs, writing_text
from hypotaxis.core.errors import InputError
from hypotaxis.core.normalization import fingerprint
from hypotaxis.core.segment import Side
from hypotaxis.core.words import Words
from hypotaxis.io.formats.jsonl import json_line
from hypotaxis.io.glossaries import GlossaryInput, read_glossary
from hypotaxis.io.layout.table import Columns
from hypotaxis.io.lines import FileLines, Lines, Text, open_lines
from hypotaxis.io.parallel import ParallelText
from hypotaxis.io.reader import Row
from hypotaxis.metrics.indicators.groups import find_groups
from hypotaxis.pipeline.loading import Model, ModelName, load_model
from hypotaxis.pipeline.stream import Progress, SideParser, Stream
from hypotaxis.pipeline.workers import Workers
from hypotaxis.recognition.classes import CLASSES, SHIFTED_SHARE, describe, mean_by_sentence
from hypotaxis.recognition.constructions import construction_tags
from hypotaxis.recognition.corpus import CORPUS_FORMAT, SPLITS, Labelled
from hypotaxis.recognition.shifts import shift_tags
from hypotaxis.recognition.spans import DEPTHS

BLOCK = 50  # lines that stay together where documents are unknown: neighbours share names and topics
LEAST_COVERAGE = 0.5  # of each side's content words
LONGEST_SIDE = 200  # words
_DEALT = ("train",) * 4 + ("dev", "test") + ("train",) * 4  # documents are dealt out in this order


def _documents(texts: ParallelText, ids: Lines | None) -> Iterator[str]:
    if ids is None:
        return (row.document or str(at // BLOCK + 1) for at, row in enumerate(texts))
    given = [bool(line.strip()) for line in ids]
    if len(given) < texts.count or any(given[texts.count :]):
        raise InputError(f"{ids.name} has {len(given):,} lines for {texts.count:,} segments. Give an id a segment.")
    if not all(given[: texts.count]):
        raise InputError(f"{ids.name}, line {given.index(False) + 1}: no id. Give an id a segment.")
    return (line.strip() for line in ids)


def _faults(ours: Sequence[Side], theirs: Sequence[Side], words: Sequence[Words], links: Sequence[Array]) -> list[str]:
    """Why each pair cannot be learned from, or an empty string."""
    sides = find_groups(words[0], words[1], links)
    enough = [own.linked_content() >= LEAST_COVERAGE * own.words.total(own.words.content) for own in sides]
    found = []
    for at, (one, other) in enumerate(zip(ours, theirs, strict=True)):
        sizes = words[0].counts[at], words[1].counts[at]
        faults = {
            "empty": not min(sizes),
            "untranslated": one.language == other.language,
            "too long": max(sizes) > LONGEST_SIDE,
            "poorly linked": not (enough[0][at] and enough[1][at]),
        }
        found.append(next((fault for fault, true in faults.items() if true), ""))
    return found


def _counterparts(ours: Side, theirs: Side, links: Array) -> Iterator[str]:
    """For each sentence, the stretch of the translation's sentences that take a good part of its links."""
    shared = np.zeros((len(ours.sentences), len(theirs.sentences)))
    np.add.at(
        shared,
        tuple(row_indices(lengths(own.sentences))[at] for own, at in zip((ours, theirs), links.T, strict=True)),
        1,
    )
    for row in shared:
        chosen = [theirs.sentences[at] for at in np.flatnonzero(3 * row >= row.max(initial=0))]
        yield theirs.text[chosen[0].offset : chosen[-1].offset + len(chosen[-1].text)] if chosen else ""


def label_sides(
    sides: Sequence[Side], others: Sequence[Side], source: Words, translation: Words, links: Sequence[Array]
) -> list[list[Labelled]]:
    """For each side, its sentences that have words, with offsets into the sentence."""
    tags = construction_tags(source)
    tags[:, DEPTHS] = shift_tags(source, translation, links)
    shares = mean_by_sentence(source, tags[:, DEPTHS] > 0)
    described = zip(
        describe(source, tags, shares >= SHIFTED_SHARE), shares.round(3).tolist(), source.sizes, strict=True
    )
    found: list[list[Labelled]] = [[] for _ in sides]
    for side, other, linked, rows in zip(sides, others, links, found, strict=True):
        own = zip(side.sentences, _counterparts(side, other, linked), described, strict=False)
        for sentence, theirs, (row, share, size) in own:
            for span in row["spans"]:
                span |= {"start": span["start"] - sentence.offset, "end": span["end"] - sentence.offset}
            if size and any(map(str.isalnum, sentence.text)):
                texts = {"language": sentence.language, "text": sentence.text, "translation": theirs}
                rows.append(texts | {"shifted": share} | row)
    return found


def _labelled(
    model: Model, both: bool, rows: Sequence[Row], ours: Sequence[Side], theirs: Sequence[Side]
) -> list[tuple[int, str, set[bytes], list[Labelled]]]:
    """For each pair: its line, any fault, the fingerprints of its sides, and its sentences."""
    source, translation, links = Words.of(ours), Words.of(theirs), model.aligner.links(ours, theirs)
    labelled = [label_sides(ours, theirs, source, translation, links)]
    labelled += [label_sides(theirs, ours, translation, source, [own[:, ::-1] for own in links])] if both else []
    faults = _faults(ours, theirs, [source, translation], links)
    return [
        (row.line, fault, {fingerprint(one.text), fingerprint(other.text)}, list(chain(*found)))
        for row, fault, one, other, *found in zip(rows, faults, ours, theirs, *labelled, strict=True)
    ]


def label(
    source: Text,
    translation: Text | None = None,
    *,
    output: Outputs,
    document_ids: Text | None = None,
    split: str | None = None,
    both: bool = False,
    glossary: GlossaryInput | None = None,
    model: ModelName = "fast",
    encoding: str | None = None,
    columns: Columns | None = None,
    jobs: int | None = None,
    ray: bool = False,
    gpu: bool = False,
    progress: Progress | None = None,
) -> dict[str, int]:
    """Writes each source sentence with its constructions, the shifts that its translation made, and its class.

    Bad pairs and repeats are dropped, and whole documents go to train, dev or test, unless `split` names one for all.
    With `both`, the translation is labelled as a source too. Returns how many sentences were kept, and pairs dropped.
    """
    workers = Workers(jobs, ray, gpu)
    loaded, texts = load_model(model, gpu), ParallelText.of_two(source, translation, encoding, columns)
    if split not in (None, *SPLITS):
        raise InputError(f"There is no split {split!r}. Use {', '.join(SPLITS)}.")
    ids = None if document_ids is None else open_lines(document_ids, "document ids", encoding)
    documents, tally = _documents(texts, ids), Counter(dict.fromkeys([*SPLITS, *CLASSES], 0))
    stream = Stream(texts, SideParser(loaded, read_glossary(glossary, encoding)), workers, progress)
    dealt: dict[str, str] = {}
    seen: set[bytes] = set()
    head = {
        "format": CORPUS_FORMAT,
        "signature": loaded.signature(parser=loaded.parser_digest, labels="model-labelled"),
    }
    with writing_text(
        output, stream.paths + ([ids.text.file.path] if isinstance(ids, FileLines) else []), "JSON Lines"
    ) as write:
        for (line, fault, keys, rows), document in zip(
            stream.map(partial(_labelled, loaded, both)), documents, strict=False
        ):
            if fault or keys & seen:
                tally[f"dropped, {fault or 'repeated'}"] += 1
                continue
            part = split or dealt.setdefault(document, _DEALT[len(dealt) % len(_DEALT)])
            for row in rows:
                if (key := fingerprint(row["text"])) not in seen:  # a sentence may recur in other segments
                    seen.add(key)
                    if write:
                        write(json_line(head | {"split": part, "document": document, "line": line} | row))
                    tally.update([part, row["class"]])
            seen |= keys
        if not any(tally[own] for own in SPLITS):
            dropped = "; ".join(f"{key}: {number:,}" for key, number in tally.items() if number)
            raise InputError(f"No pair could be labelled ({dropped}). Check that the texts are aligned line by line.")
    return dict(tally)
