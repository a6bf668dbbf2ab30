"""Cores and deltas: the places that the orientation turns half a circle around (the Poincare index)."""

import numpy as np

from workbench.prints import Array, SingularPoint
from workbench.ridges.grids import doubled, length, sample
from workbench.ridges.parameters import SingularParameters
from workbench.ridges.records import CELL, Flow

_BEARINGS = np.linspace(0, 2 * np.pi, 16, endpoint=False)
_RING = 20 * np.stack([np.cos(_BEARINGS), np.sin(_BEARINGS)], axis=1)  # px; where the evidence is read
_SEARCH = np.stack(np.meshgrid(*2 * [np.linspace(-CELL / 2, CELL / 2, 7)]), axis=-1).reshape(-1, 2)
_APART = 24  # px; a core and a delta closer than this may be one kink in the flow
_MOST = 200  # candidates; only a whole card or noise has more


def _poincare_index(flow: Flow) -> Array:
    """+1 for a core and -1 for a delta between each four neighbouring cells of the mask."""
    wraps_right = np.rint(np.diff(flow.orientation, axis=1) / np.pi)
    wraps_down = np.rint(np.diff(flow.orientation, axis=0) / np.pi)
    inside = flow.mask[1:, 1:] & flow.mask[:-1, 1:] & flow.mask[1:, :-1] & flow.mask[:-1, :-1]
    return (np.diff(wraps_right, axis=0) - np.diff(wraps_down, axis=1)) * inside


def find_singular_points(flow: Flow, parameters: SingularParameters) -> tuple[SingularPoint, ...]:
    """Certainty is the coherence on a ring around the point, less if its opposite lies close by."""
    index = _poincare_index(flow)
    row, column = (axis[:_MOST] for axis in np.nonzero(index))
    if not len(row):
        return ()
    sign = index[row, column]
    vectors = doubled(flow.orientation) * flow.coherence[..., None]
    near = (np.stack([column, row], axis=1) * CELL + CELL - 0.5)[:, None] + _SEARCH
    xy = near[np.arange(len(near)), length(sample(vectors, near)).argmin(axis=1)]

    ring = sample(vectors, xy[:, None] + _RING)
    twist = np.angle(((ring @ (1, 1j)) * np.exp(-1j * sign[:, None] * _BEARINGS)).sum(axis=1))
    distance = np.linalg.norm(xy[:, None] - xy, axis=2)
    opposite = np.where(sign[:, None] != sign, distance, _APART).min(axis=1)
    certainty = np.clip(length(ring).mean(axis=1) / 0.85, 0, 1) ** 2 * np.minimum(opposite / _APART, 1)
    angle = np.where(sign > 0, twist, twist / 3) % (2 * np.pi)
    return tuple(
        SingularPoint("core" if sign[i] > 0 else "delta", *map(float, (*xy[i], angle[i], certainty[i])))
        for i in np.argsort(-certainty, kind="stable")
        if certainty[i] >= parameters.certainty
    )
