"""Decides a print's resolution: the user's, else the file's, else an estimate from the ridge period."""

from functools import cache

import cv2
import numpy as np

from workbench.prints import MAX_PPI, MIN_PPI, WORKING_PPI, Array, Print
from workbench.ridges.records import Resolution

TYPICAL_PERIOD = 9.3  # px at 500 ppi: the median of adult prints
SNAPS = ((500.0, 6.2, 13.3), (1000.0, 13.3, 26.0))  # ppi, and the periods in px that it explains
CREDIBLE_PERIODS = (5.2, 14.2)  # px at 500 ppi; outside these, the ridges contradict a stated value
BLOCK = 16  # px; side of the blocks in which texture is measured
_PATCH = 128  # px; holds three ridges at 2000 ppi
_PATCHES = 5


def texture(pixels: Array) -> Array:
    """Mean absolute difference of nearby pixels in each block: high on ridges, low on paper."""
    padded = cv2.copyMakeBorder(
        pixels, 0, -len(pixels) % BLOCK + 3, 0, -pixels.shape[1] % BLOCK + 3, cv2.BORDER_REPLICATE
    )
    here = padded[:-3, :-3]
    change = cv2.max(cv2.absdiff(here, padded[3:, :-3]), cv2.absdiff(here, padded[:-3, 3:]))
    sums = cv2.integral(change, sdepth=cv2.CV_32S)[::BLOCK, ::BLOCK]  # overflow cancels in the differences
    return np.diff(np.diff(sums, axis=0), axis=1).astype(np.float32) / BLOCK**2


@cache
def _spectrum_tools() -> tuple[Array, Array]:
    """The window of a patch, and the ring of each frequency in half of its spectrum."""
    window = np.hanning(_PATCH + 2)[1:-1] ** 0.5
    radius = np.hypot(np.fft.rfftfreq(_PATCH)[:, None], np.fft.fftfreq(_PATCH)) * _PATCH
    return np.outer(window, window).astype(np.float32), np.rint(radius).astype(np.intp).ravel()


def _patch_period(patch: Array) -> tuple[float, float]:
    """The strongest period of a patch, and the share of its power that lies there."""
    window, rings = _spectrum_tools()
    height, width = patch.shape
    centred = np.zeros_like(window)
    top, left = (_PATCH - height) // 2, (_PATCH - width) // 2
    centred[top : top + height, left : left + width] = patch - np.float32(cv2.mean(patch)[0])
    spectrum = cv2.dft(centred * window, flags=cv2.DFT_COMPLEX_OUTPUT)[: _PATCH // 2 + 1] ** 2
    power = np.bincount(rings, (spectrum[..., 0] + spectrum[..., 1]).ravel())[: _PATCH // 2]
    ring = np.arange(len(power))
    power *= np.minimum(ring, 12) * (ring > 2)  # shading and smudges fall off with frequency
    peak = int(np.convolve(power, [1, 2, 2, 2, 1], "same").argmax())
    near = np.abs(ring - peak) <= max(1.5, 0.22 * peak)
    if not power[near].any():
        return 0.0, 0.0
    return _PATCH / np.average(ring[near], weights=power[near]), power[near].sum() / power.sum()


def ridge_period(pixels: Array, busy: Array | None = None) -> float | None:
    """The ridge period in px from the most textured patches, or None where nothing repeats.

    `busy` is `texture(pixels)`, if the caller has it.
    """
    blocks = _PATCH // BLOCK
    busy = np.sqrt(texture(pixels) if busy is None else busy)
    busy = cv2.blur(busy, (blocks - 1, blocks - 1), borderType=cv2.BORDER_CONSTANT)
    floor = busy.max() / 2
    found = []
    while len(found) < _PATCHES and busy.max() > floor:
        row, column = divmod(int(busy.argmax()), busy.shape[1])
        busy[max(row - 4, 0) : row + 5, max(column - 4, 0) : column + 5] = 0
        top, left = (max(i * BLOCK + (BLOCK - _PATCH) // 2, 0) for i in (row, column))
        found.append(_patch_period(pixels[top : top + _PATCH, left : left + _PATCH]))
    found = sorted((period, share) for period, share in found if share > 0.25)
    if not found:
        return None
    weight = np.cumsum([share**3 for _, share in found])
    return float(found[np.searchsorted(weight, weight[-1] / 2)][0])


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
    estimate = round(WORKING_PPI * period / TYPICAL_PERIOD, -1)
    ppi = next((ppi for ppi, low, high in SNAPS if low <= period < high), estimate)
    return Resolution(ppi, ppi, "estimated", source.ppi)
