"""Cut points, rewriting, claims, the two-stage parse, the reranker, `translate --split`, and the time of `split`."""

import json
import time
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress, islice, pairwise
from pathlib import Path

import numpy as np
import regex
from cutting import chinese, english
from data import Data, arguments, row
from split_verdicts import claim_units, rewrites
from translators import pairs_of, print_significance

import hypotaxis
from hypotaxis.core.arrays import row_offsets
from hypotaxis.core.language import Language
from hypotaxis.core.words import Words
from hypotaxis.evaluation.gold_splits import GoldSplit, detokenize
from hypotaxis.parsing.atoms import spans_of
from hypotaxis.pipeline.loading import load_model
from hypotaxis.recognition.units.cut_model import end_log_odds
from hypotaxis.recognition.units.cuts import Cuts
from hypotaxis.recognition.units.split import END_THRESHOLDS
from hypotaxis.tasks.translation.reranking import WEIGHTS, evidence

MAX_CHINESE_SENTENCES = 3_000  # of each corpus
TEST_PAIRS = {"pdc-news": 4_600, "mac-literary": 4_200}  # the first ones; the rest are for development
SARI_ORDERS = 4
LONG_SENTENCE_WORDS = 40
LENGTH_BANDS = (1, 28), (29, 50), (51, 200), (201, 999)
PIECE_SIZES = 1_000, 24, 60, 200  # words; with the first, every sentence is parsed in one pass
MIN_JOINED_WORDS = 251
LENGTH_MISMATCH_COLUMN = 2  # of the reranker's features
RESAMPLES = 1_000
SHORT_SEGMENT_STEP = 12
WARM_UP_LINES = 300
TIMED_ROUNDS = 2


def _f1(predicted: Sequence[list[int]], gold: Sequence[GoldSplit]) -> float:
    """A gold cut is matched by a predicted one that is at most a word away."""
    matched = 0
    for predicted_cuts, split in zip(predicted, gold, strict=True):
        matched += sum(any(abs(cut - gold_cut) <= 1 for cut in predicted_cuts) for gold_cut in split.cuts)
    return 200 * matched / (sum(map(len, predicted)) + sum(len(split.cuts) for split in gold))


def _score_cuts(name: str, gold: Sequence[GoldSplit]) -> None:
    batch = Cuts(Words.of([split.side for split in gold]))
    all_log_odds = end_log_odds(batch)
    likely = []
    ranked = []  # the best cut, unless the reference has several
    commas = []
    for split, (first, stop) in zip(gold, pairwise(row_offsets(batch.words.counts)), strict=True):
        log_odds = all_log_odds[first:stop]
        likely_cuts = np.flatnonzero(log_odds > END_THRESHOLDS[split.side.language]).tolist()
        likely.append(likely_cuts)
        ranked.append(likely_cuts if len(split.cuts) > 1 and likely_cuts else [int(log_odds.argmax())])
        commas.append([word for word, gap in enumerate(batch.gaps[first:stop]) if "," in gap or "，" in gap])
    is_split = [bool(split.cuts) for split in gold]
    split_gold = list(compress(gold, is_split))
    split_scores = [_f1(list(compress(predicted, is_split)), split_gold) for predicted in (ranked, commas)]
    row(name, len(split_gold), *split_scores, len(gold), _f1(likely, gold), _f1(commas, gold))


def cuts(data: Data) -> None:
    """Scores the sentences that people split, and then those together with the ones that they did not."""
    row("Set", "Split sentences", "F1", "Every comma", "All sentences", "F1", "Every comma")
    for name in "wikisplit-test", "bisect-test":
        _score_cuts(name, list(english(data, name)))
    for name, count in TEST_PAIRS.items():
        pairs = pairs_of(data, f"pairs-restricted/{name}")[:count]
        _score_cuts(name, list(islice(chinese(pairs), MAX_CHINESE_SENTENCES)))
    _score_cuts("wmt17", list(chinese(pairs_of(data, "test/wmt17"))))


def development_cuts(data: Data) -> None:
    """Scores the parts on which the features, the training data and the threshold were chosen."""
    for name, count in TEST_PAIRS.items():
        _score_cuts(name, list(chinese(pairs_of(data, f"pairs-restricted/{name}")[count:])))


def _ngrams(texts: Iterable[str], order: int) -> Counter:
    counts = Counter()
    for text in texts:
        tokens = regex.findall(r"\w+|[^\w\s]", text.lower())
        counts.update(zip(*(tokens[start:] for start in range(order)), strict=False))
    return counts


def _sari(sources: Sequence[str], outputs: Sequence[str], references: Sequence[Sequence[str]]) -> float:
    """Computes SARI over the corpus, with F1 for deletions too, as EASSE does."""
    totals = np.zeros((SARI_ORDERS, 3, 3))  # [order, added/kept/deleted, correct/predicted/gold]
    for source, output, rewritings in zip(sources, outputs, references, strict=True):
        for order in range(1, SARI_ORDERS + 1):
            in_source = _ngrams([source] * len(rewritings), order)
            in_output = _ngrams([output] * len(rewritings), order)
            in_references = _ngrams(rewritings, order)
            added = Counter(in_output.keys() - in_source.keys()), Counter(in_references.keys() - in_source.keys())
            kept = in_source & in_output, in_source & in_references
            deleted = in_source - in_output, in_source - in_references
            for operation, (predicted, gold) in enumerate([added, kept, deleted]):
                totals[order - 1, operation] += (predicted & gold).total(), predicted.total(), gold.total()
    correct, predicted, gold = np.moveaxis(totals, -1, 0)
    return float(100 * np.mean(2 * correct / (predicted + gold).clip(min=1)))


def sari(data: Data) -> None:
    """Scores the rewriting on HSplit, beside copying the input."""
    table = [list(map(detokenize, line.split("\t"))) for line in data.lines("splitting/hsplit.tsv")]
    sources = [cells[0] for cells in table]
    references = [cells[1:] for cells in table]
    outputs = [" ".join(record["sentences"]) for record in hypotaxis.split(sources, lines=True)]
    row("SARI", _sari(sources, outputs, references), _sari(sources, sources, references))


def claims(data: Data) -> None:
    row("Language", "Claims", "Known as claims", "Units", f"Of up to {LONG_SENTENCE_WORDS} words", "Median")
    for language in "en", "zh":
        passages = map(json.loads, data.lines(f"patents/patents_{language}.jsonl"))
        texts = [" ".join(passage["text"].split()) for passage in passages if passage["part"] == "claim"]
        units_by_claim = [record["units"] for record in hypotaxis.split(texts)]
        known_share = np.mean([any(unit["role"] == "preamble" for unit in units) for units in units_by_claim])
        unit_texts = [unit["text"] for units in units_by_claim for unit in units]
        sizes = np.array([len(regex.findall(r"\p{Han}|[^\s\p{Han}]+", text)) for text in unit_texts])
        short_share = 100 * np.mean(sizes <= LONG_SENTENCE_WORDS)
        row(language, len(texts), f"{known_share:.1%}", len(sizes), short_share, np.median(sizes))


@dataclass
class _Tree:
    words: list[str] = field(default_factory=list)
    heads: list[int] = field(default_factory=list)
    relations: list[str] = field(default_factory=list)


def _joined_trees(trees: Iterable[_Tree], semicolon: str) -> Iterator[_Tree]:
    """Joins sentences that end in a full stop into very long ones. Later roots hang from the first."""
    joined = _Tree()
    for tree in trees:
        if tree.words[-1] not in "。.":
            continue
        origin = len(joined.words)
        root = joined.heads.index(-1) if origin else -1
        joined.words += [*tree.words[:-1], semicolon]
        joined.heads += [head + origin if head >= 0 else root for head in tree.heads]
        joined.relations += ["parataxis" if relation == "root" and origin else relation for relation in tree.relations]
        if len(joined.words) >= MIN_JOINED_WORDS:
            yield joined
            joined = _Tree()


def _las_by_piece_size(trees: Sequence[_Tree], language: Language) -> Iterator[float]:
    parser = load_model().parser
    sides = parser.sides([" ".join(tree.words) for tree in trees], pretokenized=True)
    sentences = [side.sentences[0] for side in sides]
    for size in PIECE_SIZES:
        engine = replace(parser.engine(language), max_piece_words=size)
        parses = engine.parse([sentence.text for sentence in sentences], spans_of(sentences))
        correct = []
        for predicted, gold in zip(parses, trees, strict=True):
            arcs = zip(predicted.heads, predicted.relations, gold.heads, gold.relations, strict=True)
            for head, relation, gold_head, gold_relation in arcs:
                if gold_relation != "punct":
                    correct.append(head == gold_head and relation.split(":")[0] == gold_relation.split(":")[0])
        yield 100 * float(np.mean(correct))


def stages(data: Data) -> None:
    """Scores LAS on gold words. No treebank has sentences past 200 words, so those are several, joined."""
    for name, language in ("zh_gsdsimp-test", "zh"), ("en_gum-test", "en"), ("zh_patentchar-test", "zh"):
        trees = [_Tree(tree.words, tree.heads.tolist(), tree.relations.tolist()) for tree in data.trees(name)]
        trees += list(_joined_trees(trees, "；" if language == "zh" else ";"))
        for low, high in LENGTH_BANDS:
            if band := [tree for tree in trees if low <= len(tree.words) <= high]:
                row(name, f"{low}-{high}", len(band), *_las_by_piece_size(band, language))


def _rated_candidates(data: Data, name: str) -> Iterator[tuple[str, list[str], np.ndarray]]:
    """Yields each source with its machine translations and their MQM scores."""
    segments = defaultdict(list)
    for line in data.lines(f"mt/mqm-wmt21-{name}-zhen.tsv")[1:]:
        system, segment, source, candidate, score, *_ = line.split("\t")
        if not system.startswith("ref"):
            segments[int(segment)].append((source, candidate, float(score)))
    for segment in sorted(segments):
        sources, candidates, scores = zip(*segments[segment], strict=True)
        yield sources[0], list(candidates), np.array(scores)


def reranker(data: Data) -> None:
    """Gives the mean MQM score of the reranker's choice, of a random one, and of that by length ratio.

    The 95% intervals of its lead over the other two follow.
    """
    model = load_model()
    for name in "news", "ted":
        chosen = []
        for source, candidates, mqm in _rated_candidates(data, name):
            features = evidence(model, model.parser.sides([source], vectors=True), [candidates])
            by_reranker = (features @ WEIGHTS).argmax()
            by_length = features[:, LENGTH_MISMATCH_COLUMN].argmin()
            chosen.append([mqm[by_reranker], mqm.mean(), mqm[by_length]])
        scores = np.array(chosen)  # [segments, ways to choose]
        resamples = np.random.default_rng(0).integers(0, len(scores), (RESAMPLES, len(scores)))
        means = scores[resamples].mean(axis=1)
        intervals = np.percentile(means[:, :1] - means[:, 1:], [2.5, 97.5], axis=0).T
        row(name, len(scores), *(f"{mean:.2f}" for mean in scores.mean(axis=0)), *intervals.round(2).tolist())


def translation(data: Data, translator: Path) -> None:
    """Compares drafts with and without `split`, on every segment with a long sentence and on a sample of the rest."""
    for direction in "zhen", "enzh":
        pairs = pairs_of(data, f"test/wmt21-{direction}", f"test/wmt22-{direction}")
        if direction == "enzh":
            pairs = [pair[::-1] for pair in pairs]
        words = Words.of(load_model().parser.sides([source for source, _ in pairs]))
        is_long = words.total(words.sizes[words.sentence] >= LONG_SENTENCE_WORDS) > 0
        tests = {"long": list(compress(pairs, is_long)), "rest": list(compress(pairs, ~is_long))[::SHORT_SEGMENT_STEP]}
        for title, test in tests.items():
            row(direction, title, len(test))
            sources = [source for source, _ in test]
            with warnings.catch_warnings(action="ignore"):
                drafts = {
                    "whole": hypotaxis.translate(sources, translator=translator, split=False),
                    "--split": hypotaxis.translate(sources, translator=translator, split=True),
                }
            print_significance(test, drafts)


def speed(data: Data) -> None:
    row("Language", "split", "parse", "Ratio")
    for language, lines in zip(("Chinese", "English"), data.columns("test/wmt21-zhen"), strict=True):
        hypotaxis.split(lines[:WARM_UP_LINES])
        seconds = dict.fromkeys([hypotaxis.split, hypotaxis.parse], 0.0)
        for _ in range(TIMED_ROUNDS):
            for command in seconds:
                began = time.process_time()
                command(lines, output="/dev/null", keep=False, jobs=1)
                seconds[command] += (time.process_time() - began) / TIMED_ROUNDS
        splitting, parsing = seconds.values()
        row(language, f"{splitting:.2f}", f"{parsing:.2f}", f"{splitting / parsing:.2f}")


if __name__ == "__main__":
    parts = {
        part.__name__: part
        for part in (cuts, development_cuts, sari, rewrites, claims, claim_units, stages, reranker, translation, speed)
    }
    command_line = arguments(__doc__, *parts)
    command_line.add_argument("--translator", type=Path, default="opus-mt")
    options = command_line.parse_args()
    for name in options.only:
        if name == "translation":
            translation(options.data, options.translator)
        else:
            parts[name](options.data)
