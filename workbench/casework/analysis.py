"""An analysis with an examiner's marks in place of the machine's. The window and the report share it."""

from dataclasses import replace

import numpy as np

from workbench.errors import NoRidgesError
from workbench.prints import Minutiae, Print, Progress, SingularPoint, no_progress
from workbench.ridges import Analysis, RidgeParameters, analyse, with_minutiae
from workbench.ridges.records import CELL


def analyse_marked(
    source: Print,
    parameters: RidgeParameters,
    marked: Minutiae | None,
    previous: Analysis | None = None,
    progress: Progress = no_progress,
) -> Analysis:
    """The machine's analysis. Where it finds no ridges but the examiner does, it covers their marks."""
    try:
        return analyse(source, parameters, previous=previous, progress=progress)
    except NoRidgesError:
        if not marked:
            raise
    around = analyse(replace(source, minutiae=marked), parameters, progress=progress)
    return replace(with_minutiae(around, Minutiae.of([], [])), print=source)


def corrected(
    analysis: Analysis, minutiae: Minutiae | None, points: tuple[SingularPoint, ...] | None
) -> Analysis:
    """Both are in the original's pixels, and None leaves the machine's. Cheap."""
    if minutiae is not None:
        analysis = with_minutiae(analysis, minutiae)
    if points is None:
        return analysis
    back = analysis.frame.inverse()

    def carried(point: SingularPoint) -> SingularPoint:
        x, y = back.to_original(np.array([point.x, point.y])).tolist()
        return replace(point, x=x, y=y, angle=float(back.carry_angle(point.angle)))

    return replace(analysis, ridges=replace(analysis.ridges, singular_points=tuple(map(carried, points))))


def likely_direction(analysis: Analysis | None, xy: tuple[float, float], kind: str) -> float:
    """The direction for a new mark: along the flow, into an ending's ridge or a bifurcation's valley."""
    if analysis is None or kind not in ("ending", "bifurcation"):
        return np.pi / 2
    ridges, here = analysis.ridges, analysis.frame.to_working(np.array(xy))
    limit = np.array(ridges.binary.shape[::-1]) - 1
    column, row = here.clip(0, limit).astype(int) // CELL
    angle = float(ridges.flow.orientation[row, column])
    steps = np.arange(3, 11)[:, None] * (np.cos(angle), np.sin(angle))
    ahead, behind = (
        ridges.binary[tuple(np.rint(here + sign * steps).clip(0, limit).astype(int).T[::-1])].sum()
        for sign in (1, -1)
    )
    forward = (ahead >= behind) == (kind == "ending")
    return float(analysis.frame.carry_angle(angle if forward else angle + np.pi))
