"""The estimate, its error spans and the flags, against people's ratings. No estimator learned from these sets."""

import time
from collections.abc import Sequence

import numpy as np
from data import Data, arguments, row
from difficulty import HALVED_SETS, WHOLE_SETS, document_samples, machine_translations
from scipy.stats import kendalltau

import hypotaxis
from hypotaxis.core.arrays import Array
from hypotaxis.core.records import TranslationRecord
from hypotaxis.evaluation.ratings import MAJOR_PENALTY, RatedPair, by_source
from hypotaxis.results.statistics import interval

WMT22 = WHOLE_SETS[0]
RIVAL = "COMETKiwi-src"
TAU_SAMPLES = 200
LARGE_ENCODER = "FacebookAI/xlm-roberta-large"
TIMED_PAIRS = 1_500
ENCODED_PAIRS = 20  # of them, evenly spread; the time is scaled up by their pieces
ENCODER_BATCH = 4


def analyzed(pairs: Sequence[RatedPair], model: str) -> list[TranslationRecord]:
    """Analyses a system at a time, so that no source is repeated."""
    records = {}
    for system in dict.fromkeys(pair.system for pair in pairs):
        texts = list(dict.fromkeys((pair.source, pair.translation) for pair in pairs if pair.system == system))
        if texts := [pair for pair in texts if pair not in records]:
            result = hypotaxis.analyze(*map(list, zip(*texts, strict=True)), model=model, jobs=1)
            records |= {pair: record["translations"][0] for pair, record in zip(texts, result.segments, strict=True)}
    return [records[pair.source, pair.translation] for pair in pairs]


def taus_within_sources(pairs: Sequence[RatedPair], scores: Array) -> Array:
    """Returns each source's tau, or NaN where either the ratings or the scores are all alike."""
    score_of = dict(zip(map(id, pairs), scores, strict=True))
    return np.array(
        [
            kendalltau([score_of[id(pair)] for pair in group], [-pair.penalty for pair in group])[0]
            for group in by_source(pairs)
        ]
    )


def against_rival(data: Data, pairs: Sequence[RatedPair], scores: Array) -> None:
    """Prints the differences from the rival, with intervals from resampled documents."""
    header, *rows = (line.split("\t") for line in data.lines("rivals/wmt22-zhen-metrics.tsv"))
    rival = np.array([float(cells[header.index(RIVAL)]) for cells in rows if not cells[1].startswith("ref")])
    gold = np.array([-pair.penalty for pair in pairs])
    samples = document_samples([pair.document for pair in pairs])[:TAU_SAMPLES]
    overall = [kendalltau(scores[rows], gold[rows])[0] - kendalltau(rival[rows], gold[rows])[0] for rows in samples]
    rival_within = taus_within_sources(pairs, rival)
    differences = taus_within_sources(pairs, scores) - rival_within
    within = [np.nanmean(differences[rows]) for rows in document_samples([g[0].document for g in by_source(pairs)])]
    row(RIVAL, len(pairs), f"{kendalltau(rival, gold)[0]:.3f}", f"{np.nanmean(rival_within):.3f}")
    row("ours less it", "", *("{:+.3f} to {:+.3f}".format(*interval(np.array(s))) for s in (overall, within)))


def precision_and_recall(predicted: Sequence[bool], gold: Sequence[bool]) -> tuple[float, float]:
    hits = np.logical_and(predicted, gold).sum()
    return hits / max(np.sum(predicted), 1), hits / max(np.sum(gold), 1)


def span_f1(pairs: Sequence[RatedPair], records: Sequence[TranslationRecord]) -> float:
    """Returns the F1 of the translations' characters that lie in an error, whatever its severity."""
    masks = [], []
    for pair, record in zip(pairs, records, strict=True):
        gold = [(error.start, error.end) for error in pair.errors if error.side == "translation"]
        for mask, spans in zip(masks, ([(s["start"], s["end"]) for s in record["error_spans"]], gold), strict=True):
            mask.append(np.zeros(len(pair.translation), bool))
            for start, end in spans:
                mask[-1][start:end] = True
    precision, recall = precision_and_recall(*map(np.concatenate, masks))
    return 2 * precision * recall / (precision + recall)


def measure(data: Data, name: str, model: str) -> None:
    pairs = machine_translations(data, name)
    records = analyzed(pairs, model)
    scores = np.array([record["quality"]["estimate"] or 0 for record in records])
    is_flagged = [bool(set(record["flags"]) - {"inconsistent"}) for record in records]
    cells = [
        f"{kendalltau(scores, [-pair.penalty for pair in pairs])[0]:.3f}",
        f"{np.nanmean(taus_within_sources(pairs, scores)):.3f}",
        "{:.2f}, {:.2f}".format(*precision_and_recall(is_flagged, [pair.penalty >= MAJOR_PENALTY for pair in pairs])),
    ]
    if pairs[0].errors is not None:
        is_omitted = ["omitted" in record["flags"] for record in records]
        gold = [pair.has_major("omission") for pair in pairs]
        cells += ["{:.2f}, {:.2f}".format(*precision_and_recall(is_omitted, gold)), f"{span_f1(pairs, records):.3f}"]
    row(name, len(pairs), *cells)
    if name == WMT22:
        against_rival(data, pairs, scores)


def speed(data: Data) -> None:
    """Times `analyze` and one pass of the encoder that CometKiwi stands on, in seconds of one core."""
    import torch
    from transformers import AutoModel, AutoTokenizer

    pairs = list({pair.source: pair.translation for pair in machine_translations(data, WMT22)}.items())[:TIMED_PAIRS]
    sources, translations = map(list, zip(*pairs, strict=True))
    hypotaxis.analyze(sources[-20:], translations[-20:], jobs=1)
    began = time.process_time()
    hypotaxis.analyze(sources, translations, jobs=1)
    ours = time.process_time() - began

    torch.set_num_threads(1)
    tokenizer = AutoTokenizer.from_pretrained(LARGE_ENCODER)
    encoder = AutoModel.from_pretrained(LARGE_ENCODER).eval()
    pieces = sorted(tokenizer(translations, sources)["input_ids"], key=len)
    sample = pieces[len(pieces) // ENCODED_PAIRS // 2 :: len(pieces) // ENCODED_PAIRS]
    began = time.process_time()
    with torch.inference_mode():
        for ids in sample:  # a batch of like lengths, without padding
            encoder(torch.tensor([ids] * ENCODER_BATCH))
    theirs = (time.process_time() - began) * sum(map(len, pieces)) / sum(map(len, sample)) / ENCODER_BATCH
    row("Pairs a second", f"{len(pairs) / ours:.0f}", f"XLM-R large {len(pairs) / theirs:.1f}", f"{theirs / ours:.0f}×")


if __name__ == "__main__":
    parser = arguments(__doc__, *WHOLE_SETS, *HALVED_SETS, "speed")
    parser.add_argument("--model", default="fast")
    options = parser.parse_args()
    row("Set", "Rows", "Tau", "Within a source", "Flags on major errors: P, R", "Major omissions: P, R", "Span F1")
    for name in options.only:
        if name == "speed":
            speed(options.data)
        else:
            measure(options.data, name, options.model)
