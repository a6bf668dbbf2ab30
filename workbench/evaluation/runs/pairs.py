"""Chooses a set's pairs and scores them with each matcher, a block at a time."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import fields
from itertools import product

import numpy as np

from workbench.batch import Workers
from workbench.errors import LimitError
from workbench.evaluation.cache import Cache, code_version, key_of
from workbench.evaluation.datasets import Entry
from workbench.evaluation.metrics import finger_numbers
from workbench.evaluation.runs.records import MAX_PAIRS, Pairs, RunSettings
from workbench.match import (
    PRESETS,
    PairScores,
    Template,
    calibration,
    default_cascade,
    jiang_yau_scores,
    score_pairs,
    template_version,
)
from workbench.models import SHIPPED, model_version
from workbench.prints import Array, Progress

JIANG_YAU = "jiang-yau"
_BLOCK = 1024  # pairs in one call of a matcher, and in one record of the cache
_FIELDS = fields(PairScores)  # three scores, then flags

_Job = tuple[str, Array, bytes, list[Template], Array]  # matcher, rows, cache key, templates, their pairs


def matcher_version() -> str:
    return f"{template_version()}-{model_version(SHIPPED / calibration.MODEL)}"


def choose_pairs(entries: Sequence[Entry], impostors: int) -> tuple[Array, Array, bool]:
    """Every genuine pair, and at most `impostors` others, among the entries whose finger is known.

    Gives (p, 2) indices in order, (p,) whether each is genuine, and whether no pair was left out.
    """
    known = np.flatnonzero([bool(entry.finger) for entry in entries])
    fingers = finger_numbers(entries)
    known = known[np.argsort(fingers[known], kind="stable")]
    place = np.arange(len(known))
    group_end = np.searchsorted(fingers[known], fingers[known], side="right")
    mates, others = group_end - place - 1, len(known) - group_end  # of each entry, among those after it
    if max(mates.sum(), min(others.sum(), impostors)) > MAX_PAIRS:
        raise LimitError(f"A set may have {MAX_PAIRS:,} genuine pairs, and as many impostor pairs.")
    drawn = np.random.default_rng(0).choice(others.sum(), min(others.sum(), impostors), replace=False)
    chosen = np.vstack([_nth(np.arange(mates.sum()), mates, place + 1), _nth(drawn, others, group_end)])
    pairs = np.unique(np.sort(known[chosen], axis=1), axis=0)
    return pairs, fingers[pairs[:, 0]] == fingers[pairs[:, 1]], bool(others.sum() <= impostors)


def _nth(serial: Array, counts: Array, first_partner: Array) -> Array:
    """Pairs by their number, where row i has `counts[i]` partners, from `first_partner[i]` on."""
    ends = counts.cumsum()
    row = np.searchsorted(ends, serial, side="right")
    return np.column_stack([row, first_partner[row] + serial - (ends - counts)[row]])


def score_set(
    entries: Sequence[Entry],
    templates: Mapping[int, Template],
    settings: RunSettings,
    workers: Workers,
    cache: Cache,
    progress: Progress,
) -> Pairs:
    pairs, genuine, complete = choose_pairs(entries, settings.impostors)
    matchers = (*PRESETS, JIANG_YAU) if settings.baselines else (settings.cascade.preset,)
    tables = {matcher: np.full((len(_FIELDS), len(pairs)), np.nan) for matcher in matchers}
    digests = np.zeros((len(entries), 32), np.uint8)
    for number, each in templates.items():
        digests[number] = list(key_of(each.to_bytes()))
    usable = np.flatnonzero(np.isin(pairs, list(templates)).all(axis=1))
    blocks = list(product(range(0, len(usable), _BLOCK), matchers))

    def jobs() -> Iterator[_Job]:
        for done, (start, matcher) in enumerate(blocks):
            progress(f"{start:,} of {len(usable):,} pairs", done / len(blocks))
            rows = usable[start : start + _BLOCK]
            key = key_of(matcher, matcher_version(), code_version("match"), digests[pairs[rows]].tobytes())
            if value := cache.get(key):
                tables[matcher][:, rows] = np.frombuffer(value).reshape(-1, len(rows))
            else:
                needed, local = np.unique(pairs[rows], return_inverse=True)
                yield matcher, rows, key, [templates[number] for number in needed], local.reshape(-1, 2)

    for matcher, rows, key, columns in workers.map(_score, jobs()):
        cache.put(key, columns.tobytes())
        tables[matcher][:, rows] = columns
    baseline = tables.pop(JIANG_YAU)[0].copy() if JIANG_YAU in tables else None
    presets = {preset: PairScores(*table[:3], *(table[3:] == 1)) for preset, table in tables.items()}
    return Pairs(pairs, genuine, complete, presets, baseline)


def _score(job: _Job) -> tuple[str, Array, bytes, Array]:
    matcher, rows, key, templates, pairs = job
    if matcher == JIANG_YAU:
        return matcher, rows, key, np.array([jiang_yau_scores(templates, pairs)], float)
    scores = score_pairs(templates, pairs, default_cascade(matcher), both_stages=True)
    return matcher, rows, key, np.array([getattr(scores, each.name) for each in _FIELDS], float)
