"""Unpacks the benchmarks' parent, a translator for both directions, into WORK/parent. Its matrices are kept in int8."""

import argparse
from pathlib import Path
from zipfile import ZIP_LZMA, ZipFile

from safetensors.torch import load, load_file, save, save_file

from hypotaxis.core.atomic import atomic_file, atomic_folder
from hypotaxis.parsing.networks.network import MAX_FLOAT_WEIGHTS, round_rows
from hypotaxis.tasks.translation.manifest import MANIFEST_FILE
from hypotaxis.tasks.translation.model_folder import (
    CTRANSLATE2_FOLDER,
    MARIAN_CONFIG,
    MARIAN_SAFETENSORS,
    VOCABULARY_FILES,
)
from hypotaxis.tasks.translation.networks.marian_format import convert_to_ctranslate2

PACKED = Path(__file__).with_suffix(".zip")
OTHER_FILES = MARIAN_CONFIG, *VOCABULARY_FILES, MANIFEST_FILE


def pack(folder: Path) -> None:
    weights = load_file(folder / MARIAN_SAFETENSORS)
    for name, weight in list(weights.items()):
        if weight.numel() > MAX_FLOAT_WEIGHTS and len(weight) > 1:
            weights[name], weights[f"{name}.scale"] = round_rows(weight)
    with atomic_file(PACKED) as draft, ZipFile(draft, "w", ZIP_LZMA) as archive:
        archive.writestr(MARIAN_SAFETENSORS, save(weights))
        for name in OTHER_FILES:
            archive.write(folder / name, name)


def unpacked(work: Path) -> Path:
    """Returns the parent's folder, and writes it if it is not there yet."""
    folder = work / "parent"
    if folder.exists():
        return folder
    work.mkdir(parents=True, exist_ok=True)
    with atomic_folder(folder) as draft, ZipFile(PACKED) as archive:
        archive.extractall(draft, OTHER_FILES)
        stored = load(archive.read(MARIAN_SAFETENSORS))
        names = [name for name in stored if not name.endswith(".scale")]
        weights = {name: stored[name] * stored.get(f"{name}.scale", 1) for name in names}
        save_file(weights, draft / MARIAN_SAFETENSORS, {"format": "pt"})
        convert_to_ctranslate2(draft, draft / CTRANSLATE2_FOLDER)
    return folder


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    print(unpacked(parser.parse_args().work))
