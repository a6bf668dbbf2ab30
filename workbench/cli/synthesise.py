"""Make synthetic prints with known class and singular points."""

import argparse
from itertools import cycle, product
from pathlib import Path

from workbench.cli.options import add_workers, count, number, workers_of
from workbench.cli.progress import ProgressLine
from workbench.errors import LimitError
from workbench.prints import CLASSES, MAX_PPI, MIN_PPI, WORKING_PPI

MAX_PRINTS = 1_000_000


def size(text: str) -> tuple[int, int]:
    width, height = map(count, text.lower().split("x"))
    return width, height


def classes(text: str) -> list[str]:
    letters = [letter for letter in text.upper() if letter not in ", "]
    if not letters or set(letters) - set(CLASSES):
        raise argparse.ArgumentTypeError(f"must be letters of {''.join(CLASSES)}, not {text!r}")
    return letters


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("out", type=Path, metavar="FOLDER", help="receives the prints, labels.csv and truth.json")
    add("--fingers", type=count, default=5, metavar="N", help="fingers to make (default: 5)")
    add("--impressions", type=count, default=3, metavar="N", help="of each finger (default: 3)")
    add("--classes", type=classes, default=CLASSES, metavar="ATLRW", help="taken in turn (default: all)")
    add("--kind", choices=("rolled", "plain", "mixed"), default="rolled", help="mixed takes each in turn")
    add("--size", type=size, metavar="WxH", help="in pixels (default at 500 ppi: 512x512, plain 300x400)")
    add("--ppi", type=number(MIN_PPI, MAX_PPI), default=WORKING_PPI, metavar="N", help="(default: 500)")
    add("--wear", type=number(0, 1), default=0.3, metavar="W", help="0 is clean, 1 is poor (default: 0.3)")
    add("--seed", type=int, default=0, metavar="N", help="of the first finger; the others count on from it")
    add("--samples", action="store_true", help="make the shipped samples instead")
    add_workers(parser)


def run(args: argparse.Namespace) -> int:
    from workbench.synthesis.folders import Recipe, sample_recipes, write_folder

    if args.fingers * args.impressions > MAX_PRINTS:
        raise LimitError(f"One run makes at most {MAX_PRINTS:,} prints.")
    fingers = zip(range(args.seed, args.seed + args.fingers), cycle(args.classes))
    recipes = []
    for (seed, pattern), n in product(fingers, range(1, args.impressions + 1)):
        rolled = args.kind == "rolled" or (args.kind == "mixed" and n % 2 == 1)
        name = f"synthetic-{seed:04d}_{n}.png"
        recipes.append(Recipe(name, pattern, seed, n, rolled, args.size, args.ppi, args.wear))
    if args.samples:
        recipes = sample_recipes()
    with workers_of(args) as workers, ProgressLine() as progress:
        write_folder(args.out, recipes, workers, progress)
    print(f"Wrote {len(recipes):,} synthetic prints, labels.csv and truth.json to {args.out}")
    return 0
