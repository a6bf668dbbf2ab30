"""The ridge pipeline: its stages, in order."""

from dataclasses import replace

import numpy as np

from workbench.errors import NoRidgesError
from workbench.prints import WORKING_PPI, Array, Minutiae, Print, Progress, no_progress
from workbench.ridges.enhance import FULL_SCALE, clarity, enhance, to_int8
from workbench.ridges.flow import find_flow
from workbench.ridges.mask import is_friction_skin
from workbench.ridges.minutiae import find_minutiae
from workbench.ridges.parameters import RidgeParameters
from workbench.ridges.prepare import check_working_size, normalise, working_image
from workbench.ridges.records import CELL, Analysis, Flow, Frame, Ridges
from workbench.ridges.resolution import decide_resolution, texture
from workbench.ridges.singular import find_singular_points
from workbench.ridges.skeleton import thin
from workbench.ridges.supplied import flow_from_minutiae, outline


def analyse(
    print: Print,
    parameters: RidgeParameters = RidgeParameters(),  # noqa: B008 (frozen)
    *,
    previous: Analysis | None = None,
    progress: Progress = no_progress,
) -> Analysis:
    """Find the ridges, minutiae, cores and deltas of a print. Minutiae that came with it are kept.

    Given a `previous` analysis of this print, only the stages that a changed parameter reaches run again.
    Raises `NoRidgesError` where the image shows no ridges.
    """
    if not print.has_image:
        return _analyse_template(print, parameters)
    old = previous if previous and previous.print is print else None
    normalised = None

    progress("Measuring the resolution", 0.0)
    if old:
        resolution, frame = old.resolution, old.frame
        image, tone_reversed = old.ridges.image, old.tone_reversed
    else:
        busy = texture(print.pixels)
        resolution = decide_resolution(print, busy)
        image, frame = working_image(print.pixels, resolution, busy)
        tone_reversed = False
    supplied = None if print.minutiae is None else frame.inverse().carry(print.minutiae)

    progress("Finding the ridge flow", 0.1)
    singular_points = None
    if old and old.parameters.flow == parameters.flow:
        flow = old.ridges.flow
        if old.parameters.singular == parameters.singular:
            singular_points = old.ridges.singular_points
    else:
        normalised = normalise(image)
        flow, looks_reversed = find_flow(image, normalised, parameters.flow)
        if looks_reversed and not old:
            image, normalised, tone_reversed = ~image, -normalised, True
            flow, _ = find_flow(image, normalised, parameters.flow)
        flow, old = _widened(flow, supplied), None

    progress("Enhancing the ridges", 0.4)
    if old and old.parameters.enhance == parameters.enhance:
        enhanced, quality = old.ridges.enhanced, old.ridges.quality
    else:
        response = enhance(normalise(image) if normalised is None else normalised, flow, parameters.enhance)
        enhanced, quality, old = to_int8(response), clarity(response, flow), None
        if not supplied and not is_friction_skin(flow.mask, quality):
            raise NoRidgesError(
                "No friction ridges were found: the image is blank, too faint or not a print."
            )

    progress("Thinning the ridges", 0.6)
    if old and old.parameters.skeleton == parameters.skeleton:
        binary, skeleton = old.ridges.binary, old.ridges.skeleton
    else:
        binary = _binarise(enhanced, flow, parameters.skeleton.level)
        skeleton, old = thin(binary), None

    progress("Finding minutiae", 0.8)
    if supplied is not None:
        minutiae = supplied
    elif old and old.parameters.minutiae == parameters.minutiae and not old.minutiae_supplied:
        minutiae = old.ridges.minutiae
    else:
        minutiae = find_minutiae(skeleton, flow, quality, parameters.minutiae)

    progress("Finding cores and deltas", 0.95)
    if singular_points is None:
        singular_points = find_singular_points(flow, parameters.singular)

    ridges = Ridges(image, flow, enhanced, quality, binary, skeleton, minutiae, singular_points)
    return Analysis(print, resolution, frame, tone_reversed, parameters, ridges, supplied is not None)


def with_minutiae(analysis: Analysis, minutiae: Minutiae) -> Analysis:
    """The same analysis with other minutiae, given in the original's pixels."""
    if not analysis.print.has_image:
        redone = _analyse_template(replace(analysis.print, minutiae=minutiae), analysis.parameters)
        return replace(redone, print=analysis.print)
    ridges = replace(analysis.ridges, minutiae=analysis.frame.inverse().carry(minutiae))
    return replace(analysis, ridges=ridges, minutiae_supplied=True)


def _widened(flow: Flow, supplied: Minutiae | None) -> Flow:
    """Whoever marked minutiae saw ridges there, also in a latent too faint for the mask."""
    return replace(flow, mask=flow.mask | outline(supplied, flow.mask.shape)) if supplied else flow


def _binarise(enhanced: Array, flow: Flow, level: float) -> Array:
    binary = enhanced > round(level * FULL_SCALE)
    return binary if level >= 0 else binary & flow.mask.repeat(CELL, axis=0).repeat(CELL, axis=1)


def _analyse_template(print: Print, parameters: RidgeParameters) -> Analysis:
    resolution = decide_resolution(print, np.zeros(0))
    frame = Frame((resolution.ppi / WORKING_PPI, resolution.ppi_y / WORKING_PPI))
    width, height = frame.to_working(np.array([print.width, print.height])).tolist()
    check_working_size(width, height)
    minutiae = frame.inverse().carry(print.minutiae or Minutiae.of([], []))
    rows, columns = int(height) // CELL + 1, int(width) // CELL + 1
    flow = flow_from_minutiae(minutiae, (rows, columns))
    none = np.zeros((rows * CELL, columns * CELL), bool)
    paper = np.full(none.shape, 255, np.uint8)
    ridges = Ridges(paper, flow, none.view(np.int8), np.zeros_like(flow.period), none, none, minutiae, ())
    return Analysis(print, resolution, frame, False, parameters, ridges, minutiae_supplied=True)
