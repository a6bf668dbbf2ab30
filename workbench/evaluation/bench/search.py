"""Search of a large gallery: time, memory, growth, and the rank-1 that pruning loses.

The gallery holds the given prints. Of a rolled finger with several impressions the first is enrolled, and the
others are the probes. Synthetic entries fill it up. Each is the template of a rolled print, drawn at the
natural class frequencies, with its minutiae moved by up to 2 px and 2 bits of each code flipped. A probe's
finger is mirrored first, which makes it another finger. So they cost a search what real entries do.
"""

import shutil
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np

from workbench.batch import Workers, each_print
from workbench.classify.priors import NATURAL
from workbench.evaluation.bench.child import in_child, peak_megabytes
from workbench.evaluation.bench.figures import Context, Figure
from workbench.evaluation.bench.inputs import write_print
from workbench.evaluation.bench.timing import timed
from workbench.evaluation.datasets import read_dataset
from workbench.formats import load
from workbench.gallery import IN_FULL, Gallery, SearchKey, SearchParameters, search, search_key
from workbench.gallery.store import Source
from workbench.prints import CLASSES, Print, Progress
from workbench.ridges import analyse

_SYNTHETIC = "synthetic"  # the file name of a filler
_BATCH = 2000  # fillers in one transaction
_TIMED_PROBES = 7
_UNUSED_SEED = 5000  # of synthetic fingers that no gallery here holds


def measure(context: Context) -> Iterator[Figure]:
    small, large = (100, 1000) if context.quick else (10_000, 100_000)
    mates = _mates(context.all_rolled)
    probes = list(mates)[:_TIMED_PROBES] or context.all_rolled[:1]
    strangers = [
        write_print(context.folder / "strangers" / f"{n}.png", _UNUSED_SEED + n) for n in range(len(probes))
    ]
    with Workers() as workers:
        keys = _keys([*context.all_rolled, *context.all_plain], False, workers, context.progress)
        mirrored = _keys(sorted({*mates, *mates.values()}), True, workers, context.progress)
        donors = [mirrored.get(file) or keys[file] for file in context.all_rolled if file in keys]

        given = Gallery(context.folder / "given.fpgallery", create=True)
        given.add((_source(str(file), str(file)), key) for file, key in keys.items() if file not in mates)
        filled = Gallery(shutil.copy(given.path, context.folder / "filled.fpgallery"))
        runs = []
        for size in (small, large):
            _fill(filled, size, donors, context.progress)
            runs.append(in_child(f"{__name__}:time_searches", filled.path, probes, strangers))
        searched = {keys[probe]: str(mate) for probe, mate in mates.items() if probe in keys}
        lost, kept = _rank_one_lost(given, filled, searched, workers, context.progress)

    before, after = runs
    made = f"{len(given):,} given prints, and altered copies of {len(donors):,} rolled ones"
    yield Figure(f"search of {large:,} prints, file to candidates", after["mated"], "s", 2, 0.4, note=made)
    yield Figure("the same with no mate, so every class is searched", after["unmated"], "s", 2, 0.4)
    yield Figure("reading the gallery's index, once", after["opening"], "s")
    yield Figure("memory for that search", after["megabytes"], "MB", 2000, 600, note="the whole process")
    for name, what in (("unmated", "time"), ("megabytes", "memory")):
        growth = after[name] and after[name] / before[name]
        yield Figure(f"search {what}, {large:,} against {small:,} prints", growth, "times", 10)
    note = (
        f"{lost} of {len(searched)} probes, against a full search of the given prints; class kept {kept:.0%}"
    )
    yield Figure(
        "rank-1 lost to pruning",
        100 * lost / len(searched) if searched else None,
        "points",
        1,
        0.3,
        note=note,
    )
    filled.path.unlink()


def _mates(files: Sequence[Path]) -> dict[Path, Path]:
    """Each probe, and the first impression of its finger."""
    wanted, mates = set(files), {}
    for folder in sorted({file.parent for file in files}):
        first: dict[tuple[str, str], Path] = {}
        for entry in read_dataset(folder).entries:
            if (
                entry.finger
                and entry.path in wanted
                and first.setdefault(entry.identity, entry.path) != entry.path
            ):
                mates[entry.path] = first[entry.identity]
    return mates


def _key(mirrored: bool, impression: Print) -> SearchKey:
    return search_key(
        analyse(replace(impression, pixels=np.fliplr(impression.pixels).copy()) if mirrored else impression)
    )


def _keys(
    files: Sequence[Path], mirrored: bool, workers: Workers, progress: Progress
) -> dict[Path, SearchKey]:
    outcomes = each_print(partial(_key, mirrored), files, workers, split=False, progress=progress)
    return {Path(outcome.file): outcome.value for outcome in outcomes if outcome.value}


def _source(name: str, unique: str) -> Source:
    return Source(unique.encode(errors="replace"), name, name)


def _fill(gallery: Gallery, size: int, donors: Sequence[SearchKey], progress: Progress) -> None:
    random = np.random.default_rng(size)
    counts = Counter(donor.classes[0] for donor in donors)
    weights = np.array([NATURAL[CLASSES.index(each.classes[0])] / counts[each.classes[0]] for each in donors])
    for start in range(len(gallery), size, _BATCH):
        progress(f"Filling the gallery: {start:,}", start / size)
        drawn = random.choice(len(donors), min(_BATCH, size - start), p=weights / weights.sum())
        gallery.add(
            (_source(_SYNTHETIC, str(n)), _altered(donors[i], random)) for n, i in enumerate(drawn, start)
        )


def _altered(donor: SearchKey, random: np.random.Generator) -> SearchKey:
    points, codes = donor.template.points.copy(), donor.template.codes
    points[:, :2] += random.uniform(-1.4, 1.4, (len(points), 2))
    flips = np.uint64(1) << random.integers(64, size=codes.shape, dtype=np.uint64)
    return SearchKey(replace(donor.template, points=points, codes=codes ^ flips), donor.classes)


def _rank_one_lost(
    given: Gallery, filled: Gallery, mates: dict[SearchKey, str], workers: Workers, progress: Progress
) -> tuple[int, float]:
    """Mates that lead the given prints only without pruning, and the mean share that the class step keeps."""
    lost, kept = 0, 0.0
    for done, (probe, mate) in enumerate(mates.items()):
        progress(f"Searching: {done} of {len(mates)}", done / len(mates))
        pruned = search(filled, probe, workers, SearchParameters(candidates=1000))
        files = (candidate.enrolled.source.file for candidate in pruned.candidates)
        if next((file for file in files if file != _SYNTHETIC), None) != mate:
            lost += search(given, probe, workers, IN_FULL).candidates[0].enrolled.source.file == mate
        kept += pruned.steps.by_class / pruned.steps.gallery / len(mates)
    return lost, kept


def time_searches(path: str, probes: list[str], strangers: list[str]) -> dict[str, float | None]:
    """In a child: median seconds from a file to its candidates."""
    gallery = Gallery(path)
    _, opening = timed(gallery.index)
    with Workers() as workers:

        def seconds(file: str) -> float:
            return timed(lambda: search(gallery, _key(False, load(file)[0]), workers))[1] / 1000

        seconds(probes[0])
        mated, unmated = (median(map(seconds, files)) for files in (probes, strangers))
    return {"mated": mated, "unmated": unmated, "opening": opening / 1000, "megabytes": peak_megabytes()}
