"""The three steps from a file to a verdict. Each reads a copy of the entry, on the worker."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from workbench.classify import Scores, decide, score
from workbench.errors import FormatError, NoRidgesError
from workbench.formats import file_bytes, fingers, read
from workbench.formats.reading import load_one
from workbench.prints import Array, Minutiae, Print, Progress, SingularPoint
from workbench.ridges import Analysis, analyse, with_minutiae
from workbench.ui.entry import Entry
from workbench.ui.options import Options

THUMBNAIL_SIDE = 96  # px, enough for a double-density screen


@dataclass(frozen=True)
class Opened:
    print: Print
    thumbnail: Array
    others: list[Print]  # of the same file, when it is read for the first time
    skipped: tuple[str, ...]


def finger_of(impression: Print) -> int | None:
    return getattr(impression, "number", None)


def open_print(entry: Entry) -> Opened:
    skipped = entry.skipped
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
    return Opened(prints[0], thumbnail(prints[0].pixels), prints[1:], skipped)


def thumbnail(pixels: Array) -> Array:
    scale = THUMBNAIL_SIDE / max(pixels.shape[:2])
    height, width = (max(1, round(side * scale)) for side in pixels.shape[:2])
    return cv2.resize(pixels, (width, height), interpolation=cv2.INTER_AREA)


def find_ridges(entry: Entry, options: Options, progress: Progress) -> Analysis:
    previous = entry.machine_analysis
    source = previous.print if previous else _prepared(entry)
    try:
        return analyse(source, options.ridges, previous=previous, progress=progress)
    except NoRidgesError:
        if not entry.minutiae:
            raise
    # An examiner sees ridges where the mask found none.
    marked = analyse(replace(source, minutiae=entry.minutiae), options.ridges, progress=progress)
    return replace(with_minutiae(marked, Minutiae.of([], [])), print=source)


def _prepared(entry: Entry) -> Print:
    assert entry.print
    source = entry.preparation(entry.print) if entry.preparation else entry.print
    return source if entry.ppi is None else replace(source, ppi=entry.ppi, ppi_y=None, ppi_source="user")


def corrected(entry: Entry) -> Analysis | None:
    """The machine's analysis with the user's marks in place of its own. Cheap."""
    analysis = entry.machine_analysis
    if analysis and entry.minutiae is not None:
        analysis = with_minutiae(analysis, entry.minutiae)
    if analysis and entry.singular_points is not None:
        back = analysis.frame.inverse()

        def carried(point: SingularPoint) -> SingularPoint:
            x, y = back.to_original(np.array([point.x, point.y])).tolist()
            return replace(point, x=x, y=y, angle=float(back.carry_angle(point.angle)))

        points = tuple(map(carried, entry.singular_points))
        analysis = replace(analysis, ridges=replace(analysis.ridges, singular_points=points))
    return analysis


def score_classes(entry: Entry, options: Options, progress: Progress) -> Scores:
    assert entry.analysis and entry.decision
    scores = score(entry.analysis, options.classify, models=options.models, progress=progress)
    decide(scores, entry.decision)  # loads the fusion model here, so that the sliders need not
    return scores
