"""Unpacks the benchmarks' parent, a translator for both directions, into WORK/parent. Its matrices are kept in int8."""

import argparse
from pathlib import Path
from zipfile import ZIP_LZMA, ZipFile

from safetensors.torch import load, load_file, save, save_file

from hypotaxis.core.atomic import atomic_file, atomic_folder
from hypotaxis.parsing.networks.network import MAX_FLOAT_WEIGHTS, round_rows
from hypotaxis.tasks.translation.backend import MANIFEST
from hypotaxis.tasks.translation.marian import CONVERTED
from hypotaxis.training.translator.trainee import convert

PACKED = Path(__file__).with_suffix(".zip")
WEIGHTS, OTHERS = "model.safetensors", ["config.json", "source.spm", "target.spm", "vocab.json", MANIFEST]


def pack(folder: Path) -> None:
    stored = load_file(folder / WEIGHTS)
    for name, weight in list(stored.items()):
        if weight.numel() > MAX_FLOAT_WEIGHTS and len(weight) > 1:
            stored[name], stored[f"{name}.scale"] = round_rows(weight)
    with atomic_file(PACKED) as draft, ZipFile(draft, "w", ZIP_LZMA) as packed:
        packed.writestr(WEIGHTS, save(stored))
        for name in OTHERS:
            packed.write(folder / name, name)


def unpacked(work: Path) -> Path:
    if not (folder := work / "parent").exists():
        work.mkdir(parents=True, exist_ok=True)
        with atomic_folder(folder) as draft, ZipFile(PACKED) as packed:
            packed.extractall(draft, OTHERS)
            stored = load(packed.read(WEIGHTS))
            weights = {
                name: own * stored.get(f"{name}.scale", 1) for name, own in stored.items() if ".scale" not in name
            }
            save_file(weights, draft / WEIGHTS, {"format": "pt"})
            convert(draft, draft / CONVERTED)
    return folder


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    print(unpacked(parser.parse_args().work))
