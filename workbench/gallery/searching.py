"""One print against a gallery: class, then the fast index, then the cascade."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from workbench.batch import Workers
from workbench.gallery.index import Index
from workbench.gallery.keys import SearchKey, class_bits
from workbench.gallery.store import Enrolled, Gallery
from workbench.match import Cascade, Template, decide_all, default_cascade, rarest_fmr, score_pairs
from workbench.parameters import setting
from workbench.prints import Array, Progress, no_progress

_INDEX_BLOCK = 2048  # prints in one call of the index
_CASCADE_BLOCK = 64  # and of the matcher
_DEEPER = 8  # shortlists of the fitting classes that are compared when no candidate convinces
_CONVINCING = 0.95  # a score that ends the search: far past the best of any impostor pair seen


@dataclass(frozen=True)
class SearchParameters:
    by_class: bool = setting(True, "Search the prints of a fitting class first")
    shortlist: int = setting(200, "Prints that the index passes on at first; 0 for all", "", (0, 1_000_000))
    candidates: int = setting(10, "Candidates to list", "", (1, 1000))


IN_FULL = SearchParameters(by_class=False, shortlist=0)


@dataclass(frozen=True)
class Candidate:
    enrolled: Enrolled
    score: float  # as `compare` gives it
    stage: int
    fmr: float | None  # of this one comparison; None where it is of no value
    gallery_size: int

    @property
    def gallery_fmr(self) -> float | None:
        """The chance that some other finger of a gallery this size scores as high."""
        return None if self.fmr is None else 1 - (1 - self.fmr) ** self.gallery_size

    @property
    def off_the_scale(self) -> bool:
        """The score is past the end of the impostor data, so both rates are upper bounds."""
        return self.fmr is not None and self.fmr <= rarest_fmr()

    @property
    def odds(self) -> str:
        """`gallery_fmr` in words."""
        if self.gallery_fmr is None:
            return "no value"
        if self.gallery_fmr > 0.5:
            return "unknown: past all impostor data" if self.off_the_scale else "most searches"
        one_in = float(f"{1 / self.gallery_fmr:.2g}")
        return (
            f"{'rarer than' if self.off_the_scale else 'about'} 1 in {one_in:,.{int(one_in < 10)}f} searches"
        )


@dataclass(frozen=True)
class Steps:
    """How many prints each step kept."""

    gallery: int
    by_class: int  # whose back-off set overlaps the probe's
    other_classes: int  # searched as well, because no candidate among those was convincing
    by_index: int  # passed to the cascade
    stage_2: int  # of those, sent on by stage 1


@dataclass(frozen=True)
class SearchResult:
    classes: str  # the probe's back-off set
    steps: Steps
    candidates: tuple[Candidate, ...]  # best first


def search(
    gallery: Gallery,
    probe: SearchKey,
    workers: Workers,
    parameters: SearchParameters | None = None,
    cascade: Cascade | None = None,
    progress: Progress = no_progress,
) -> SearchResult:
    """`workers` must be local threads, which share the index.

    Unless a candidate convinces, it goes on down the index's list and into the other classes, so that a
    poor print or a wrong class costs time and not the match.
    """
    parameters, cascade = parameters or SearchParameters(), cascade or default_cascade()
    progress("Reading the gallery", 0.0)
    index = gallery.index()
    fitting = (index.classes & class_bits(probe.classes) > 0) | (not parameters.by_class)

    length = parameters.shortlist or len(index)

    def ranked(rows: Array) -> Array:
        return index.ids[_best_first(index, probe.template, rows, length, workers, progress)]

    def scored(ids: Array) -> Array:
        return _run_cascade(gallery, probe.template, np.sort(ids), cascade, workers, progress)

    queue, others = ranked(np.flatnonzero(fitting)), np.flatnonzero(~fitting)
    found = scored(queue[:length])
    if ((found[:, 1] >= _CONVINCING) & np.isfinite(found[:, 3])).any():
        others = others[:0]
    else:
        further = np.concatenate([queue[length : _DEEPER * length], ranked(others)[:length]])
        found = np.vstack([found, scored(further)])

    best = found[np.lexsort((found[:, 0], -found[:, 1]))[: parameters.candidates]].tolist()
    entries = gallery.entries(int(row[0]) for row in best)
    candidates = tuple(
        Candidate(entries[int(number)], score, int(stage), None if np.isnan(fmr) else fmr, len(index))
        for number, score, stage, fmr in best
        if number in entries
    )
    steps = Steps(len(index), int(fitting.sum()), len(others), len(found), int((found[:, 2] == 2).sum()))
    return SearchResult(probe.classes, steps, candidates)


def _blocks(values: Array, size: int) -> list[Array]:
    return [values[start : start + size] for start in range(0, len(values), size)]


def _best_first(
    index: Index, probe: Template, rows: Array, length: int, workers: Workers, progress: Progress
) -> Array:
    """`rows` by falling index score, unless a shortlist of `length` takes them all anyway."""
    if len(rows) <= length:
        return rows
    blocks, scores = _blocks(rows, _INDEX_BLOCK), []
    for part in workers.map(partial(index.scores, probe), blocks):
        scores.append(part)
        progress("Searching the index", len(scores) / len(blocks))
    return rows[np.argsort(-np.concatenate(scores), kind="stable")]


def _run_cascade(
    gallery: Gallery, probe: Template, ids: Array, cascade: Cascade, workers: Workers, progress: Progress
) -> Array:
    """(n, 4): id, score, stage and false match rate."""
    blocks, parts = _blocks(ids, _CASCADE_BLOCK), [np.zeros((0, 4))]
    for part in workers.map(partial(_compare_block, gallery, probe, cascade), blocks):
        progress("Comparing", len(parts) / len(blocks))
        parts.append(part)
    return np.vstack(parts)


def _compare_block(gallery: Gallery, probe: Template, cascade: Cascade, ids: Array) -> Array:
    templates = gallery.templates(ids.tolist())
    pairs = np.column_stack([np.zeros(len(templates), int), 1 + np.arange(len(templates))])
    decided = decide_all(score_pairs([probe, *templates.values()], pairs, cascade), cascade)
    return np.column_stack([list(templates), decided.score, decided.stage, decided.fmr])
