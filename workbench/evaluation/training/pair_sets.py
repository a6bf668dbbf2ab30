"""The pairs of real prints that the matcher is fitted and measured on."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from workbench.errors import NoRidgesError
from workbench.evaluation.datasets import Entry, read_datasets
from workbench.evaluation.metrics import all_pairs
from workbench.formats import load
from workbench.match.templates import Template, make_template
from workbench.prints import Array, Minutiae, Print, Progress
from workbench.ridges import analyse

FOLDERS = ("fvc", "uareu", "sd4", "sd14")
_MOST_PAIRS = 300_000  # a larger set gives a sample of its impostors


@dataclass(frozen=True, eq=False)
class PairSet:
    """One sensor's prints."""

    name: str
    templates: list[Template]  # the prints, then the same prints as minutiae alone
    pairs: Array  # (p, 2)
    genuine: Array  # (p,) bool

    def bare(self) -> "PairSet":
        """The same pairs without images: on one side for every other pair, and on both for the rest."""
        stripped = np.ones_like(self.pairs)
        stripped[::2, 0] = 0
        return replace(self, pairs=self.pairs + stripped * (len(self.templates) // 2))


def _templates(source: Print, models: Path) -> tuple[Template, Template]:
    """With the image, and as a minutiae file would give it. A print that fails has no minutiae."""
    size = (source.width, source.height)
    try:
        analysis = analyse(source)
    except NoRidgesError:
        analysis = analyse(Print.from_minutiae(Minutiae.of([], []), *size))
    found = analysis.minutiae
    listed = Print.from_minutiae(
        Minutiae.of(found.xy, found.angle, found.kind), *size, ppi=analysis.resolution.ppi
    )
    return make_template(analysis.ridges, models), make_template(analyse(listed).ridges, models)


def _paired(entries: Sequence[Entry], rng: np.random.Generator) -> tuple[Array, Array]:
    pairs, genuine = all_pairs(entries)
    if not genuine.any():  # whole card boxes: a finger of the same card may reach into the box
        cards = np.array([entry.card for entry in entries])
        pairs = pairs[cards[pairs[:, 0]] != cards[pairs[:, 1]]]
        genuine = genuine[: len(pairs)]
    kept = genuine | (rng.random(len(pairs)) < _MOST_PAIRS / len(pairs))
    return pairs[kept], genuine[kept]


def pair_sets(data: Path, models: Path, rng: np.random.Generator, progress: Progress) -> list[PairSet]:
    """The sets in `FOLDERS` under `data`, described by the network in the folder `models`."""
    sets = []
    for dataset in (found for folder in FOLDERS for found in read_datasets(data / folder)):
        made = []
        for done, entry in enumerate(dataset.entries):
            progress(f"Analysing {dataset.name}", done / len(dataset.entries))
            made.append(_templates(load(entry.path)[0], models))
        whole, bare = zip(*made, strict=True)
        sets.append(PairSet(dataset.name, [*whole, *bare], *_paired(dataset.entries, rng)))
    return sets
