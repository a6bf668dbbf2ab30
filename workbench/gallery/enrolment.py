"""From files to a gallery, and back."""

import os
import time
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from workbench.batch import Outcome, Workers, each_print
from workbench.errors import FormatError, WorkbenchError
from workbench.formats import Finger, file_bytes, fingers
from workbench.formats.reading import load_one
from workbench.gallery.keys import SearchKey, content_digest, search_key
from workbench.gallery.store import Enrolled, Gallery, Source, needs_new_key
from workbench.prints import Print, Progress, no_progress
from workbench.ridges import analyse

_SAVE_SECONDS = 1.0  # the most work that a kill can lose

_Prepared = Outcome[tuple[Source, SearchKey | None]]


def enrol(
    gallery: Gallery,
    paths: Sequence[str | os.PathLike[str]],
    workers: Workers,
    *,
    ppi: float | None = None,
    progress: Progress = no_progress,
) -> Iterator[Outcome[str]]:
    """Add the prints of files and folders. Each outcome comes once it is safely in the file.

    Its value is "added", "updated" or "duplicate", as `Gallery.add` gives them.
    """
    waiting: list[_Prepared] = []
    due = time.monotonic() + _SAVE_SECONDS
    work = partial(_prepare, gallery.path, Path.cwd(), ppi)
    try:
        for outcome in each_print(work, paths, workers, ppi=ppi, progress=progress):
            waiting.append(outcome)
            if time.monotonic() >= due:
                batch, waiting, due = waiting, [], time.monotonic() + _SAVE_SECONDS
                yield from _save(gallery, batch)
    finally:  # also when cancelled
        last = _save(gallery, waiting) if waiting else []
    yield from last


def _prepare(
    gallery: Path, here: Path, ppi: float | None, impression: Print
) -> tuple[Source, SearchKey | None]:
    """A duplicate is not analysed, unless this worker is on a machine that cannot see the gallery."""
    finger = impression.number if isinstance(impression, Finger) else None
    location = os.path.normpath(here / impression.path)
    source = Source(content_digest(impression), impression.path, location, impression.index, finger, ppi)
    old = Gallery(gallery).find(source.digest) if gallery.is_file() else None
    if not old or needs_new_key(old, source):
        return source, search_key(analyse(impression))
    return old.source if _still_there(old.source, source) else source, None


def _still_there(old: Source, new: Source) -> bool:
    """Whether the place that a duplicate was enrolled from holds it yet."""
    try:
        return old.place == new.place or bool(reopen(old))
    except WorkbenchError:
        return False


def _save(gallery: Gallery, outcomes: list[_Prepared]) -> list[Outcome[str]]:
    results = iter(gallery.add([outcome.value for outcome in outcomes if outcome.value]))
    return [
        Outcome(done.file, done.index, next(results) if done.value else None, done.error, done.finger)
        for done in outcomes
    ]


def enrolled_from(gallery: Gallery, path: str, workers: Workers) -> list[Enrolled]:
    """The entries that came from a file or folder, even one that is gone, or whose prints it holds."""
    place = Path(os.path.normpath(Path(path).absolute()))
    digests = {outcome.value for outcome in each_print(content_digest, [path], workers)}
    return [
        entry
        for entry in gallery.prints()
        if entry.source.digest in digests or Path(entry.source.location).is_relative_to(place)
    ]


def reopen(source: Source) -> Print:
    """The print behind a gallery entry. Raises `FormatError` if its file no longer holds that very print."""
    advice = "If the original has moved, enrol it again from its new place."
    try:
        whole = load_one(file_bytes(source.location), source.index, source.location, source.ppi)
    except FormatError as error:
        raise FormatError(f"{source.location}: {error} {advice}") from error
    for impression in fingers(whole) if source.finger else [whole]:
        if content_digest(impression) == source.digest:
            return impression
    raise FormatError(f"{source.location} has changed since it was enrolled. {advice}")
