"""What a run is given, and the scores that it keeps."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from workbench.classify import ClassifyParameters, Decision
from workbench.evaluation.datasets import Dataset
from workbench.match import Cascade, PairScores, default_cascade
from workbench.prints import Array
from workbench.ridges.parameters import RidgeParameters

MAX_PAIRS = 5_000_000  # of each kind, in one set


@dataclass(frozen=True)
class RunSettings:
    """`decision` and the thresholds of `cascade` only read scores, so changing them needs no new run."""

    ridges: RidgeParameters = RidgeParameters()
    classify: ClassifyParameters = ClassifyParameters()
    decision: Decision = Decision()
    cascade: Cascade = field(default_factory=default_cascade)
    models: Path | None = None  # a model set's folder
    ppi: float | None = None  # in place of what sheets and files say
    tasks: tuple[str, ...] = ("classification", "matching")  # each runs on the sets that have labels for it
    baselines: bool = True  # also score the other preset and Jiang and Yau's matcher
    impostors: int = 200_000  # a set with more impostor pairs gets a seeded sample


@dataclass(frozen=True, eq=False)
class Votes:
    """The part of a print's `Scores` from which it can be decided again."""

    likelihoods: dict[str, dict[str, float]]
    unknown: str
    partial: bool
    as_trained: bool
    raw: Array
    quality: Array
    models: Path


@dataclass(frozen=True, eq=False)
class Pairs:
    """p pairs of a set's entries. A pair with a print that failed has NaN scores."""

    entries: Array  # (p, 2) indices
    genuine: Array  # (p,) bool
    complete: bool  # every pair is here
    presets: dict[str, PairScores]  # with both stages run on every pair
    jiang_yau: Array | None


@dataclass(frozen=True, eq=False)
class SetRun:
    name: str  # unique in its run
    dataset: Dataset
    failures: dict[int, str]  # entry -> why it could not be analysed
    votes: dict[int, Votes] | None  # for each labelled entry that did not fail
    pairs: Pairs | None

    @cached_property
    def files(self) -> list[str]:
        """Each entry's path within the set."""
        paths, folder = (entry.path for entry in self.dataset.entries), self.dataset.folder
        return [
            (path.relative_to(folder) if path.is_relative_to(folder) else path).as_posix() for path in paths
        ]

    def file(self, entry: int) -> str:
        return self.files[entry]


@dataclass(frozen=True, eq=False)
class Run:
    settings: RunSettings
    versions: dict[str, str]  # of the program, its source and its models
    sets: tuple[SetRun, ...]
    cards_seen: frozenset[str]  # the people whose prints trained the classifiers
    computed: int  # prints that were not in the cache
