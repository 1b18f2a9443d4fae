"""Rebuilds the shipped weights, or some parts of them."""

import argparse
import logging
import math
import sys
from pathlib import Path

from hypotaxis.core.errors import InputError
from scripts.models.chain import DOWNSTREAM, Chain
from scripts.models.data import DataFolder
from scripts.models.job import Options
from scripts.models.parts import all_parts


def positive_number(text: str) -> float:
    number = float(text)
    if not 0 < number < math.inf:
        raise ValueError(text)
    return number


def _argument_parser() -> argparse.ArgumentParser:
    part_names = ", ".join(part.name for part in all_parts())
    parser = argparse.ArgumentParser("python -m scripts.models", description=__doc__)
    parser.add_argument("data", type=Path, help="the data folder")
    parser.add_argument("--parts", nargs="+", default=[], help=f"{part_names} or {DOWNSTREAM}; by default all")
    parser.add_argument("--work", type=Path, default=Path("build/work"), help="for checkpoints and parsed text")
    parser.add_argument("--output", type=Path, default=Path("build/models"), help="for the weights")
    parser.add_argument("--start", choices=["nothing", "present"], default="nothing", help="of teachers and student")
    parser.add_argument("--minutes", type=positive_number, help="for teachers, silver trees and student together")
    parser.add_argument("--scale", type=positive_number, default=1.0, help="multiplies step counts and sample sizes")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--jobs", type=int, help="the cores to use; by default all")
    parser.add_argument("--hold-out", action="store_true", help="learn nothing from WMT22's ratings")
    return parser


def main(command_line: list[str] | None = None) -> None:
    arguments = _argument_parser().parse_args(command_line)
    options = Options(
        DataFolder(arguments.data),
        work=arguments.work.absolute(),
        output=arguments.output.absolute(),
        seed=arguments.seed,
        scale=arguments.scale,
        minutes=arguments.minutes,
        from_present=arguments.start == "present",
        jobs=arguments.jobs,
        hold_out=arguments.hold_out,
    )
    part_names = [name for names in arguments.parts for name in names.split(",") if name]
    try:
        Chain(options, part_names).run()
    except InputError as error:
        sys.exit(f"Error: {error}")


if __name__ == "__main__":
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%H:%M:%S")
    for package in "hypotaxis", "scripts":
        logging.getLogger(package).setLevel(logging.INFO)
    main()
