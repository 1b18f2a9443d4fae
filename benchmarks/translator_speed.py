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
from translators import pairs_of

import hypotaxis
from hypotaxis.api.train_translator import ARCHITECTURES
from hypotaxis.tasks.translation.backend import longest_output
from hypotaxis.tasks.translation.vocabulary import Vocabulary
from hypotaxis.training.translator import fitting
from hypotaxis.training.translator.pairs import Pair, Pieces
from hypotaxis.training.translator.presets import PRESETS
from hypotaxis.training.translator.trainee import Trainee

STEPS, WARMING = 12, 4
PRESET = PRESETS["small"]


def _joey(pairs: list[Pair], vocabulary: Vocabulary, folder: Path) -> float:
    """The same pieces, layers, tied table, dropout, smoothing and pieces a step. By its own log."""
    sources, targets, _ = zip(*pairs, strict=True)
    for language, rows in ("zh", vocabulary.cut_sources(sources, "en")), ("en", vocabulary.cut_targets(targets)):
        for name, size in ("train", len(rows)), ("dev", 2):
            (folder / f"{name}.{language}").write_text("\n".join(" ".join(own[:-1]) for own in rows[:size]), "utf-8")
    (folder / "pieces").write_text("\n".join(vocabulary.pieces[2:]), "utf-8")
    shape, side = PRESET.transformer, {"level": "word", "voc_file": str(folder / "pieces"), "max_length": 256}
    stack = {
        "type": "transformer",
        "num_heads": shape.heads,
        "hidden_size": shape.width,
        "ff_size": shape.encoder_inner,
    }
    stack |= {"dropout": 0.1, "layer_norm": "post", "embeddings": {"embedding_dim": shape.width, "scale": True}}
    config = {
        "name": "peer", "joeynmt_version": "2.3.0", "model_dir": str(folder / "model"),
        "use_cuda": False, "fp16": False,
        "data": {
            "train": str(folder / "train"), "dev": str(folder / "dev"), "dataset_type": "plain",
            "src": side | {"lang": "zh"}, "trg": side | {"lang": "en"},
        },
        "testing": {"eval_metrics": ["bleu"]},
        "training": {
            "optimizer": "adam", "scheduling": "warmupinversesquareroot", "label_smoothing": 0.1, "shuffle": True,
            "batch_type": "token", "batch_size": PRESET.batch, "batch_multiplier": PRESET.passes, "updates": STEPS,
            "logging_freq": WARMING, "validation_freq": 10_000, "epochs": 1, "normalization": "tokens",
        },
        "model": {
            "tied_embeddings": True, "tied_softmax": True, "encoder": stack | {"num_layers": shape.encoder_layers},
            "decoder": stack | {"num_layers": shape.decoder_layers},
        },
    }  # fmt: skip
    (folder / "config.yaml").write_text(json.dumps(config))
    done = subprocess.run(
        [sys.executable, "-m", "joeynmt", "train", folder / "config.yaml", "--skip-test"],
        capture_output=True,
        text=True,
    )
    rates = re.findall(r"Tokens per Sec: +(\d+)", done.stderr)
    return fmean(map(float, rates[1:])) if rates[1:] else sys.exit(done.stderr)


def _ours(pairs: list[Pair], vocabulary: Vocabulary, folder: Path) -> float:
    network, passes = Trainee.new(PRESET.shape("transformer"), vocabulary, ["en"]).network, []

    class Timed(Pieces):
        def take(self, chosen):
            passes.append((time.perf_counter(), self.sizes[chosen, 1].sum()))
            return super().take(chosen)

    network.drop.share, fitting.REVIEWS = 0.1, 1
    run = fitting.Fitting(
        network, Pieces.of(pairs[:2], vocabulary, None), float, PRESET, 1, folder / "work", folder / "board"
    )
    run.run(Timed.of(pairs, vocabulary, None), STEPS + 1)
    times, sizes = zip(*passes[WARMING * PRESET.passes : STEPS * PRESET.passes + 1], strict=True)
    return sum(sizes[:-1]) / (times[-1] - times[0])


def training(data: Data, parent: Path) -> None:
    pairs, vocabulary = [Pair(*own, "en") for own in pairs_of(data, "pairs/news-commentary")], Vocabulary.load(parent)
    with TemporaryDirectory() as scratch:
        ours, theirs = (tool(pairs, vocabulary, Path(scratch)) for tool in (_ours, _joey))
    row("Target pieces a second; JoeyNMT", ours, theirs, ours / theirs)


def translating(data: Data, parent: Path) -> None:
    """Transformers gets batches of 32 sentences of like length, and our limit on an output's length."""
    import transformers

    model, tokenizer = (
        transformers.MarianMTModel.from_pretrained(parent).eval(),
        transformers.MarianTokenizer.from_pretrained(parent),
    )

    @torch.inference_mode()
    def generate(lines: list[str]) -> list[str]:
        found = []
        for start in range(0, len(lines), 32):
            given = tokenizer([f">>eng<<{own}" for own in lines[start : start + 32]], padding=True, return_tensors="pt")
            limit = longest_output(given.input_ids.shape[1])
            found += tokenizer.batch_decode(
                model.generate(**given, num_beams=4, max_new_tokens=limit), skip_special_tokens=True
            )
        return found

    ours, pairs = partial(hypotaxis.translate, translator=parent), pairs_of(data, "test/wmt21-zhen")
    parts = [sorted((own for own, _ in pairs[start::20][:96]), key=len) for start in range(ROUNDS + 1)]
    ours(parts[0]), generate(parts[0][:8])
    took = [[seconds(partial(tool, part)) for tool in (ours, generate)] for part in parts[1:]]
    totals, ratios = [sum(own) for own in zip(*took, strict=True)], [b / a for a, b in took]
    row(
        "Sentences a second; generate",
        *(96 * ROUNDS / own for own in totals),
        totals[1] / totals[0],
        f"{min(ratios):.1f} to {max(ratios):.1f}",
    )


def by_heart(data: Data, parent: Path) -> None:
    sources, targets = zip(*pairs_of(data, "pairs/tatoeba")[3::500][:60], strict=True)
    for architecture in ARCHITECTURES:
        with TemporaryDirectory() as scratch:
            for name, lines in ("zh.txt", sources), ("en.txt", targets):
                Path(scratch, name).write_text("\n".join(lines), "utf-8")
            command = [
                *COMMAND,
                "train",
                "translator",
                "zh.txt",
                "en.txt",
                "--architecture",
                architecture,
                "--preset",
                "tiny",
                "-o",
                "m",
            ]
            took = seconds(partial(subprocess.run, command, cwd=scratch, check=True, capture_output=True))
            found = hypotaxis.translate(sources, translator=Path(scratch, "m"))
        row(
            architecture,
            f"{took:.0f} s",
            sum(map(str.__eq__, found, targets)),
            sacrebleu.corpus_bleu(found, [targets]).score,
        )


if __name__ == "__main__":
    parts = {part.__name__: part for part in (training, translating, by_heart)}
    parser = arguments(__doc__, *parts)
    parser.add_argument("parent", type=Path, help="a Marian folder for both directions, from translators.py")
    given = parser.parse_args()
    for part in given.only:
        parts[part](given.data, given.parent)
