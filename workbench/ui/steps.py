"""The three steps from a file to a verdict. Each reads a copy of the entry, on the worker."""

from dataclasses import dataclass, replace

import cv2

from workbench.casework import analysis as marked
from workbench.classify import Scores, decide, score
from workbench.errors import FormatError
from workbench.formats import file_bytes, fingers, read
from workbench.formats.reading import load_one
from workbench.prints import Array, Print, Progress
from workbench.ridges import Analysis
from workbench.ui.entry import Entry, file_stamp
from workbench.ui.options import Options

THUMBNAIL_SIDE = 96  # px, enough for a double-density screen


@dataclass(frozen=True)
class Opened:
    print: Print
    thumbnail: Array
    others: list[Print]  # of the same file, when it is read for the first time
    skipped: tuple[str, ...]
    stamp: tuple[int, int] | None


def finger_of(impression: Print) -> int | None:
    return getattr(impression, "number", None)


def open_print(entry: Entry) -> Opened:
    skipped, stamp = entry.skipped, None if entry.load else file_stamp(entry.path)
    if entry.load:
        prints = [entry.load()]
    elif entry.unopened:
        contents = read(entry.path)
        prints = [finger for whole in contents.prints for finger in fingers(whole)]
        skipped = tuple(contents.skipped)
    else:
        found = fingers(load_one(file_bytes(entry.path), entry.index, entry.path))
        prints = [each for each in found if entry.finger in (None, finger_of(each))][:1]
    if not prints:
        raise FormatError("The file has changed, and no longer holds this finger.")
    return Opened(prints[0], _likeness(prints[0]), prints[1:], skipped, stamp)


def _likeness(impression: Print) -> Array:
    """A template's thumbnail shows its minutiae as dots."""
    small = thumbnail(impression.pixels)
    if impression.minutiae and not impression.has_image:
        for x, y in (impression.minutiae.xy * small.shape[1] / impression.width).astype(int).tolist():
            cv2.circle(small, (x, y), 2, 60, cv2.FILLED)
    return small


def thumbnail(pixels: Array) -> Array:
    scale = THUMBNAIL_SIDE / max(pixels.shape[:2])
    height, width = (max(1, round(side * scale)) for side in pixels.shape[:2])
    return cv2.resize(pixels, (width, height), interpolation=cv2.INTER_AREA)


def find_ridges(entry: Entry, options: Options, progress: Progress) -> Analysis:
    previous = entry.machine_analysis
    source = previous.print if previous else _prepared(entry)
    return marked.analyse_marked(source, options.ridges, entry.minutiae, previous, progress)


def _prepared(entry: Entry) -> Print:
    assert entry.print
    source = entry.preparation(entry.print) if entry.preparation else entry.print
    return source if entry.ppi is None else replace(source, ppi=entry.ppi, ppi_y=None, ppi_source="user")


def corrected(entry: Entry) -> Analysis | None:
    """The machine's analysis with the user's marks in place of its own. Cheap."""
    analysis = entry.machine_analysis
    return analysis and marked.corrected(analysis, entry.minutiae, entry.singular_points)


def score_classes(entry: Entry, options: Options, progress: Progress) -> Scores:
    assert entry.analysis and entry.decision
    scores = score(entry.analysis, options.classify, models=options.models, progress=progress)
    decide(scores, entry.decision)  # loads the fusion model here, so that the sliders need not
    return scores
