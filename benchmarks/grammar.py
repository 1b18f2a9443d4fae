"""What is said of a sentence's grammar, against people's clause units and against model-labelled pairs."""

import json
import subprocess
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate
from pathlib import Path
from tempfile import TemporaryDirectory

import regex
from data import Data, arguments, row

sys.path.append(str(Path(__file__).parents[1]))

import hypotaxis
from hypotaxis.core.constructions.construction import CLAUSES, PATTERNS
from hypotaxis.core.records import OutcomeRecord
from hypotaxis.evaluation.attachment import attachment_scores
from hypotaxis.io.formats.conllu import format_conllu
from hypotaxis.parsing.standard.gsd import follows_gsd, standardize
from scripts.models.labels import LABELS, read_labels, text_finder

MIN_OVERLAP = 0.75  # the Dice coefficient of two spans' characters, from which they are the same construction
_LETTER = regex.compile(r"[\p{L}\p{N}]")
_SPACE_IN_CHINESE = regex.compile(r"(?<![A-Za-z0-9]) | (?![A-Za-z0-9])")
_RELATIVE_KINDS = dict.fromkeys(["prenominal_clause", "participial_clause"], "relative_clause")

Labelled = tuple[str, int, int, str]  # a construction's label, start and end, and what it became


def percent(count: float, total: float) -> float:
    return 100 * count / max(total, 1)


def conversion(data: Data, _model: str, _split: str) -> None:
    gsd = {sentence.text: sentence for sentence in data.trees("zh_gsdsimp-dev")}
    gold = data.trees("zh_genres-gsd")
    trees = [gsd[sentence.text] for sentence in gold]
    keys = "Words", "UPOS", "UAS", "LAS"
    row("GSDSimp's trees", *keys)
    for name, predicted in ("As they are", trees), ("Converted", map(standardize, trees)):
        scores = attachment_scores(zip(gold, predicted, strict=True))["scores"]
        row(name, *(scores[key] for key in keys))
    row("Treebank", "Taken for GSDSimp's, %")
    for name in "zh_gsdsimp-test", "zh_genres-test", "zh_hk-dev":
        sentences = data.trees(name)
        row(name, percent(sum(map(follows_gsd, sentences)), len(sentences)))


def letter_count(text: str) -> int:
    return len(_LETTER.findall(text))


def clause_ends(data: Data, model: str, split: str) -> None:
    """Places are counted in letters. GCDT's test documents are not at hand, so its development set is the test."""
    documents = [json.loads(line) for line in data.lines("clauses/gcdt.jsonl")]
    counts = Counter[str]()
    for document in documents:
        if document["split"] != ("dev" if split == "test" else "train"):
            continue
        unit_ends = list(accumulate(map(letter_count, document["units"])))
        last_words = ([word for word in unit.split() if _LETTER.search(word)][-1:] for unit in document["units"])
        sentences = [_SPACE_IN_CHINESE.sub("", sentence) for sentence in document["sentences"]]
        offsets = list(accumulate(map(letter_count, sentences), initial=0))
        # People end a unit after a clause on a noun, with its 的. One that ends a sentence is a particle.
        gold_ends = {end for end, words in zip(unit_ends, last_words, strict=True) if words == ["的"]} - set(offsets)
        ends = defaultdict(set)
        for segment, offset in zip(
            hypotaxis.analyze(sentences, lines=True, model=model).segments, offsets, strict=False
        ):
            text = segment["source"]["text"]
            for span in (span for sentence in segment["source"]["sentences"] for span in sentence["spans"]):
                ends[span["label"]].add(offset + letter_count(text[: span["end"]]))
        adnominal_ends = ends["relative_clause"] | ends["content_clause"]
        counts.update(
            adverbial=len(ends["adverbial_clause"]),
            adverbial_right=len(ends["adverbial_clause"] & set(unit_ends)),
            adnominal=len(adnominal_ends),
            adnominal_gold=len(gold_ends),
            adnominal_right=len(adnominal_ends & gold_ends),
            relative=len(ends["relative_clause"]),
            relative_right=len(ends["relative_clause"] & gold_ends),
        )
    row("Adverbial clauses", "Ending with a unit, %", "Ends after 的", "F1 with content clauses", "F1 without")
    row(
        counts["adverbial"],
        percent(counts["adverbial_right"], counts["adverbial"]),
        counts["adnominal_gold"],
        percent(2 * counts["adnominal_right"], counts["adnominal"] + counts["adnominal_gold"]),
        percent(2 * counts["relative_right"], counts["relative"] + counts["adnominal_gold"]),
    )


def matching(label: str, start: int, end: int, gold: Sequence[Labelled]) -> Labelled | None:
    """Returns the labelled construction that a span is. A pattern is labelled by one word, so any overlap will do."""

    def overlap(other: Labelled) -> float:
        return 2 * (min(end, other[2]) - max(start, other[1])) / (end - start + other[2] - other[1])

    best = max((other for other in gold if other[0] == label), key=overlap, default=None)
    is_close = best and (overlap(best) > 0 if label in PATTERNS else overlap(best) >= MIN_OVERLAP)
    return best if is_close else None


def judge_outcomes(outcomes: Sequence[OutcomeRecord], gold: Sequence[Labelled]) -> Iterator[tuple[str, bool, bool]]:
    """Yields each outcome's label, whether its construction is there, and whether all of it is right."""
    for outcome in outcomes:
        label = _RELATIVE_KINDS.get(outcome["from"], outcome["from"])
        if label not in ("active", "sentence"):  # which are not labelled, and are nearly always right
            match = matching(label, *outcome["source"], gold)
            yield label, bool(match), bool(match) and match[3] == outcome["to"]


def analysed_pairs(data: Data, model: str, split: str, language: str) -> Iterator[tuple[dict, dict]]:
    text_at = text_finder(data.lines)
    pairs = [pair for pair in read_labels(LABELS / "constructions.jsonl") if pair["split"] == split]
    pairs = [pair for pair in pairs if pair["language"] == language]
    texts = ([text_at(pair[side]) for pair in pairs] for side in ("source", "translation"))
    return zip(pairs, hypotaxis.analyze(*texts, model=model).segments, strict=True)


def constructions(data: Data, model: str, split: str) -> None:
    tallies = defaultdict(Counter[str])
    for language in "zh", "en":
        for pair, segment in analysed_pairs(data, model, split, language):
            gold = pair["constructions"]

            def count(label: str, groups=(language, pair["genre"]), **counts: int) -> None:
                for group in "all", *groups, *(["clauses"] if label in CLAUSES else []), f"`{label}`":
                    tallies[group].update(counts)

            for span in (span for sentence in segment["source"]["sentences"] for span in sentence["spans"]):
                if span["label"] not in ("cut_off", "moved", "recast"):
                    is_right = matching(span["label"], span["start"], span["end"], gold) is not None
                    count(span["label"], spans=1, right_spans=is_right)
            for label, *_ in gold:
                count(label, gold=1)
            for label, is_there, is_right in judge_outcomes(segment["translations"][0]["became"], gold):
                count(label, outcomes=1, matched=is_there, right_outcomes=is_right)
    row("", "Spans", "Right, %", "Recall, %", "`became` right, %", "Of right spans, %")
    for group, tally in sorted(tallies.items(), key=lambda item: (item[0].startswith("`"), item[0])):
        row(
            group,
            tally["spans"],
            percent(tally["right_spans"], tally["spans"]),
            percent(tally["right_spans"], tally["gold"]),
            percent(tally["right_outcomes"], tally["outcomes"]),
            percent(tally["right_outcomes"], tally["matched"]),
        )


def literalness(data: Data, model: str, split: str) -> None:
    pairs = [line.split("\t") for line in (LABELS / "word_for_word.tsv").read_text("utf-8").splitlines()]
    change = hypotaxis.analyze(*map(list, zip(*pairs, strict=True)), model=model).summary["translations"][0]["change"]
    row("Word for word", len(pairs), f"change ratio {change['change_ratio']:.3f}")

    text_at = text_finder(data.lines)
    row("Source", "Pairs", "The literal one costs less, %")
    for language in "zh", "en":
        triples = [triple for triple in read_labels(LABELS / "literalness.jsonl") if triple["split"] == split]
        triples = [triple for triple in triples if triple["language"] == language]
        texts = ([text_at(triple[side]) for triple in triples] for side in ("source", "literal", "free"))
        segments = hypotaxis.analyze(*texts, model=model).segments
        costs = [[side["change"]["reconstruction_cost"] for side in segment["translations"]] for segment in segments]
        row(language, len(costs), percent(sum(literal < free for literal, free in costs), len(costs)))


def validity(data: Data, model: str, split: str) -> None:
    """The official validator, at level 3."""
    texts = [sentence.text for sentence in data.trees(f"zh_genres-{split}")] + data.columns("test/wmt22-zhen")[0]
    sentences = [sentence for sentence in hypotaxis.parse(texts, model=model) if sentence.language == "zh"]
    with TemporaryDirectory() as scratch:
        path = Path(scratch, "parsed.conllu")
        trees = (format_conllu(sentence, {"sent_id": f"s{index}"}) for index, sentence in enumerate(sentences))
        path.write_text("".join(trees), "utf-8")
        command = [Path(sys.executable).with_name("udvalidate"), "--lang", "zh", "--level", "3", "--max-err", "0", path]
        report = subprocess.run(command, capture_output=True, text=True)
    invalid = set(regex.findall(r"Sent (s\d+).*\[L\d (?!WARNING)", report.stdout + report.stderr))
    assert bool(invalid) == bool(report.returncode), report.stderr
    row("Sentences", len(sentences), "Valid, %", 100 - percent(len(invalid), len(sentences)))


def dropped_sentences(data: Data, model: str, _split: str) -> None:
    """Each source gets the next sentence of its article too, which the translation lacks."""
    row("Source", "Words without a partner", "With a link, %")
    for name, order in ("wmt21-zhen", 1), ("wmt21-enzh", -1):
        sources, translations = (column[:600] for column in data.columns(f"test/{name}")[::order])
        kept_lengths = [len(pair.source) for pair in hypotaxis.align(sources[::2], translations[::2], model=model)]
        longer = [f"{kept} {dropped}" for kept, dropped in zip(sources[::2], sources[1::2], strict=True)]
        words = linked = 0
        for kept, pair in zip(kept_lengths, hypotaxis.align(longer, translations[::2], model=model), strict=True):
            words += len(pair.source) - kept
            linked += len({word for word, _ in pair.links if word >= kept})
        row(name, words, percent(linked, words))


if __name__ == "__main__":
    parts = conversion, clause_ends, constructions, literalness, validity, dropped_sentences
    parts_by_name = {part.__name__: part for part in parts}
    parser = arguments(__doc__, *parts_by_name)
    parser.add_argument("--model", default="fast")
    parser.add_argument("--split", choices=["dev", "test"], default="test", help="tune on dev alone")
    options = parser.parse_args()
    for name in options.only:
        parts_by_name[name](options.data, options.model, options.split)
