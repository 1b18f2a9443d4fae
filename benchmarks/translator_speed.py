"""Training beside JoeyNMT, translating beside Transformers, and the time to learn 60 pairs by heart."""

import json
import re
import subprocess
import sys
import time
from functools import partial
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

import sacrebleu
import torch
from data import COMMAND, Data, arguments, row
from speed import ROUNDS, seconds
from translators import pairs_of, sources_of, targets_of

import hypotaxis
from hypotaxis.tasks.translation.backend import max_output_pieces
from hypotaxis.tasks.translation.manifest import ARCHITECTURES
from hypotaxis.tasks.translation.networks.batches import EncodedPairs, Pair
from hypotaxis.tasks.translation.networks.translator import TorchTranslator
from hypotaxis.tasks.translation.vocabulary import Vocabulary
from hypotaxis.training.translator import trainer
from hypotaxis.training.translator.settings import PRESETS

PRESET = PRESETS["small"]
DROPOUT = 0.1
STEPS = 12
WARMUP_STEPS = 4  # that are not timed
SENTENCES_PER_ROUND = 96
GENERATE_BATCH = 32  # sentences


def joeynmt_config(folder: Path) -> dict:
    """Gives JoeyNMT the preset's layers, tied table, dropout, smoothing and pieces a step."""
    network = PRESET.transformer
    side = {"level": "word", "voc_file": str(folder / "pieces"), "max_length": 256}
    stack = {
        "type": "transformer",
        "num_heads": network.heads,
        "hidden_size": network.width,
        "ff_size": network.encoder_inner,
        "dropout": DROPOUT,
        "layer_norm": "post",
        "embeddings": {"embedding_dim": network.width, "scale": True},
    }
    return {
        "name": "peer",
        "joeynmt_version": "2.3.0",
        "model_dir": str(folder / "model"),
        "use_cuda": False,
        "fp16": False,
        "data": {
            "train": str(folder / "train"),
            "dev": str(folder / "dev"),
            "dataset_type": "plain",
            "src": side | {"lang": "zh"},
            "trg": side | {"lang": "en"},
        },
        "testing": {"eval_metrics": ["bleu"]},
        "training": {
            "optimizer": "adam",
            "scheduling": "warmupinversesquareroot",
            "label_smoothing": trainer.LABEL_SMOOTHING,
            "shuffle": True,
            "batch_type": "token",
            "batch_size": PRESET.pass_pieces,
            "batch_multiplier": PRESET.passes,
            "updates": STEPS,
            "logging_freq": WARMUP_STEPS,
            "validation_freq": 10_000,
            "epochs": 1,
            "normalization": "tokens",
        },
        "model": {
            "tied_embeddings": True,
            "tied_softmax": True,
            "encoder": stack | {"num_layers": network.encoder_layers},
            "decoder": stack | {"num_layers": network.decoder_layers},
        },
    }


def joeynmt_rate(pairs: list[Pair], vocabulary: Vocabulary, folder: Path) -> float:
    """Returns the target pieces a second that JoeyNMT logs, when it is given the same pieces."""
    sources, targets, _ = zip(*pairs, strict=True)
    tokenized = {"zh": vocabulary.tokenize_sources(sources, "en"), "en": vocabulary.tokenize_targets(targets)}
    for language, sentences in tokenized.items():
        lines = [" ".join(pieces[:-1]) for pieces in sentences]  # it adds the end itself
        (folder / f"train.{language}").write_text("\n".join(lines), "utf-8")
        (folder / f"dev.{language}").write_text("\n".join(lines[:2]), "utf-8")
    (folder / "pieces").write_text("\n".join(vocabulary.pieces[2:]), "utf-8")  # it has an end and an unknown piece
    (folder / "config.yaml").write_text(json.dumps(joeynmt_config(folder)))
    command = [sys.executable, "-m", "joeynmt", "train", folder / "config.yaml", "--skip-test"]
    log = subprocess.run(command, capture_output=True, text=True).stderr
    warm_rates = re.findall(r"Tokens per Sec: +(\d+)", log)[1:]
    if not warm_rates:
        sys.exit(log)
    return fmean(map(float, warm_rates))


def hypotaxis_rate(pairs: list[Pair], vocabulary: Vocabulary, folder: Path) -> float:
    """Returns the target pieces a second, from the times at which the passes draw their batches."""
    start_times = []
    target_pieces = []

    class TimedPairs(EncodedPairs):
        def batch(self, indices):
            start_times.append(time.perf_counter())
            target_pieces.append(self.sizes[indices, 1].sum())
            return super().batch(indices)

    network = TorchTranslator.create(PRESET.transformer, vocabulary, ["en"]).network
    network.dropout.rate = DROPOUT
    trainer.MAX_VALIDATIONS = 1  # which comes after the last step
    dev = EncodedPairs.encode(pairs[:2], vocabulary)
    run = trainer.Trainer(network, dev, lambda: 0.0, PRESET, 1, folder / "checkpoints", folder / "tensorboard")
    run.train(TimedPairs.encode(pairs, vocabulary), STEPS + 1)
    first_pass = WARMUP_STEPS * PRESET.passes
    end_pass = STEPS * PRESET.passes
    return sum(target_pieces[first_pass:end_pass]) / (start_times[end_pass] - start_times[first_pass])


def training(data: Data, parent: Path) -> None:
    pairs = [Pair(source, target, "en") for source, target in pairs_of(data, "pairs/news-commentary")]
    vocabulary = Vocabulary.load(parent)
    with TemporaryDirectory() as scratch:
        rate = hypotaxis_rate(pairs, vocabulary, Path(scratch))
        peer_rate = joeynmt_rate(pairs, vocabulary, Path(scratch))
    row("Target pieces a second; JoeyNMT", rate, peer_rate, rate / peer_rate)


def translating(data: Data, parent: Path) -> None:
    """Transformers gets batches of sentences of like length, and the same limit on an output's length."""
    import transformers

    model = transformers.MarianMTModel.from_pretrained(parent).eval()
    tokenizer = transformers.MarianTokenizer.from_pretrained(parent)

    @torch.inference_mode()
    def generate(lines: list[str]) -> list[str]:
        translations = []
        for start in range(0, len(lines), GENERATE_BATCH):
            tagged = [f">>eng<<{line}" for line in lines[start : start + GENERATE_BATCH]]
            inputs = tokenizer(tagged, padding=True, return_tensors="pt")
            limit = max_output_pieces(inputs.input_ids.shape[1])
            piece_ids = model.generate(**inputs, num_beams=4, max_new_tokens=limit)
            translations += tokenizer.batch_decode(piece_ids, skip_special_tokens=True)
        return translations

    translate = partial(hypotaxis.translate, translator=parent)
    sources = sources_of(pairs_of(data, "test/wmt21-zhen"))
    warmup, *samples = (sorted(sources[start::20][:SENTENCES_PER_ROUND], key=len) for start in range(ROUNDS + 1))
    translate(warmup)
    generate(warmup[:8])
    tool_seconds = []
    peer_seconds = []
    for lines in samples:
        tool_seconds.append(seconds(partial(translate, lines)))
        peer_seconds.append(seconds(partial(generate, lines)))
    ratios = [peer_time / tool_time for tool_time, peer_time in zip(tool_seconds, peer_seconds, strict=True)]
    rate = SENTENCES_PER_ROUND * ROUNDS / sum(tool_seconds)
    peer_rate = SENTENCES_PER_ROUND * ROUNDS / sum(peer_seconds)
    row("Sentences a second; generate", rate, peer_rate, rate / peer_rate, f"{min(ratios):.1f} to {max(ratios):.1f}")


def by_heart(data: Data, parent: Path) -> None:
    pairs = pairs_of(data, "pairs/tatoeba")[3::500][:60]
    sources = sources_of(pairs)
    targets = targets_of(pairs)
    for architecture in ARCHITECTURES:
        options = ["--architecture", architecture, "--preset", "tiny", "-o", "m"]
        command = [*COMMAND, "train", "translator", "zh.txt", "en.txt", *options]
        with TemporaryDirectory() as scratch:
            Path(scratch, "zh.txt").write_text("\n".join(sources), "utf-8")
            Path(scratch, "en.txt").write_text("\n".join(targets), "utf-8")
            elapsed = seconds(partial(subprocess.run, command, cwd=scratch, check=True, capture_output=True))
            hypotheses = hypotaxis.translate(sources, translator=Path(scratch, "m"))
        exact = sum(hypothesis == target for hypothesis, target in zip(hypotheses, targets, strict=True))
        row(architecture, f"{elapsed:.0f} s", exact, sacrebleu.corpus_bleu(hypotheses, [targets]).score)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (training, translating, by_heart)}
    parser = arguments(__doc__, *parts)
    parser.add_argument("parent", type=Path, help="a Marian folder for both directions, from translators.py")
    args = parser.parse_args()
    for part in args.only:
        parts[part](args.data, args.parent)
