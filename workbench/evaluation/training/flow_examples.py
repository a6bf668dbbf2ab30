"""Training examples for the flow network. The gradient method labels clear ridges, which are then worn."""

from dataclasses import dataclass

import cv2
import numpy as np

from workbench.evaluation.training.wear import Wear
from workbench.prints import Array, Print
from workbench.ridges import RidgeParameters, analyse
from workbench.ridges.enhance import FULL_SCALE
from workbench.ridges.grids import doubled, shrink, smooth
from workbench.ridges.network_flow import PERIOD_GAIN, network_inputs
from workbench.ridges.parameters import EnhanceParameters, FlowParameters
from workbench.ridges.prepare import normalise
from workbench.ridges.records import CELL
from workbench.ridges.resolution import TYPICAL_PERIOD

SIZE = 192  # px; side of an example
# The label planes.
VECTOR, LOG_PERIOD, TRUSTED, SKIN, BARE, REVERSED = slice(0, 2), 2, 3, 4, 5, 6
_TEACHER = RidgeParameters(flow=FlowParameters("gradient", window=7.0), enhance=EnhanceParameters(across=3.5))


@dataclass(frozen=True, eq=False)
class Lesson:
    """A real print with model-made labels. A cell that is neither skin nor bare is left unjudged."""

    image: Array
    enhanced: Array
    labels: Array  # (rows, columns, 6)
    clear: Array  # (n, 2) centres of trusted cells
    singular: Array  # (n, 2) cores and deltas


def make_lesson(source: Print) -> Lesson:
    ridges = analyse(source, _TEACHER).ridges
    flow, disc = ridges.flow, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (9, 9))
    inside = flow.mask.astype(np.float32)
    nearby_quality = smooth(ridges.quality, 2.0) / np.maximum(smooth(inside, 2.0), 0.6) * inside
    trusted = np.clip((nearby_quality - 0.4) / 0.15, 0, 1)
    wide = analyse(source, RidgeParameters(flow=FlowParameters("gradient", foreground=0.36))).ridges.flow.mask
    doubtful = cv2.morphologyEx(wide.view(np.uint8), cv2.MORPH_CLOSE, disc)
    log_period = PERIOD_GAIN * np.log(flow.period / TYPICAL_PERIOD)
    labels = np.dstack([doubled(flow.orientation), log_period, trusted, nearby_quality > 0.33, doubtful == 0])
    clear = np.argwhere(trusted > 0.5)[:, ::-1] * CELL
    singular = np.array([(p.x, p.y) for p in ridges.singular_points if p.certainty > 0.5]).reshape(-1, 2)
    return Lesson(ridges.image, ridges.enhanced, labels.astype(np.float32), clear, singular)


def _cut(lesson: Lesson, pixels: Array, wear: Wear, anywhere: bool) -> tuple[Array, Array]:
    """A turned, scaled and perhaps mirrored crop of `pixels`, with its labels."""
    rng = wear.rng
    places = lesson.singular if len(lesson.singular) and wear.chance(0.45) else lesson.clear
    centre = places[rng.integers(len(places))] + rng.uniform(-55, 55, 2)
    if anywhere:
        centre = rng.random(2) * pixels.shape[::-1]
    turn, zoom, mirror = wear.between(0, 2 * np.pi), np.exp(wear.between(-0.4, 0.33)), rng.choice([-1, 1])
    cos, sin = np.cos(turn), np.sin(turn)
    back = np.array([[cos, -sin], [sin, cos]]) @ np.diag([1, mirror]) / zoom
    origin = centre - back @ np.full(2, SIZE / 2)
    flags, middle = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP, np.full(2, (CELL - 1) / 2)
    border = cv2.BORDER_REPLICATE if pixels is lesson.image else cv2.BORDER_CONSTANT
    crop = cv2.warpAffine(
        pixels, np.column_stack([back, origin]), (SIZE, SIZE), flags=flags, borderMode=border
    )
    cells = np.column_stack([back, (origin + back @ middle - middle) / CELL])
    planes = [cv2.warpAffine(p, cells, (SIZE // CELL,) * 2, flags=flags) for p in cv2.split(lesson.labels)]
    vector = (planes[0] + 1j * planes[1]) * np.exp(-2j * turn)
    planes[:3] = vector.real, mirror * vector.imag, planes[LOG_PERIOD] + PERIOD_GAIN * np.log(zoom)
    return crop, np.stack([*planes, np.zeros_like(planes[0])]).astype(np.float32)


def _worn(lessons: list[Lesson], wear: Wear) -> tuple[Array, Array]:
    lesson, ghost = (lessons[i] for i in wear.rng.integers(len(lessons), size=2))
    if wear.chance(0.4):  # redrawn from the filter response, so the labels are right by construction
        crop, labels = _cut(lesson, (lesson.enhanced.view(np.uint8) ^ 128), wear, anywhere=False)
        signal = (crop - np.float32(128)) * (crop > 0) * (1.3 / FULL_SCALE)
    else:
        crop, labels = _cut(lesson, lesson.image, wear, anywhere=False)
        signal = normalise(crop)
    contact = cv2.resize(np.maximum(labels[SKIN], labels[TRUSTED]), (SIZE, SIZE))
    if wear.chance(0.45):
        contact *= wear.contact()
    touched = shrink(contact, CELL)
    labels[TRUSTED] *= touched > 0.4
    labels[SKIN], labels[BARE] = touched > 0.6, touched < 0.25
    ink = wear.flood(wear.scar(wear.press(signal))) * contact + wear.clutter() * (
        1 - wear.between(0, 0.8) * contact
    )
    if touched.mean() > 0.3 and wear.chance(0.2):  # the trace of an earlier finger
        trace = normalise(_cut(ghost, ghost.image, wear, anywhere=False)[0])
        ink += wear.between(0.04, 0.16) * float(ink[contact > 0.5].std()) * trace * (1 - contact)
    return wear.scan(ink), labels


def make_example(lessons: list[Lesson], wear: Wear) -> tuple[Array, Array, Array]:
    """The network's two inputs, and the (7, rows, columns) labels."""
    kind = wear.rng.random()
    if kind < 0.07:
        image, labels = wear.scan(wear.not_a_print()), np.zeros((7, SIZE // CELL, SIZE // CELL), np.float32)
        labels[BARE] = 1
    elif kind < 0.36:
        lesson = lessons[wear.rng.integers(len(lessons))]
        image, labels = _cut(lesson, lesson.image, wear, anywhere=wear.chance(0.3))
        if wear.chance(0.5):
            image = wear.scan(1 - (image / np.float32(255)) ** wear.between(0.7, 2.5))
    else:
        image, labels = _worn(lessons, wear)
    if wear.chance(0.35):
        image, labels[REVERSED] = ~image, 1
    return *network_inputs(image, normalise(image)), labels
