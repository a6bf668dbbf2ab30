"""Applies a function to every print of some files and folders. One failure never stops the rest."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Generic, TypeVar

from workbench.batch.workers import Workers
from workbench.failures import describe
from workbench.prints import Print, Progress, no_progress

T = TypeVar("T")


@dataclass(frozen=True)
class Outcome(Generic[T]):
    """What became of one print: a value, or an error in words."""

    file: str  # as given or found
    index: int | None  # None when the file as a whole failed
    value: T | None = None
    error: str | None = None


def each_print(
    work: Callable[[Print], T],
    paths: Sequence[str | os.PathLike[str]],
    workers: Workers,
    *,
    ppi: float | None = None,
    progress: Progress = no_progress,
) -> Iterator[Outcome[T]]:
    """The outcome of `work` for each print, in the order of the files."""
    from workbench.formats import find_files

    files = [os.fspath(file) for file in find_files(paths)]
    progress(f"0 of {len(files):,} files", 0.0)
    for done, result in enumerate(workers.map(partial(_open, work, ppi, Path.cwd()), files), 1):
        if isinstance(result, Outcome):
            yield result
        else:
            yield from workers.map(partial(_attempt, work), result)
        progress(f"{done:,} of {len(files):,} files", done / len(files))


def _open(work: Callable[[Print], T], ppi: float | None, here: Path, file: str) -> Outcome[T] | list[Print]:
    """Finish a file of one print. The prints of a card go back, to be shared among the workers."""
    from workbench.formats import load

    try:
        prints = [replace(found, path=file) for found in load(here / file, ppi=ppi)]
    except Exception as error:
        return Outcome(file, None, error=describe(error))
    return _attempt(work, prints[0]) if len(prints) == 1 else prints


def _attempt(work: Callable[[Print], T], impression: Print) -> Outcome[T]:
    try:
        return Outcome(impression.path, impression.index, work(impression))
    except Exception as error:
        return Outcome(impression.path, impression.index, error=describe(error))
