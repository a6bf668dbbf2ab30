"""Decides a print's resolution: the user's, else the file's, else an estimate from the ridge period."""

import cv2
import numpy as np

from workbench.kernels import kernel
from workbench.prints import MAX_PPI, MIN_PPI, WORKING_PPI, Array, Print
from workbench.ridges.records import Resolution

TYPICAL_PERIOD = 9.3  # px at 500 ppi: the median of adult prints
CREDIBLE_PERIODS = (5.2, 14.2)  # px at 500 ppi; outside these, the ridges contradict a stated value
_SNAPPED = (6.0, 28.0)  # px; periods in this range are taken for 500 or 1000 ppi
_EITHER = (12.0, 14.8)  # px; wide ridges at 500 ppi, or narrow ones at 1000
_SMALL = 320  # px; an image this narrow would be only 8 mm wide at 1000 ppi
BLOCK = 16  # px; side of the blocks in which texture is measured
_PATCH = 128  # px; holds three ridges at 2000 ppi
_PATCHES = 11
_USUAL = (6.8, 11.5)  # px; two patches within this settle the matter
_WINDOW = np.sqrt(np.outer(*2 * [np.hanning(_PATCH + 2)[1:-1]]), dtype=np.float32)


def texture(pixels: Array) -> Array:
    """Mean absolute difference of nearby pixels in each block: high on ridges, low on paper."""
    padded = cv2.copyMakeBorder(
        pixels, 0, -len(pixels) % BLOCK + 3, 0, -pixels.shape[1] % BLOCK + 3, cv2.BORDER_REPLICATE
    )
    here = padded[:-3, :-3]
    change = cv2.max(cv2.absdiff(here, padded[3:, :-3]), cv2.absdiff(here, padded[:-3, 3:]))
    sums = cv2.integral(change, sdepth=cv2.CV_32S)[::BLOCK, ::BLOCK]  # overflow cancels in the differences
    return np.diff(np.diff(sums, axis=0), axis=1).astype(np.float32) / BLOCK**2


@kernel
def _peak(spectrum: Array, power: Array) -> tuple[float, float]:
    """The strongest frequency of a patch's spectrum in cycles a patch, and its share of the power."""
    size = len(spectrum)
    for v in range(size // 2):
        for u in range(size):
            ring = int(np.sqrt(v * v + min(u, size - u) ** 2) + 0.5)
            if 2 < ring < size // 2:  # shading and smudges fall off with frequency, so low rings count less
                power[ring] += min(ring, 12) * (spectrum[v, u, 0] ** 2 + spectrum[v, u, 1] ** 2)
    peak, strongest = 0, 0.0
    for ring in range(2, size // 2):
        around = 2 * (power[ring - 1] + power[ring] + power[ring + 1]) + power[ring - 2] + power[ring + 2]
        if around > strongest:
            peak, strongest = ring, around
    total = near = moment = 1e-9
    for ring in range(size // 2):
        total += power[ring]
        if abs(ring - peak) <= max(1.5, 0.22 * peak):
            near, moment = near + power[ring], moment + ring * power[ring]
    return moment / near, near / total if peak else 0.0


def _patch_period(patch: Array) -> tuple[float, float]:
    """The strongest period of a patch, and the share of its power that lies there."""
    height, width = patch.shape
    centred = np.zeros_like(_WINDOW)
    top, left = (_PATCH - height) // 2, (_PATCH - width) // 2
    centred[top : top + height, left : left + width] = patch - np.float32(cv2.mean(patch)[0])
    frequency, share = _peak(cv2.dft(centred * _WINDOW, flags=cv2.DFT_COMPLEX_OUTPUT), np.zeros(_PATCH))
    return _PATCH / frequency, share


def ridge_period(pixels: Array, busy: Array | None = None) -> float | None:
    """The ridge period in px from the most textured patches, or None where nothing repeats.

    `busy` is `texture(pixels)`, if the caller has it.
    """
    blocks = _PATCH // BLOCK
    busy = np.sqrt(texture(pixels) if busy is None else busy)
    busy = cv2.blur(busy, (blocks - 1, blocks - 1), borderType=cv2.BORDER_CONSTANT)
    floor = busy.max() / 2
    found = []
    for _ in range(_PATCHES):
        row, column = divmod(int(busy.argmax()), busy.shape[1])
        if busy[row, column] <= floor:
            break
        busy[max(row - 4, 0) : row + 5, max(column - 4, 0) : column + 5] = 0
        top, left = (max(i * BLOCK + (BLOCK - _PATCH) // 2, 0) for i in (row, column))
        period, share = _patch_period(pixels[top : top + _PATCH, left : left + _PATCH])
        if share > 0.25 and period > 3:  # white noise peaks at the finest period
            found.append(period)
        if len(found) == 2 and all(_USUAL[0] < period < _USUAL[1] for period in found):
            break
    # The ridges below the pattern are wide and bold, so the estimate leans to the narrower patches.
    return sorted(found)[int(0.4 * len(found))] if found else None


def _sharpness(pixels: Array) -> float:
    """Detail of a pixel or two, against detail of a ridge's width. A finer scan has less of it."""
    grey = pixels.astype(np.float32)
    fine, middle, coarse = (cv2.GaussianBlur(grey, (0, 0), sigma) for sigma in (0.7, 1.5, 4))
    return cv2.norm(grey, fine, cv2.NORM_L1) / cv2.norm(middle, coarse, cv2.NORM_L1)


def _estimate(pixels: Array, period: float) -> float:
    if not _SNAPPED[0] <= period < _SNAPPED[1]:
        return round(WORKING_PPI * period / TYPICAL_PERIOD, -1)
    if period < _EITHER[0] or (min(pixels.shape) < _SMALL and period < 20):
        return 500.0
    return 500.0 if period < _EITHER[1] and _sharpness(pixels) > 0.0113 * period else 1000.0


def decide_resolution(source: Print, busy: Array) -> Resolution:
    """`busy` is the texture of the print's pixels."""
    if source.ppi and source.ppi_source == "user":
        return Resolution(source.ppi, source.ppi_y or source.ppi, "user")
    period = ridge_period(source.pixels, busy) if source.has_image else None
    if source.ppi:
        both = (source.ppi, source.ppi_y or source.ppi)
        shortest, longest = (limit / WORKING_PPI for limit in CREDIBLE_PERIODS)
        credible = period is None or shortest * min(both) <= period <= longest * max(both)
        if credible and min(both) >= MIN_PPI and max(both) <= MAX_PPI:
            return Resolution(*both, "file")
    if period is None:
        return Resolution(WORKING_PPI, WORKING_PPI, "assumed", source.ppi)
    ppi = _estimate(source.pixels, period)
    if source.ppi and abs(ppi / source.ppi - 1) < 0.02 and not source.ppi_y:
        return Resolution(source.ppi, source.ppi, "file")
    return Resolution(ppi, ppi, "estimated", source.ppi)
