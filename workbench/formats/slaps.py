"""Split an image of several fingers, such as a slap or a whole card, into one print each.

Patches of ridge texture are parted where they narrow. Patches that are small, or that are the straight
ridges of a lower joint, are not fingers. Only the pixels decide: position codes are often wrong.
"""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from workbench.prints import WORKING_PPI, Array, Print

BLOCK = 16  # px at 500 ppi
_BLOCK_MM = BLOCK / WORKING_PPI * 25.4
_LEAST_SPAN_INCHES = 1.4  # of an image with room for two fingers
_LEAST_RADIUS_MM = 3.2  # of a circle inside a fingertip
_LEAST_AREA_MM2 = 70
_LEAST_SHARE = 0.25  # of the median fingertip's area; less is a neighbour's edge
_LEAST_SPACING_MM = 12  # between the middles of two fingers
_WIDEST_MM = 45  # of a rolled thumb, with room to spare
_NECK = 0.72  # fingers are joined by less than this share of their width
_MOST_PATCHES = 40


@dataclass(frozen=True, eq=False)
class Finger(Print):
    """One finger cut from a larger image, with that image's path and index."""

    number: int = 1  # from 1, in reading order
    origin: tuple[int, int] = (0, 0)  # x and y of its top left pixel in the larger image


@dataclass(frozen=True, eq=False)
class _Patch:
    blocks: Array  # bool, over the whole image's blocks
    x: float  # mm, of its middle
    y: float
    width: float  # mm
    height: float
    area: float  # square mm


def fingers(whole: Print) -> list[Print]:
    """`[whole]` for one impression, else a `Finger` for each that the image plainly holds.

    A print that came with minutiae was marked as one impression, and stays whole.
    """
    too_small = max(whole.pixels.shape) < _LEAST_SPAN_INCHES * min(whole.ppi or WORKING_PPI, 2 * WORKING_PPI)
    if too_small or isinstance(whole, Finger) or whole.minutiae is not None or not whole.has_image:
        return [whole]
    from workbench.ridges.resolution import decide_resolution, texture

    resolution = decide_resolution(whole, texture(whole.pixels))
    scale = WORKING_PPI / resolution.ppi, WORKING_PPI / resolution.ppi_y
    image = whole.pixels
    if min(image.shape) * min(scale) < 4 * BLOCK or image.size * scale[0] * scale[1] > 1e8:
        return [whole]
    if scale != (1, 1):
        image = cv2.resize(image, None, fx=scale[0], fy=scale[1], interpolation=cv2.INTER_AREA)
    solid, parted = _ridge_blocks(image)
    tips = _fingertips(_patches(solid), image)
    if not tips:
        return [whole]
    tips = max(tips, _fingertips(_patches(parted), image), key=len)
    block = BLOCK / scale[0], BLOCK / scale[1]
    return [_cut(whole, tips, number, block) for number in range(len(tips))]


def _ridge_blocks(image: Array) -> tuple[Array, Array]:
    """Two uint8 masks: 1 where detail as fine as ridges outweighs the paper's grain and broad pen strokes.

    The first bridges creases and scars, so one finger stays whole. The second keeps the narrow upright gaps
    between fingers, and is used once the first has shown that there are several.
    """
    rows, columns = (side // BLOCK for side in image.shape)
    half = cv2.pyrDown(image[: rows * BLOCK, : columns * BLOCK])
    smooth = cv2.blur(half, (5, 5))
    fine, broad = (
        cv2.resize(cv2.absdiff(a, b).astype(np.float32), (columns, rows), interpolation=cv2.INTER_AREA)
        for a, b in ((half, smooth), (smooth, cv2.blur(smooth, (9, 9))))
    )
    ridged = cv2.medianBlur(fine - 0.9 * broad, 5)
    solid = ridged > max(0.8, 0.1 * ridged.max())
    gap = cv2.blur(fine, (1, 3)) < 0.55 * cv2.blur(fine, (7, 3))
    return solid.astype(np.uint8), (solid & ~gap).astype(np.uint8)


def _patches(mask: Array) -> list[_Patch]:
    padded = cv2.copyMakeBorder(mask, 1, 1, 1, 1, cv2.BORDER_CONSTANT, value=0)
    depth = cv2.distanceTransform(_filled(padded), cv2.DIST_L2, 5)[1:-1, 1:-1]
    peaks = np.argwhere(
        (depth >= cv2.dilate(depth, np.ones((5, 5)))) & (depth * _BLOCK_MM >= _LEAST_RADIUS_MM)
    )
    hearts = np.zeros(mask.shape, bool)
    distances: list[Array] = []
    for row, column in sorted(peaks.tolist(), key=lambda peak: -depth[tuple(peak)])[: 25 * _MOST_PATCHES]:
        if hearts[row, column] or len(distances) == _MOST_PATCHES:
            continue
        neck = _NECK * depth[row, column]
        labels = cv2.connectedComponents((depth > neck).astype(np.uint8))[1]
        heart = labels == labels[row, column]
        if not hearts[heart].any():
            hearts |= heart
            distances.append(cv2.distanceTransform((~heart).astype(np.uint8), cv2.DIST_L2, 5) - neck)
    if not distances:
        return []
    nearest = np.where((depth > 0) & (np.min(distances, axis=0) < 3), np.argmin(distances, axis=0), -1)
    patches: list[_Patch] = []
    for patch in (_patch(nearest == number) for number in np.unique(nearest[nearest >= 0])):
        same = [old for old in patches if np.hypot(patch.x - old.x, patch.y - old.y) < _LEAST_SPACING_MM]
        patches = [old for old in patches if old not in same]
        patches.append(_patch(np.any([piece.blocks for piece in (patch, *same)], axis=0)))
    return [column for patch in patches for column in _columns(patch)]


def _columns(patch: _Patch) -> list[_Patch]:
    """A patch far too wide for one finger is several pressed together. Part it where it is lowest."""
    if patch.width < max(_WIDEST_MM, 1.3 * patch.height):
        return [patch]
    heights = patch.blocks.sum(axis=0)
    used, margin = np.flatnonzero(heights), round(_LEAST_SPACING_MM / _BLOCK_MM)
    start = used[0] + margin
    on_left = np.arange(len(heights)) < start + heights[start : used[-1] - margin].argmin()
    return [column for side in (on_left, ~on_left) for column in _columns(_patch(patch.blocks & side))]


def _filled(mask: Array) -> Array:
    """Close the holes that blots and scars leave, but not the paper between touching fingers."""
    _, labels, statistics, _ = cv2.connectedComponentsWithStats(1 - mask, connectivity=4)
    return mask | (statistics[:, cv2.CC_STAT_AREA] * _BLOCK_MM**2 < _LEAST_AREA_MM2 / 2)[labels]


def _patch(blocks: Array) -> _Patch:
    y, x = np.array(np.nonzero(blocks)) * _BLOCK_MM
    return _Patch(blocks, x.mean(), y.mean(), np.ptp(x), np.ptp(y), len(x) * _BLOCK_MM**2)


def _fingertips(patches: list[_Patch], image: Array) -> list[_Patch]:
    """In reading order."""
    if len(patches) < 2:
        return []
    flows = {patch: _flow(patch, image) for patch in patches if patch.area >= _LEAST_AREA_MM2}
    ridged = sorted((patch for patch in flows if flows[patch][0] > 0.3), key=lambda patch: patch.y)
    tips = [patch for patch in ridged if not any(_is_joint(patch, top, flows[patch][1]) for top in ridged)]
    usual = np.median([tip.area for tip in tips] or [0])
    tips = [tip for tip in tips if tip.area >= _LEAST_SHARE * usual]
    if len(tips) < 2 or _is_one_box(tips):
        return []
    ordered: list[_Patch] = []
    while tips:  # a row ends where a finger lies under one of its own
        end = next(
            (n for n, tip in enumerate(tips) if any(_is_under(tip, top) for top in tips[:n])), len(tips)
        )
        ordered += sorted(tips[:end], key=lambda tip: tip.x)
        tips = tips[end:]
    return ordered


def _is_under(patch: _Patch, other: _Patch) -> bool:
    return abs(patch.x - other.x) < min(0.6 * (patch.y - other.y), 0.45 * (patch.width + other.width))


def _gap(patch: _Patch, top: _Patch) -> float:
    return patch.y - top.y - (patch.height + top.height) / 2


def _is_joint(patch: _Patch, top: _Patch, straightness: float) -> bool:
    """Whether a patch is a lower joint of the finger that `top` belongs to."""
    if not _is_under(patch, top) or _gap(patch, top) > 15:
        return False
    if top.width > _WIDEST_MM / 2:  # rolled: the next row of a card may follow closely
        return straightness > 0.5 and _gap(patch, top) < 5 and patch.height < patch.width
    return straightness > 0.5 or _gap(patch, top) < 5


def _is_one_box(tips: list[_Patch]) -> bool:
    """Whether there is one impression, and the rest is its own joints or neighbours cut off by the edge."""
    main = max(tips, key=lambda tip: tip.area)

    def is_stray(tip: _Patch) -> bool:
        upper, lower = sorted((tip, main), key=lambda patch: patch.y)
        at_edge = tip.blocks.sum() > tip.blocks[1:-1, 1:-1].sum()
        small = tip.area < (0.55 if at_edge else 0.3) * main.area
        return small or (_is_under(lower, upper) and _gap(lower, upper) < 5)

    return all(is_stray(tip) for tip in tips if tip is not main)


def _flow(patch: _Patch, image: Array) -> tuple[float, float]:
    """How parallel the patch's ridges are within a block, and across the whole patch. Both in [0, 1]."""
    left, top, columns, rows = cv2.boundingRect(patch.blocks.astype(np.uint8))
    part = image[top * BLOCK : (top + rows) * BLOCK, left * BLOCK : (left + columns) * BLOCK]
    dx, dy = (cv2.Sobel(part, cv2.CV_32F, axis, 1 - axis) for axis in (1, 0))
    inside = patch.blocks[top : top + rows, left : left + columns]
    xx, yy, xy = (
        cv2.resize(product, (columns, rows), interpolation=cv2.INTER_AREA)[inside]
        for product in (dx * dx, dy * dy, dx * dy)
    )
    doubled = (xx - yy + 2j * xy) / (xx + yy + 1e-3)
    coherence = float(np.abs(doubled).mean())
    return coherence, float(abs(doubled.mean())) / max(coherence, 1e-6)


def _cut(whole: Print, tips: list[_Patch], which: int, block: tuple[float, float]) -> Finger:
    """The tip's rectangle with a margin, in which the other fingers are painted out."""
    own = cv2.dilate(tips[which].blocks.astype(np.uint8), np.ones((5, 5)))
    column, row, columns, rows = cv2.boundingRect(own)
    left, top = round(column * block[0]), round(row * block[1])
    pixels = whole.pixels[top : round((row + rows) * block[1]), left : round((column + columns) * block[0])]
    others = np.any([tip.blocks for tip in tips if tip is not tips[which]], axis=0).astype(np.uint8)
    others = cv2.dilate(others, np.ones((3, 3))) & ~tips[which].blocks
    hidden = others[row : row + rows, column : column + columns]
    if hidden.any():
        hidden = cv2.resize(hidden, pixels.shape[::-1], interpolation=cv2.INTER_NEAREST)
        pixels = np.where(hidden, np.median(whole.pixels[::8, ::8]).astype(np.uint8), pixels)
    label = ", ".join(filter(None, (whole.label, f"finger {which + 1} of {len(tips)}")))
    part = replace(whole, label=label, pixels=pixels.copy())
    return Finger(**vars(part), number=which + 1, origin=(left, top))
