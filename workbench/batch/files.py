"""Applies a function to every print of some files and folders. One failure never stops the rest."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Generic, TypeVar

from workbench.batch.workers import Workers
from workbench.failures import describe
from workbench.formats import Finger, find_files, fingers, read
from workbench.prints import Print, Progress, no_progress

T = TypeVar("T")


@dataclass(frozen=True)
class Outcome(Generic[T]):
    """What became of one print: a value, or an error in words."""

    file: str  # as given or found
    index: int | None  # None when the file as a whole failed
    value: T | None = None
    error: str | None = None
    finger: int | None = None  # from 1, where the image held several
    skipped: tuple[str, ...] = ()  # the file's records that hold nothing we read


def each_print(
    work: Callable[[Print], T],
    paths: Sequence[str | os.PathLike[str]],
    workers: Workers,
    *,
    ppi: float | None = None,
    split: bool = True,
    progress: Progress = no_progress,
) -> Iterator[Outcome[T]]:
    """The outcome of `work` for each print, in the order of the files. `split` cuts slaps into fingers."""
    files = []
    for path in paths:
        files += (found := find_files([path]))
        if not found:
            yield Outcome(os.fspath(path), None, error="The folder holds no print files.")
    progress(f"0 of {len(files):,} files", 0.0)
    opened = workers.map_prints(partial(_open, work, ppi, split, Path.cwd()), files, len(files))
    for done, (result, skipped) in enumerate(opened, 1):
        outcomes = [result] if isinstance(result, Outcome) else workers.map(partial(_attempt, work), result)
        yield from (replace(outcome, skipped=skipped) for outcome in outcomes)
        progress(f"{done:,} of {len(files):,} files", done / len(files))


def _open(
    work: Callable[[Print], T], ppi: float | None, split: bool, here: Path, file: str
) -> tuple[Outcome[T] | list[Print], tuple[str, ...]]:
    """Finish a file of one print. The prints of a card go back, to be shared among the workers."""
    try:
        contents = read(here / file, ppi)
        prints = [replace(found, path=file) for found in contents.prints]
        if split:
            prints = [finger for whole in prints for finger in fingers(whole)]
    except Exception as error:
        return Outcome(file, None, error=describe(error)), ()
    return _attempt(work, prints[0]) if len(prints) == 1 else prints, tuple(contents.skipped)


def _attempt(work: Callable[[Print], T], impression: Print) -> Outcome[T]:
    finger = impression.number if isinstance(impression, Finger) else None
    try:
        return Outcome(impression.path, impression.index, work(impression), finger=finger)
    except Exception as error:
        return Outcome(impression.path, impression.index, error=describe(error), finger=finger)
