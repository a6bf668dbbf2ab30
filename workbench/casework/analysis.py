"""An analysis with an examiner's marks in place of the machine's. The window and the report share it."""

from dataclasses import replace

import numpy as np

from workbench.errors import NoRidgesError
from workbench.prints import Minutiae, Print, Progress, SingularPoint, no_progress
from workbench.ridges import Analysis, RidgeParameters, analyse, with_minutiae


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
