"""The size of the base install: builds the wheel, installs it in a clean environment, and lists it by package.

    python benchmarks/install.py [--keep FOLDER]

Sizes are those on the disk, as `du -m` gives them, with the bytecode that pip compiles.
"""

import argparse
import subprocess
import sys
import venv
from collections.abc import Iterable
from importlib.metadata import distributions
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).parents[1]
MEGABYTE = 1 << 20
BLOCK_BYTES = 512  # the unit of `st_blocks`
MIN_LISTED_MEGABYTES = 3


def megabytes(paths: Iterable[Path]) -> float:
    return sum(path.lstat().st_blocks for path in paths) * BLOCK_BYTES / MEGABYTE


def install(environment: Path, scratch: Path) -> float:
    """Installs the versions of the lock, and returns the size that the environment had before."""
    venv.create(environment, with_pip=True, symlinks=True)
    empty_size = megabytes(environment.rglob("*"))
    pip = [environment / "bin" / "python", "-I", "-m", "pip", "--quiet", "--disable-pip-version-check"]
    subprocess.run([*pip, "wheel", "--no-deps", "--wheel-dir", scratch, ROOT], check=True)
    subprocess.run([*pip, "install", "--constraint", ROOT / "requirements.lock", *scratch.glob("*.whl")], check=True)
    return empty_size


def sizes_by_package(environment: Path) -> dict[str, float]:
    (site_packages,) = environment.glob("lib/python*/site-packages")
    return {
        f"{package.name} {package.version}": megabytes(Path(file.locate()) for file in package.files or ())
        for package in distributions(path=[str(site_packages)])
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--keep", type=Path, help="a new folder for the environment, which is otherwise deleted")
    keep = parser.parse_args().keep
    if keep and keep.exists():
        sys.exit(f"{keep} exists. Name a new folder.")
    with TemporaryDirectory() as scratch:
        environment = keep or Path(scratch, "environment")
        empty_size = install(environment, Path(scratch))
        total = megabytes(environment.rglob("*"))
        sizes = sizes_by_package(environment)

    listed = {package: size for package, size in sizes.items() if size >= MIN_LISTED_MEGABYTES}
    print("| Package | MB |\n|---|---|")
    for package in sorted(listed, key=listed.__getitem__, reverse=True):
        print(f"| {package} | {listed[package]:.0f} |")
    print(f"| {len(sizes) - len(listed)} others, and the folders | {total - sum(listed.values()):.0f} |")
    print(f"| The whole environment | {total:.0f} |")
    print(f"| Less an empty one | {total - empty_size:.0f} |")


if __name__ == "__main__":
    main()
