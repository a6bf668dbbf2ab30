"""Extraction, classification and matching on one thread, each beside the peer, print by print."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import combinations, pairwise
from pathlib import Path
from statistics import fmean
from time import perf_counter
from typing import Any

import numpy as np

from workbench.classify import classify
from workbench.errors import NoRidgesError
from workbench.evaluation.bench import peer
from workbench.evaluation.bench.figures import Context, Figure
from workbench.evaluation.bench.timing import median_ms, timed
from workbench.formats import load
from workbench.match import Template, decide_all, default_cascade, score_pairs, template
from workbench.prints import Print
from workbench.ridges import analyse

_MOST_IN_A_SET = 80  # prints of one folder whose pairs are all compared


@dataclass
class _Pass:
    """What one pass over some files made, and the ms that each print took."""

    ours: dict[Path, Template] = field(default_factory=dict)
    theirs: dict[Path, Any] = field(default_factory=dict)
    ms: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    stages: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))

    def mean(self, name: str) -> float | None:
        return fmean(self.ms[name]) if self.ms[name] else None


def measure(context: Context) -> Iterator[Figure]:
    plain = _pass(context, context.plain, classified=False)
    rolled = _pass(context, context.rolled, classified=True)
    for name, found in (("plain", plain), ("rolled", rolled)):
        ours, theirs = found.mean("extract"), found.mean("peer")
        yield Figure(f"image to template, {name}", ours, "ms", note=f"mean of {len(found.ours)} prints")
        yield _against_peer(f"image to template, {name}", ours, theirs, "ms", floor=1.5, target=4)
    yield from _matching(context, plain)

    ours, theirs = rolled.mean("classify"), rolled.mean("peer")
    yield Figure("all classifiers and fusion, rolled", ours, "ms")
    share = ours / theirs if ours and theirs else None
    note = "" if share else peer.MISSING
    yield Figure("the same, as a share of nbis-py's extraction", share, "", 0.6, 0.15, note=note)
    for stage, times in rolled.stages.items():
        yield Figure(f"stage: {stage.lower()}", sum(times) / len(rolled.ours), "ms")


def _against_peer(
    name: str, ours: float | None, theirs: float | None, unit: str, floor: float, target: float
) -> Figure:
    ratio, note = (
        (theirs / ours, f"nbis-py: {theirs:.1f} {unit}") if ours and theirs else (None, peer.MISSING)
    )
    return Figure(f"{name}, speed against nbis-py", ratio, "x", floor, target, True, note)


def _pass(context: Context, files: list[Path], classified: bool) -> _Pass:
    _time_print(_Pass(), files[0], classified)  # loads kernels and models
    found = _Pass()
    for done, file in enumerate(files):
        context.progress("Timing prints", done / len(files))
        _time_print(found, file, classified)
    return found


def _time_print(found: _Pass, file: Path, classified: bool) -> None:
    marks = [("reading the file", perf_counter())]

    def mark(stage: str, share: float = 0.0) -> None:
        marks.append((stage, perf_counter()))

    impression: Print = load(file)[0]
    try:
        analysis, analysis_ms = timed(analyse, impression, progress=mark)
    except NoRidgesError:
        return
    mark("making the template")
    found.ours[file], template_ms = timed(template, analysis)
    found.ms["extract"].append(analysis_ms + template_ms)
    if classified:
        found.ms["classify"].append(timed(classify, analysis, progress=mark)[1])
    mark("")
    for (stage, start), (_, end) in pairwise(marks):
        found.stages[stage].append(1000 * (end - start))
    if peer.AVAILABLE:
        found.theirs[file], peer_ms = peer.extract(impression)
        found.ms["peer"].append(peer_ms)


def _matching(context: Context, found: _Pass) -> Iterator[Figure]:
    """All pairs within each folder, as in an FVC set."""
    folders = defaultdict(list)
    for file in found.ours:
        folders[file.parent].append(file)
    sets = [files[:_MOST_IN_A_SET] for files in folders.values() if len(files) > 1]
    if not sets:
        yield Figure("one pair, default cascade", None, "µs", note="needs two plain prints in one folder")
        return
    count, ours, theirs = 0, 0.0, 0.0
    for done, files in enumerate(sets):
        context.progress("Timing pairs", done / len(sets))
        count += len(files) * (len(files) - 1) // 2
        ours += _our_pairs_ms([found.ours[file] for file in files])
        if peer.AVAILABLE:
            theirs += timed(_compare_all, [found.theirs[file] for file in files])[1]
    ours, theirs = 1000 * ours / count, 1000 * theirs / count
    yield Figure("one pair, default cascade", ours, "µs", note=f"mean of {count:,} pairs")
    yield _against_peer("one pair", ours, theirs, "µs", floor=8, target=16)


def _our_pairs_ms(templates: list[Template]) -> float:
    pairs, cascade = np.column_stack(np.triu_indices(len(templates), 1)), default_cascade()
    return median_ms(lambda: decide_all(score_pairs(templates, pairs, cascade), cascade), repeats=3)


def _compare_all(minutiae: list[Any]) -> list[int]:
    return [a.compare(b) for a, b in combinations(minutiae, 2)]
